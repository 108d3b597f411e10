package fix

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/testenv"
)

const source = "package p\n\nvar a, b = 1, 2\n"

func findingsWith(t *testing.T, fixes ...finding.Edit) (string, []finding.Finding) {
	t.Helper()
	file := &finding.File{Path: filepath.Join(t.TempDir(), "p.go"), Content: []byte(source)}
	testenv.Write(t, file.Path, source)
	var findings []finding.Finding
	for _, edit := range fixes {
		findings = append(findings, finding.Finding{Place: finding.Place{Span: finding.Span{File: file, Start: edit.End, End: edit.End}}, Fix: []finding.Edit{edit}})
	}
	return file.Path, findings
}

func TestIdenticalFixesMergeAndOverlappingOnesWait(t *testing.T) {
	one := strings.Index(source, "1")
	path, findings := findingsWith(t,
		finding.Edit{Start: one, End: one + 1, Text: "100"}, finding.Edit{Start: one, End: one + 1, Text: "100"}, finding.Edit{Start: one, End: one + 3, Text: "0, "})
	changes := Plan(findings)
	if err := changes[0].Write(); err != nil {
		t.Fatal(err)
	}
	if got := testenv.Read(t, path); got != strings.Replace(source, "1", "100", 1) {
		t.Errorf("the file holds %q", got)
	}
	remaining := Remaining(findings, changes)
	if len(remaining) != 1 {
		t.Fatalf("%d findings remain, want 1", len(remaining))
	}
	if _, _, from := remaining[0].Line(); string(from) != "2" {
		t.Errorf("the remaining finding has moved to %q", from)
	}
}

func TestFileThatChangedIsLeftAlone(t *testing.T) {
	path, findings := findingsWith(t, finding.Edit{Text: "// Fixed.\n"})
	const edited = source + "// Edited meanwhile.\n"
	testenv.Write(t, path, edited)
	if err := Plan(findings)[0].Write(); err == nil || !strings.Contains(err.Error(), "has changed since it was read") {
		t.Errorf("error: %v", err)
	}
	if got := testenv.Read(t, path); got != edited {
		t.Errorf("the file holds %q", got)
	}
}
