package terminal

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// logEvery is how often a job reports where there is no terminal to draw a bar on.
const logEvery = 10 * time.Second

// Bar shows a long job's progress and the time left. Calls must not overlap.
type Bar struct {
	file            *os.File
	title           string
	bytes           bool
	bar             *progressbar.ProgressBar
	started, logged time.Time
}

// NewBar returns a Bar that appears with the first Set. With bytes set, it shows its counts as sizes.
func NewBar(file *os.File, title string, bytes bool) *Bar {
	return &Bar{file: file, title: title, bytes: bytes, started: time.Now(), logged: time.Now()}
}

// Set moves the bar.
func (b *Bar) Set(done, total int64) {
	if total <= 0 {
		return
	}
	if b.bar == nil && IsTerminal(b.file) {
		b.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(b.file),
			progressbar.OptionSetDescription(b.title),
			progressbar.OptionShowBytes(b.bytes),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
		)
	}
	if b.bar != nil {
		if total != b.bar.GetMax64() {
			b.bar.ChangeMax64(total)
		}
		_ = b.bar.Set64(done) // The job goes on without its bar.
	} else if done > 0 && time.Since(b.logged) >= logEvery {
		b.logged = time.Now()
		left := time.Duration(float64(time.Since(b.started)) * float64(total-done) / float64(done))
		fmt.Fprintf(b.file, "%s: %d%%, about %s left\n", b.title, 100*done/total, left.Round(time.Second))
	}
}

// Close takes the bar away.
func (b *Bar) Close() {
	if b.bar != nil {
		_ = b.bar.Clear()
	}
}
