package terminal

import (
	"bytes"
	"fmt"
	"testing"
	"testing/synctest"
)

// stuckWriter blocks until it is released, like a pipe that nobody reads.
type stuckWriter struct {
	released chan struct{}
	written  bytes.Buffer
}

func (s *stuckWriter) Write(text []byte) (int, error) {
	<-s.released
	return s.written.Write(text)
}

func TestAsyncWriterKeepsTheOrderAcrossFlushes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var written bytes.Buffer
		w := NewAsyncWriter(&written)
		w.Flush()
		for _, wanted := range []string{"ab", "abab"} {
			fmt.Fprint(w, "a")
			fmt.Fprint(w, "b")
			w.Flush()
			want(t, written.String(), wanted)
		}
	})
}

func TestAsyncWriterDropsWritesInsteadOfBlocking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pipe := &stuckWriter{released: make(chan struct{})}
		w := NewAsyncWriter(pipe)
		fmt.Fprint(w, "first")
		w.Flush() // It must give up, or the bubble deadlocks.
		fmt.Fprintf(w, "%s", make([]byte, maxBacklog))
		n, err := fmt.Fprint(w, "dropped")
		want(t, n, len("dropped"))
		want(t, err, nil)

		close(pipe.released)
		w.Flush()
		want(t, pipe.written.Len(), len("first")+maxBacklog)
	})
}
