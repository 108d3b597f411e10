package directive

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var cases = map[string]string{
	"//finalizerlint:ignore a,b it is fine":    "[a b] false <nil>",
	"//finalizerlint:ignore\ta\treason":        "[a] false <nil>",
	"//finalizerlint:ignore a":                 "[a] false the directive gives no reason",
	"//finalizerlint:ignore a, b reason":       "[a ] false the directive's rules must be joined by commas, with no spaces",
	"//finalizerlint:ignore":                   "[] false the directive names no rule",
	"//finalizerlint:ignored a reason":         "[] false unknown directive",
	"// finalizerlint:ignore a reason":         "[] false a directive has no space after //",
	"//nolint:errcheck,finalizerlint // later": "[] true <nil>",
	"//nolint:errcheck // not finalizerlint":   "",
	"// finalizerlint: a linter":               "",
	"/* finalizerlint:ignore a reason */":      "",
}

func TestParse(t *testing.T) {
	for comment, want := range cases {
		got := ""
		if d, ok := Parse(comment); ok {
			got = fmt.Sprint(d.Rules, d.Nolint, d.Err)
		}
		if got != want {
			t.Errorf("Parse(%q) = %q, want %q", comment, got, want)
		}
	}
}

// Whatever hides a finding names the linter, and if it is ours, rules and a reason.
func FuzzParse(f *testing.F) {
	for comment := range cases {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		d, ok := Parse(comment)
		if !ok || d.Err != nil {
			return
		}
		complete := len(d.Rules) > 0 && !slices.Contains(d.Rules, "") && len(strings.Fields(comment)) >= 3
		if !strings.Contains(comment, Tool) || !d.Nolint && !complete {
			t.Errorf("%q is accepted as %+v", comment, d)
		}
	})
}
