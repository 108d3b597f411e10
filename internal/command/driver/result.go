package driver

import (
	"maps"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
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
}

// NewResult gives the result of analysing nothing.
func NewResult() *Result {
	return &Result{Files: map[string]bool{}, Debug: map[string]string{}, Coverage: finding.Coverage{Sites: map[string]int{}}}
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
	maps.Copy(r.Debug, other.Debug)
	r.sort()
}

func (r *Result) sort() {
	finding.Sort(r.Findings)
	r.Coverage.Sort()
}
