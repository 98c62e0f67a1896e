package testkit

import "testing"

// spy counts failures in place of reporting them.
type spy struct {
	testing.TB
	failures int
}

func (s *spy) Errorf(string, ...any) { s.failures++ }

func TestWantTellsAnAbsentMemberFromAMisspeltOne(t *testing.T) {
	reply := Parse(t, `{"ok":true,"data":{"complete":true,"flags":[],"checks":[{"check":"ceis","status":"none","reason":""}]}}`)
	for _, test := range []struct {
		path, want string
		failures   int
	}{
		{"data.warnings", "", 0},
		{"data.checks.0.reason", "", 0},
		{"data.checks.0.stale", "", 0},
		{"data.checks.*.stale", "[null]", 0},
		{"data.flags.*.rule", "[]", 0},
		{"data.warnigns", "", 1},
		{"warnings", "", 1},
		{"dta.warnings", "", 1},
		{"data.checks.1.reason", "", 1},
		{"data.checks.reason", "", 1},
		{"data.checks.*.stael", "[null]", 1},
		{"data.complete.warnings", "", 1},
	} {
		watched := &spy{TB: t}
		reply.Want(watched, test.path, test.want)
		if watched.failures != test.failures {
			t.Errorf("%s failed %d times, want %d", test.path, watched.failures, test.failures)
		}
	}
}
