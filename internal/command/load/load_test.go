package load

import (
	"encoding/json"
	"strings"
	"testing"
)

// The built command cannot show this, as the go command that builds it refuses such a module first.
func TestModuleNeedsNewerGo(t *testing.T) {
	u := &unit{listed: &listed{}, firstParty: true}
	if err := json.Unmarshal([]byte(`{"Module": {"Path": "example.com/a", "GoVersion": "1.31.2"}}`), u.listed); err != nil {
		t.Fatal(err)
	}
	if got := u.listProblems("go1.30.9"); len(got) != 1 || !strings.Contains(got[0], "needs Go 1.31.2, but finalizerlint was built with go1.30.9") {
		t.Errorf("built with an older Go: got %q", got)
	}
	if got := u.listProblems("go1.31.0"); len(got) != 0 {
		t.Errorf("built with the same language version: got %q", got)
	}
}
