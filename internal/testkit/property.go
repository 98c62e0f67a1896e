package testkit

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property with a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "20261225")
	}
	rapid.Check(t, property)
}
