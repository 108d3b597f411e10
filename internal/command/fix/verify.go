package fix

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
)

// Outcome is what a run of the linter says.
type Outcome struct {
	Findings []finding.Finding
	Problems []load.Problem
}

// Lint runs the linter again, with some files' contents replaced.
type Lint func(overlay map[string][]byte) Outcome

// Verify takes from the findings each fix that fails to type-check, or adds a finding to those before, and says so in NoFix.
// It tries all fixes together first, and halves a group that fails.
func Verify(findings []finding.Finding, before Outcome, lint Lint) {
	trial := slices.Clone(findings)
	var fixable []int
	for i := range trial {
		if len(trial[i].Fix) > 0 {
			fixable, trial[i].Fix = append(fixable, i), nil
		}
	}
	var admit func(group []int)
	admit = func(group []int) {
		for _, i := range group {
			trial[i].Fix = findings[i].Fix
		}
		overlay := map[string][]byte{}
		for _, change := range Plan(trial) {
			overlay[change.Path()] = change.content
		}
		harm := lint(overlay).harmSince(before)
		if harm == "" {
			return
		}
		for _, i := range group {
			trial[i].Fix = nil
		}
		if len(group) == 1 {
			findings[group[0]].Fix, findings[group[0]].NoFix = nil, harm
			return
		}
		admit(group[:len(group)/2])
		admit(group[len(group)/2:])
	}
	if len(fixable) > 0 {
		admit(fixable)
	}
}

// harmSince says how the outcome is worse than the earlier one, or gives "".
func (o Outcome) harmSince(before Outcome) string {
	for _, problem := range o.Problems {
		if !slices.ContainsFunc(before.Problems, func(old load.Problem) bool { return old.Package == problem.Package }) {
			return "the fixed code would not compile: " + problem.Message
		}
	}
	type place struct{ rule, file, function string }
	known := map[place]int{}
	for _, f := range before.Findings {
		known[place{f.Rule, f.File.Path, f.Function}]++
	}
	for _, f := range o.Findings {
		at := place{f.Rule, f.File.Path, f.Function}
		if known[at]--; known[at] < 0 {
			return "the fixed code would have a new " + f.Rule + " finding"
		}
	}
	return ""
}
