package fix_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/fix"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
)

func TestVerifyDropsOnlyTheFixesThatDoHarm(t *testing.T) {
	file := &finding.File{Path: "/a.go", Content: []byte("0123456")}
	want := map[string]string{"good": "", "broken": "would not compile", "fine": "", "faulty": "a new other finding", "one": "", "twin": "would not compile"}
	var findings []finding.Finding
	for i, text := range []string{"good", "broken", "fine", "faulty", "one", "twin"} {
		findings = append(findings, finding.Finding{Place: finding.Place{Span: finding.Span{File: file}}, Rule: "rule", Message: text, Fix: []finding.Edit{{Start: i, End: i + 1, Text: text}}})
	}
	fix.Verify(findings, fix.Outcome{Findings: findings}, func(overlay map[string][]byte) (outcome fix.Outcome) {
		has := func(text string) bool { return bytes.Contains(overlay[file.Path], []byte(text)) }
		if has("broken") || has("one") && has("twin") {
			outcome.Problems = []load.Problem{{Package: "a"}}
		}
		if has("faulty") {
			outcome.Findings = []finding.Finding{{Place: finding.Place{Span: finding.Span{File: file}}, Rule: "other"}}
		}
		return outcome
	})
	for _, f := range findings {
		if reason := want[f.Message]; (f.Fix == nil) != (reason != "") || !strings.Contains(f.NoFix, reason) {
			t.Errorf("%s: fix %v and reason %q, want the reason %q", f.Message, f.Fix, f.NoFix, reason)
		}
	}
}
