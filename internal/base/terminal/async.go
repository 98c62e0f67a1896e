package terminal

import (
	"io"
	"sync"
	"time"
)

const (
	maxBacklog = 4 << 20
	flushLimit = time.Second
	// drainDelay postpones the write, so that it does not slow the call that made the text.
	drainDelay = 5 * time.Millisecond
)

// AsyncWriter never blocks. Some clients do not read a server's stderr, and a full pipe
// would otherwise stop it; writes that find 4 MiB waiting are dropped whole.
type AsyncWriter struct {
	next io.Writer

	mu      sync.Mutex
	backlog []byte
	// drained is closed when the backlog has been written. It is nil while there is nothing to write.
	drained chan struct{}
}

// NewAsyncWriter returns an AsyncWriter that passes text on to next, in order.
func NewAsyncWriter(next io.Writer) *AsyncWriter { return &AsyncWriter{next: next} }

func (w *AsyncWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.backlog) < maxBacklog {
		w.backlog = append(w.backlog, text...)
	}
	if w.drained == nil {
		w.drained = make(chan struct{})
		time.AfterFunc(drainDelay, w.drain)
	}
	return len(text), nil
}

func (w *AsyncWriter) drain() {
	for {
		w.mu.Lock()
		text := w.backlog
		w.backlog = nil
		if len(text) == 0 {
			close(w.drained)
			w.drained = nil
			w.mu.Unlock()
			return
		}
		w.mu.Unlock()
		_, _ = w.next.Write(text) // There is nowhere to report that the log cannot be written.
	}
}

// Flush waits for the backlog to be written, for a second at most.
func (w *AsyncWriter) Flush() {
	w.mu.Lock()
	drained := w.drained
	w.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-time.After(flushLimit):
		}
	}
}
