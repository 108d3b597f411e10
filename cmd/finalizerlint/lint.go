package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/analyzers"
	"github.com/finalizerlint/finalizerlint/internal/command/baseline"
	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/fix"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
	"github.com/finalizerlint/finalizerlint/internal/command/output"
	"github.com/finalizerlint/finalizerlint/internal/suite"
)

// invocation is one run of the linter.
type invocation struct {
	*arguments
	stdout, stderr io.Writer
	report         output.Report
	// linted holds the files that were analysed.
	linted map[string]bool
	// outcome is all that the run found, and again repeats it.
	outcome fix.Outcome
	again   fix.Lint
	// errorsOnly is true if warnings were left out.
	errorsOnly bool
	// notes go into the summary.
	notes []string
}

func (s *invocation) lint(ctx context.Context) (int, error) {
	var accepted *baseline.Baseline
	if s.baseline != "" {
		var err error
		if accepted, err = baseline.Read(s.path(s.baseline)); err != nil {
			return failed, err
		}
	}
	if err := s.analyse(ctx); err != nil {
		return failed, err
	}
	if accepted != nil {
		s.applyBaseline(accepted)
	}
	if s.fix || s.diff {
		fix.Verify(s.report.Findings, s.outcome, s.again)
	}
	switch {
	case s.writeBaseline != "":
		s.record()
	case s.fix && !s.diff:
		s.mend(ctx)
	}
	return s.print()
}

func (s *invocation) analyse(ctx context.Context) error {
	targets, err := s.targets(ctx)
	if err != nil {
		return err
	}
	leftOut := make(chan []string, 1)
	go func() { leftOut <- s.leftOut(targets) }()
	result := analyseAll(ctx, targets, nil)
	s.outcome = fix.Outcome{Findings: result.Findings, Problems: slices.Clone(result.Problems)}
	s.again = func(overlay map[string][]byte) fix.Outcome {
		result := analyseAll(ctx, targets, overlay)
		return fix.Outcome{Findings: result.Findings, Problems: result.Problems}
	}
	s.mention(<-leftOut, result.Files)
	for _, path := range slices.Sorted(maps.Keys(result.Debug)) {
		fmt.Fprint(s.stderr, result.Debug[path])
	}
	if s.debug != "" && len(result.Debug) == 0 && len(result.Problems) == 0 {
		return fmt.Errorf("-debug: the packages have no function %s", s.debug)
	}

	terminal := isTerminal(s.stdout)
	s.linted = result.Files
	s.report = output.Report{
		Coverage: result.Coverage, WithCoverage: s.coverage,
		Problems: append(result.Problems, s.noModule(result.Files)...), Dir: s.dir, Version: currentVersion(),
		Terminal: terminal, Colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
	for _, r := range analyzers.Rules {
		if slices.ContainsFunc(targets, func(t target) bool { return slices.Contains(t.rules, r) }) {
			s.report.Rules = append(s.report.Rules, r)
		}
	}
	s.report.Rules = append(s.report.Rules, suite.Directive)
	s.errorsOnly = slices.ContainsFunc(targets, func(t target) bool { return t.options.ErrorsOnly })
	s.requireCoverage = slices.ContainsFunc(targets, func(t target) bool { return t.settings.RequireCoverage })
	for _, f := range result.Findings {
		if f.Rule == suite.Incomplete.Name {
			line, _, _ := f.Line()
			s.report.Problems = append(s.report.Problems, load.Problem{Package: f.Package, Message: fmt.Sprintf("%s:%d: %s", f.File.Path, line, f.Message)})
		} else {
			s.report.Findings = append(s.report.Findings, f)
		}
	}
	return nil
}

func (s *invocation) fail(err error) {
	s.report.Problems = append(s.report.Problems, load.Problem{Message: err.Error()})
}

func (s *invocation) applyBaseline(accepted *baseline.Baseline) {
	linted := map[string]bool{}
	for dir, names := range byFolder(s.linted) {
		dir = output.Resolved(dir)
		for _, name := range names {
			linted[filepath.Join(dir, name)] = true
		}
	}
	fresh, stale := accepted.Filter(s.report.Findings, func(rule, file string) bool {
		if !hasRule(s.report.Rules, rule) || s.errorsOnly { // an entry does not say its severity
			return false
		}
		_, err := os.Stat(file)
		return linted[file] || err != nil
	})
	s.notes = append(s.notes, fmt.Sprintf("%d in the baseline", len(s.report.Findings)-len(fresh)))
	s.report.Findings = fresh
	for _, entry := range stale {
		fmt.Fprintf(s.stderr, "finalizerlint: baseline entry no longer matches: %s in %s, %s: %s\n", entry.Rule, entry.File, entry.Function, entry.Code)
	}
	if len(stale) > 0 {
		fmt.Fprintf(s.stderr, "finalizerlint: drop those entries with -write-baseline=%s\n", s.baseline)
	}
}

func byFolder(files map[string]bool) map[string][]string {
	folders := map[string][]string{}
	for file := range files {
		folders[filepath.Dir(file)] = append(folders[filepath.Dir(file)], filepath.Base(file))
	}
	return folders
}

func (s *invocation) record() {
	err := errors.New("the baseline was not written, as not everything could be analysed")
	if len(s.report.Problems) == 0 {
		err = baseline.Write(s.path(s.writeBaseline), s.report.Findings)
	}
	if err != nil {
		s.fail(err)
		return
	}
	fmt.Fprintf(s.stderr, "finalizerlint: recorded %s in %s\n", count(len(s.report.Findings), "finding"), s.writeBaseline)
	s.report.Findings = nil
}

func (s *invocation) print() (int, error) {
	report := &s.report
	for i := range report.Problems {
		problem := &report.Problems[i]
		problem.Message = strings.Replace(problem.Message, s.dir+string(filepath.Separator), "", 1)
	}
	findings := s.stdout
	if s.diff {
		for _, change := range fix.Plan(report.Findings) {
			if _, err := io.WriteString(s.stdout, change.Diff(output.Relative(s.dir, change.Path()))); err != nil {
				return failed, err
			}
		}
		findings = s.stderr // so that the output can be piped to patch
	}
	if err := output.Formats[s.format](report, findings); err != nil {
		return failed, err
	}
	if s.fix || s.diff {
		fmt.Fprint(s.stderr, report.NoFixText())
	}
	if err := s.printCoverage(findings); err != nil {
		return failed, err
	}
	for _, problem := range report.Problems {
		fmt.Fprintln(s.stderr, "finalizerlint:", problem)
	}
	if report.Terminal && s.writeBaseline == "" {
		fmt.Fprintln(s.stderr, s.summary())
	}
	switch {
	case len(report.Problems) > 0, s.requireCoverage && len(report.Coverage.Unjudged) > 0:
		return failed, nil
	case len(report.Findings) > 0:
		return found, nil
	}
	return clean, nil
}

// printCoverage prints what the flags ask for, and in any case says how much is unjudged. Text goes after the findings.
func (s *invocation) printCoverage(findings io.Writer) error {
	if s.format != "text" {
		findings = s.stderr
	}
	hint := ""
	switch {
	case s.coverage && s.format != "json":
		if err := s.report.CoverageText(findings); err != nil {
			return err
		}
	case s.requireCoverage:
		fmt.Fprint(s.stderr, s.report.UnjudgedText())
	case !s.coverage:
		hint = "; -coverage shows which, and why"
	}
	if sites, unjudged := s.report.Coverage.Count(); unjudged > 0 {
		fmt.Fprintf(s.stderr, "finalizerlint: %d of %s could not be judged%s\n", unjudged, count(sites, "site"), hint)
	}
	return nil
}

func (s *invocation) summary() string {
	parts := []string{count(len(s.report.Findings), "finding") + " in " + count(len(s.linted), "file")}
	sites, unjudged := s.report.Coverage.Count()
	parts = append(parts, count(sites-unjudged, "site")+" judged")
	fixable := slices.DeleteFunc(slices.Clone(s.report.Findings), func(f finding.Finding) bool { return len(f.Fix) == 0 })
	if len(fixable) > 0 {
		parts = append(parts, fmt.Sprintf("%d fixable with -fix", len(fixable)))
	}
	if n := len(s.report.Problems); n > 0 {
		parts = append(parts, count(n, "error"))
	}
	return strings.Join(append(parts, s.notes...), ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
