package main

import (
	"testing"

	"golang.org/x/sys/unix"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// fillDisk lets a process write to no file, as on a full disk, until the function that it returns is called.
func fillDisk(t *testing.T, process int) (free func()) {
	t.Helper()
	var usual unix.Rlimit
	WantEqual(t, unix.Prlimit(process, unix.RLIMIT_FSIZE, nil, &usual), nil)
	WantEqual(t, unix.Prlimit(process, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: usual.Max}, nil), nil)
	return func() { WantEqual(t, unix.Prlimit(process, unix.RLIMIT_FSIZE, &usual, nil), nil) }
}

func TestSavingStartsOnceAFullDiskHasRoom(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	server := w.command()
	c := Connect(t, server)
	wantRecovery(t, w, c, "disk", fillDisk(t, server.Process.Pid))
}

func TestAServiceOnAFullDiskIsNotHealthy(t *testing.T) {
	t.Parallel()
	s := newWorld(t).serveHTTP()
	free := fillDisk(t, s.process.Process.Pid)
	WantEqual(t, s.Do("GET", "/healthz", "").Status, 503)
	free()
	WantEqual(t, s.Do("GET", "/healthz", "").Status, 200)
}
