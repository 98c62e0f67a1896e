//go:build !windows

package terminal

import "os"

// enableEscapes has nothing to do, since only Windows has terminals that must be asked to obey escape codes.
func enableEscapes(*os.File) bool { return true }
