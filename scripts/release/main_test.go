package main

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestOnlyVersionsThatNpmTakesAreBuilt(t *testing.T) {
	for version, want := range map[string]string{
		"0.0.0": "0.0.0", "10.20.30": "10.20.30", "1.0.0-rc.1": "1.0.0-rc.1", "1.0.0-0a.x-y": "1.0.0-0a.x-y",
		"1.0.0-rc.1+001.b": "1.0.0-rc.1",
	} {
		WantEqual(t, semanticVersion.MatchString(version), true)
		WantEqual(t, npmVersion(version), want)
	}
	for _, version := range []string{
		"", "1.0", "1.0.0.0", "2027.01.05", "01.0.0", "1.0.0-", "1.0.0-rc.01", "1.0.0-rc..1", "1.0.0+", "1.0.0+a..b",
		"1.0.0-é", "1.0.0\n", "9007199254740992.0.0",
	} {
		if semanticVersion.MatchString(version) {
			t.Errorf("%q is accepted", version)
		}
	}
}
