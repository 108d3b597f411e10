// Package output prints findings in the command's formats.
package output

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Report is the outcome of a run.
type Report struct {
	Findings []finding.Finding
	Coverage finding.Coverage
	// WithCoverage adds the controllers to JSON.
	WithCoverage bool
	Problems     []load.Problem
	// Dir is the absolute working directory.
	Dir     string
	Rules   []*rule.Rule
	Version string
	// Terminal adds the source lines to text, and Colour colours it.
	Terminal, Colour bool
}

// Formats maps each value of -format to its printer.
var Formats = map[string]func(*Report, io.Writer) error{
	"text":   (*Report).text,
	"json":   (*Report).json,
	"sarif":  (*Report).sarif,
	"github": (*Report).github,
}

// Relative gives a path from dir, with forward slashes.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// fromRepository returns the function that gives a path from the root of the
// repository around the working directory, or from that directory if there is none.
func (r *Report) fromRepository() func(path string) string {
	root := Resolved(r.Dir)
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			root = dir
			break
		}
	}
	return func(path string) string { return Relative(root, Resolved(path)) }
}

// Resolved follows the symbolic links in a path. A path that does not exist stays as it is.
func Resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func writeJSON[T jsonReport | sarifLog](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

type jsonReport struct {
	Findings []jsonFinding  `json:"findings"`
	Unjudged []jsonUnjudged `json:"unjudged"`
	Errors   []load.Problem `json:"errors"`
	Coverage *jsonCoverage  `json:"coverage,omitempty"`
}

type jsonPosition struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

type jsonPlace struct {
	jsonPosition
	Message string `json:"message"`
}

type jsonFinding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	jsonPlace
	Function string      `json:"function"`
	Fixable  bool        `json:"fixable"`
	NoFix    string      `json:"nofix,omitempty"`
	Related  []jsonPlace `json:"related"`
}

func (r *Report) positionOf(span finding.Span) jsonPosition {
	line, before, _ := span.Line()
	return jsonPosition{Relative(r.Dir, span.File.Path), line, len(before) + 1}
}

func (r *Report) place(span finding.Span, message string) jsonPlace {
	return jsonPlace{r.positionOf(span), message}
}

func (r *Report) json(w io.Writer) error {
	report := jsonReport{Findings: []jsonFinding{}, Unjudged: r.jsonUnjudged(), Errors: append([]load.Problem{}, r.Problems...)}
	if r.WithCoverage {
		report.Coverage = r.jsonCoverage()
	}
	for _, f := range r.Findings {
		related := []jsonPlace{}
		for _, step := range f.Related {
			related = append(related, r.place(step.Span, step.Message))
		}
		report.Findings = append(report.Findings, jsonFinding{f.Rule, f.Severity, r.place(f.Span, f.Message), f.Function, len(f.Fix) > 0, f.NoFix, related})
	}
	return writeJSON(w, report)
}
