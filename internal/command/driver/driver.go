// Package driver runs analyzers on what package load gives it. Unlike the stock
// checker it frees each package's syntax as soon as that package is done.
package driver

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/command/finding"
	"github.com/finalizerlint/finalizerlint/internal/command/load"
	"github.com/finalizerlint/finalizerlint/internal/command/skeleton"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/suite"
)

type factKey struct {
	pkg  *types.Package
	kind reflect.Type
}

type run struct {
	analyzers []*analysis.Analyzer
	facts     sync.Map // factKey to analysis.Fact

	mu     sync.Mutex
	result *Result
}

// Run analyses the packages that match, and follows the code of the firstParty modules too.
// The analyzers may use package facts, but no object facts.
func Run(ctx context.Context, cfg load.Config, firstParty []string, analyzers []*analysis.Analyzer) *Result {
	cfg.FirstParty = func(path, version string) bool { return model.IsFirstParty(path, version, firstParty) }
	cfg.Extra.Members = library.SiblingMethods
	for _, symbol := range library.FixSymbols {
		cfg.Extra.Symbols = append(cfg.Extra.Symbols, skeleton.Symbol{Path: symbol[0], Name: symbol[1]})
	}
	result, cgoOff := analyse(ctx, cfg, analyzers)
	if cgoOff {
		if cgo, ok := cfg.WithCgo(ctx); ok {
			more, _ := analyse(ctx, cgo, analyzers)
			result.Add(more)
		}
	}
	result.sort()
	return result
}

// analyse loads and analyses the packages, and does so again while a type error may be the loader's own doing.
func analyse(ctx context.Context, cfg load.Config, analyzers []*analysis.Analyzer) (result *Result, cgoOff bool) {
	for {
		r := &run{analyzers: analyzers, result: NewResult()}
		outcome := load.Each(ctx, cfg, r.visit)
		if len(outcome.Suspect) == 0 || outcome.Holds(ctx, cfg) {
			r.result.Problems = outcome.Problems
			return r.result, outcome.CgoOff
		}
		cfg.Whole = slices.Concat(cfg.Whole, outcome.Suspect)
	}
}

// unit is the analysis of one package.
type unit struct {
	*run
	pkg      *load.Package
	results  map[*analysis.Analyzer]any
	files    map[string]*finding.File
	findings []finding.Finding
}

func (r *run) visit(pkg *load.Package) error {
	u := &unit{run: r, pkg: pkg, results: map[*analysis.Analyzer]any{}, files: map[string]*finding.File{}}
	if err := u.applyAll(r.analyzers, pkg.Matched); err != nil || !pkg.Matched {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, result := range u.results {
		if report, ok := result.(*suite.Report); ok {
			u.addDetails(report)
			if u.addCoverage(&r.result.Coverage, report); report.Debug != "" {
				r.result.Debug[pkg.Types.Path()] = report.Debug
			}
		}
	}
	r.result.Findings = append(r.result.Findings, u.findings...)
	for name := range pkg.Sources {
		r.result.Files[name] = true
	}
	return nil
}

// applyAll runs the analyzers if they are wanted, and in any case those among their prerequisites that make facts.
func (u *unit) applyAll(analyzers []*analysis.Analyzer, wanted bool) error {
	for _, analyzer := range analyzers {
		if _, done := u.results[analyzer]; done {
			continue
		}
		needed := wanted || len(analyzer.FactTypes) > 0
		if err := u.applyAll(analyzer.Requires, needed); err != nil {
			return err
		}
		if needed {
			result, err := analyzer.Run(u.pass(analyzer))
			if err != nil {
				return err
			}
			u.results[analyzer] = result
		}
	}
	return nil
}

func (u *unit) pass(analyzer *analysis.Analyzer) *analysis.Pass {
	pkg := u.pkg
	return &analysis.Pass{
		Analyzer: analyzer, Fset: pkg.Fset, Files: pkg.Files, Pkg: pkg.Types, TypesInfo: pkg.Info, Module: pkg.Module,
		ResultOf: u.results,
		Report:   func(d analysis.Diagnostic) { u.findings = append(u.findings, u.convert(analyzer.Name, d)) },
		ReadFile: func(name string) ([]byte, error) {
			if content, ok := pkg.Sources[name]; ok {
				return content, nil
			}
			return nil, fmt.Errorf("%s: %w", name, errors.ErrUnsupported)
		},
		ExportPackageFact: func(fact analysis.Fact) { u.facts.Store(factKey{pkg.Types, reflect.TypeOf(fact)}, fact) },
		ImportPackageFact: func(from *types.Package, fact analysis.Fact) bool {
			stored, ok := u.facts.Load(factKey{from, reflect.TypeOf(fact)})
			if ok {
				reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(stored).Elem())
			}
			return ok
		},
	}
}
