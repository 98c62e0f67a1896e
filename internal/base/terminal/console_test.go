package terminal

import "testing"

func TestAConsoleIsAskedBeforeItGetsColor(t *testing.T) {
	for _, test := range []struct {
		variable               string
		obeys, asked, coloured bool
	}{
		{"", true, true, true},
		{"", false, true, false},
		{"FORCE_COLOR", true, true, true},
		{"FORCE_COLOR", false, true, true},
		{"NO_COLOR", true, false, false},
	} {
		getenv := func(name string) string { return map[string]string{test.variable: "1"}[name] }
		asked := false
		coloured := bool(choosePalette(getenv, func() bool {
			asked = true
			return test.obeys
		}))
		if asked != test.asked || coloured != test.coloured {
			t.Errorf("%+v: got asked %v and coloured %v", test, asked, coloured)
		}
	}
}
