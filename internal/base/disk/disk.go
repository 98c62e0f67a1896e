// Package disk checks for free space before a long job.
package disk

import (
	"github.com/dustin/go-humanize"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Require fails when the disk of dir is known to have less than needed bytes free.
func Require(dir string, needed int64) error {
	if available, err := free(dir); err == nil && needed > 0 && available < uint64(needed) {
		have, need := humanize.Bytes(available), humanize.Bytes(uint64(needed))
		return casefile.Errorf(casefile.Unavailable, "%s has %s free, and %s are needed", dir, have, need)
	}
	return nil
}
