package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCaught(t *testing.T) {
	at := func(function string, findings ...finding) *result {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte("package a\nfunc (r *R[T]) "+function+"() {\n}\nfunc other() {}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return &result{dir: dir, Findings: findings}
	}
	inside, outside := finding{place: place{"a.go", 3}, Rule: "r"}, finding{place: place{"a.go", 4}, Rule: "r"}
	related := finding{place: outside.place, Rule: "r", Related: []place{inside.place}}
	bug := row{"rule": "r", "file": "a.go", "function": "R.f", "sites": "2"}
	for name, test := range map[string]struct {
		before, after  *result
		found, cleared bool
	}{
		"by position and by a related one": {at("f", inside, related), at("f", outside), true, true},
		"with no fix":                      {at("f", inside, related), nil, true, true},
		"too few sites":                    {at("f", inside, outside), nil, false, true},
		"another rule":                     {at("f", inside, finding{place: inside.place, Rule: "s"}), nil, false, true},
		"one site stays":                   {at("f", inside, related), at("f", inside), true, false},
		"renamed, and moved in the file":   {at("f", inside, related), at("g", outside), true, false},
	} {
		if found, cleared := caught(bug, test.before, test.after); found != test.found || cleared != test.cleared {
			t.Errorf("%s: found %v, cleared %v", name, found, cleared)
		}
	}
}
