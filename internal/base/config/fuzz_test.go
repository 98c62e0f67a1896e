package config_test

import (
	"strings"
	"testing"
)

// A file's last line is a setting, so whatever comes before it must not make it pass in silence.
func FuzzEnvFile(f *testing.F) {
	for _, seed := range []string{"A=1", `A="open`, "A='x\\'", "# it's", `set "A=1"`, "$env:A = 'b'", "rem a='", "A: b", "\ufeff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		c, err := loadFile(t, "# Settings\n"+before+"\nDADOSBR_OFFLINE=true # isn't \"on\"\n")
		if err == nil && !c.HTTP.Offline {
			t.Errorf("the last line was lost after %q, with %s", before, strings.Join(c.Warnings, " "))
		}
	})
}
