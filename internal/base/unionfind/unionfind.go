// Package unionfind sorts things into groups, given pairs of them that belong together.
package unionfind

// Sets holds disjoint sets. A value that was never joined is a set of its own. The zero Sets is
// ready to use, and is not safe for concurrent use, since even Leader writes to it.
type Sets[T comparable] struct {
	// parents leads from each member towards the leader of its set, which is its own parent.
	parents map[T]T
}

// Join merges the sets of a and b.
func (s *Sets[T]) Join(a, b T) {
	a, b = s.Leader(a), s.Leader(b)
	if a == b {
		return
	}
	if s.parents == nil {
		s.parents = map[T]T{}
	}
	s.parents[a] = a
	s.parents[b] = a
}

// Alone reports whether member is the only one in its set.
func (s *Sets[T]) Alone(member T) bool {
	_, joined := s.parents[member]
	return !joined
}

// Leader returns the member that stands for member's set. It may change with the next Join.
func (s *Sets[T]) Leader(member T) T {
	if s.Alone(member) {
		return member
	}
	for s.parents[member] != member {
		// Pointing each member at its grandparent halves the path for the next call.
		grandparent := s.parents[s.parents[member]]
		s.parents[member] = grandparent
		member = grandparent
	}
	return member
}
