// Package suite makes analyzers of rules. It is where settings and directives apply, and the one way by which a finding is emitted.
package suite

import (
	"fmt"
	"go/ast"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/directive"
	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Options are read when an analyzer runs, so that flags can set them after it is made.
type Options struct {
	model.Options
	// ErrorsOnly leaves out the warnings.
	ErrorsOnly bool
	// RequireCoverage reports each site that could not be judged.
	RequireCoverage bool
	// Enabled says whether a rule is turned on, for a driver that chooses among the analyzers itself. Nil means that all are.
	Enabled func(rule string) bool
	// Golangci leaves nolint comments to golangci-lint, and omits the related
	// places, each of which it would show as a finding.
	Golangci bool
	// NameRules ends each message with its rule, for a driver that does not show it.
	NameRules bool
}

type suite struct {
	*Options
	all, chosen []*rule.Rule
	model       *analysis.Analyzer
	verdicts    *analysis.Analyzer
}

// Report is the outcome for one package, with the settings and directives applied.
type Report struct {
	*model.Result
	// Findings are the defects to show, by rule.
	Findings map[string][]*rule.Defect
	// NoFix says why a finding has no fix, if its rule has fixes.
	NoFix map[*rule.Defect]string
	// Unjudged are the sites that no directive accepts, and of which some rule that is on is affected.
	Unjudged []rule.Unjudged

	shown map[*rule.Defect]bool
	fixes map[*rule.Defect][]analysis.SuggestedFix
}

// New gives the analyzers of the chosen rules, of [Directive] and of [Incomplete]. Those of two calls cannot run together.
func New(all, chosen []*rule.Rule, options *Options) []*analysis.Analyzer {
	s := &suite{Options: options, all: all, chosen: chosen, model: model.New(all, &options.Options)}
	s.verdicts = &analysis.Analyzer{
		Name:       "finalizerlintverdicts",
		Doc:        "apply finalizerlint's settings and ignore directives",
		Requires:   []*analysis.Analyzer{s.model},
		ResultType: reflect.TypeFor[*Report](),
		Run:        func(pass *analysis.Pass) (any, error) { return s.judge(pass), nil },
	}
	var analyzers []*analysis.Analyzer
	for _, r := range slices.Concat(chosen, []*rule.Rule{Directive, Incomplete}) {
		analyzers = append(analyzers, &analysis.Analyzer{
			Name: r.Name, Doc: r.Summary(), URL: r.URL(), Requires: []*analysis.Analyzer{s.verdicts},
			Run: func(pass *analysis.Pass) (any, error) {
				s.emit(pass, r, pass.ResultOf[s.verdicts].(*Report))
				return nil, nil //nolint:nilnil // The analyzer has no result.
			},
		})
	}
	return analyzers
}

func named(rules []*rule.Rule, name string) bool {
	return slices.ContainsFunc(rules, func(r *rule.Rule) bool { return r.Name == name })
}

func (s *suite) isOn(name string) bool {
	return named(s.chosen, name) && (s.Enabled == nil || s.Enabled(name))
}

func (s *suite) shows(severity rule.Severity) bool {
	return severity == rule.Error || !s.ErrorsOnly && (severity == rule.Warning || s.Strict)
}

// use is a directive's hiding something of one rule.
type use struct {
	directive *directive.Directive
	rule      string
}

func (s *suite) judge(pass *analysis.Pass) *Report {
	report := &Report{Result: pass.ResultOf[s.model].(*model.Result), Findings: map[string][]*rule.Defect{}, shown: map[*rule.Defect]bool{}}
	used := map[use]bool{}
	ignored := func(name string, node ast.Node) (found bool) {
		for _, d := range report.Directives {
			if node != nil && d.Covers(name, node.Pos()) && (!d.Nolint || !s.Golangci) {
				found, used[use{d, name}] = true, true
			}
		}
		return found
	}
	stands := func(d *rule.Defect) bool { return !ignored(d.Rule, d.Node) && s.isOn(d.Rule) }
	// A warning that is left out hides no error.
	prevails := func(d *rule.Defect) bool { return stands(d) && (!s.ErrorsOnly || d.Severity != rule.Warning) }
	for _, d := range report.Defects {
		if stands(d) && s.shows(d.Severity) && !slices.ContainsFunc(d.YieldsTo, prevails) {
			report.shown[d], report.Findings[d.Rule] = true, append(report.Findings[d.Rule], d)
		}
	}
	for name, defects := range report.Findings {
		report.Findings[name] = foldByCause(pass.Fset, defects)
	}
	s.settleFixes(pass, report)
	for _, site := range report.Result.Unjudged {
		accepted := ignored(Incomplete.Name, site.Node)
		if site.Rule != "" && (ignored(site.Rule, site.Node) || !s.isOn(site.Rule)) || accepted {
			continue
		}
		if report.Unjudged = append(report.Unjudged, site); site.Fatal || s.RequireCoverage {
			report.add(Incomplete.Name, site.Node, describe(site))
		}
	}
	for _, d := range report.Directives {
		s.checkDirective(report, d, used)
	}
	return report
}

func (r *Report) add(name string, node ast.Node, message string) {
	r.Findings[name] = append(r.Findings[name], &rule.Defect{Rule: name, Node: node, Message: message})
}

func describe(site rule.Unjudged) string {
	switch {
	case site.Fatal:
		return site.Reason
	case site.Rule == "":
		return "not judged: " + site.Reason
	}
	return fmt.Sprintf("not judged by %s: %s", site.Rule, site.Reason)
}

func (s *suite) emit(pass *analysis.Pass, r *rule.Rule, report *Report) {
	for _, defect := range report.Findings[r.Name] {
		d := analysis.Diagnostic{Pos: defect.Node.Pos(), End: defect.Node.End(), Message: defect.Message, URL: r.URL(), Category: defect.Severity.String()}
		if s.NameRules {
			d.Message += " (" + r.Name + ")"
		}
		for _, step := range defect.Trail {
			if !s.Golangci {
				d.Related = append(d.Related, analysis.RelatedInformation{Pos: step.Node.Pos(), End: step.Node.End(), Message: step.Text})
			}
		}
		d.SuggestedFixes = report.fixes[defect]
		pass.Report(d)
	}
}
