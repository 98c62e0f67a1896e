//go:build !windows

package disk

import "golang.org/x/sys/unix"

func free(dir string) (uint64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), err //nolint:gosec // A block size is positive.
}
