package terminal

import (
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestBarLogsNowAndThenWithoutATerminal(t *testing.T) {
	file := plainFile(t)
	synctest.Test(t, func(*testing.T) {
		bar := NewBar(file, "Import", false)
		bar.Set(1, 100)
		<-time.After(logEvery) // The bubble's clock is a fake one.
		bar.Set(0, 100)
		bar.Set(25, 100)
		bar.Set(26, 100)
		bar.Close()
	})
	logged, err := os.ReadFile(file.Name())
	want(t, err, nil)
	want(t, string(logged), "Import: 25%, about 30s left\n")
}
