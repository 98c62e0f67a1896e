package cases

// Forget drops all that is remembered of the evidence, for when the store has lost some.
func (r *Reader) Forget() {
	r.memory.answers.clear()
	r.memory.citations.clear()
	r.memory.vouched.clear()
}

func (r *remembered[V]) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.values.Clear()
}
