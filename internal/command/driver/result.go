package driver

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
	"github.com/finalizerlint/finalizerlint/internal/suite"
)

// Result is the outcome of a run.
type Result struct {
	// Findings are sorted.
	Findings []finding.Finding
	Coverage finding.Coverage
	Problems []load.Problem
	// Debug holds, by package, the walks that the options ask for.
	Debug map[string]string
	// Files holds the absolute paths of the matching packages' files that were analysed.
	Files map[string]bool

	// edits holds the finalizer edits in those files, by the key that a cause has.
	edits map[string]finding.Place
}

// NewResult gives the result of analysing nothing.
func NewResult() *Result {
	return &Result{edits: map[string]finding.Place{}, Files: map[string]bool{}, Debug: map[string]string{}, Coverage: finding.Coverage{Sites: map[string]int{}}}
}

// Drop leaves out all that stands in the files that match.
func (r *Result) Drop(matches func(path string) bool) {
	r.Findings = slices.DeleteFunc(r.Findings, func(f finding.Finding) bool { return matches(f.File.Path) })
	r.Coverage.Drop(matches)
}

// Add takes over what another run says of the files that this one has not analysed.
func (r *Result) Add(other *Result) {
	other.Drop(func(path string) bool { return r.Files[path] })
	r.Findings = append(r.Findings, other.Findings...)
	r.Coverage.Unjudged = append(r.Coverage.Unjudged, other.Coverage.Unjudged...)
	r.Coverage.Controllers = append(r.Coverage.Controllers, other.Coverage.Controllers...)
	for _, problem := range other.Problems {
		if !slices.Contains(r.Problems, problem) {
			r.Problems = append(r.Problems, problem)
		}
	}
	maps.Copy(r.Coverage.Sites, other.Coverage.Sites)
	maps.Copy(r.Files, other.Files)
	maps.Copy(r.edits, other.edits)
	maps.Copy(r.Debug, other.Debug)
	r.sort()
}

// FoldByCause makes one finding of those in several packages that share a cause, and points it to a cause in another package.
// An analyzer cannot do that, as it sees no package beside its own.
func (r *Result) FoldByCause() {
	type key struct{ rule, severity, cause string }
	var folded []finding.Finding
	leaders := map[key]int{}
	for _, f := range r.Findings {
		if i, ok := leaders[key{f.Rule, f.Severity, f.Cause}]; ok && f.Cause != "" {
			others := slices.DeleteFunc(f.Related, func(step finding.Related) bool { return step.Message != suite.SameCause })
			folded[i].Related = append(append(folded[i].Related, finding.Related{Place: f.Place, Message: suite.SameCause}), others...)
			continue
		}
		if cause, ok := r.edits[f.Cause]; ok && filepath.Dir(cause.File.Path) != filepath.Dir(f.File.Path) {
			f.Related = slices.Insert(f.Related, 0, finding.Related{Place: cause, Message: "the edit is here"})
		}
		leaders[key{f.Rule, f.Severity, f.Cause}], folded = len(folded), append(folded, f)
	}
	r.Findings = folded
}

func (r *Result) sort() {
	finding.Sort(r.Findings)
	r.Coverage.Sort()
}
