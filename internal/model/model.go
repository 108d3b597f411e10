// Package model analyses one package: it summarises the functions, walks the roots, has each rule
// check the walks, and counts the sites. Its fact is what importers need to follow calls into it.
package model

import (
	"errors"
	"fmt"
	"go/ast"
	"reflect"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/directive"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/lower"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Result is what the analysis found in one package, for all rules, before any setting or directive applies.
type Result struct {
	// Files are those that rules may report in. It is empty for third-party code.
	Files      []*ast.File
	Directives []*directive.Directive
	Defects    []*rule.Defect
	Unjudged   []rule.Unjudged
	// Sites are the places that must be judged, in no order.
	Sites []ast.Node
	// Edits holds the finalizer edits by the key of their site, as one may be the cause of defects in importers.
	Edits       map[string]ast.Node
	Controllers []Controller
	// Debug describes the walks of the function that the options name.
	Debug string
}

// Options are read when the analyzer runs, so that flags can set them after it is made.
type Options struct {
	// FirstParty names the modules, besides the main one, whose code is followed.
	FirstParty []string
	// Strict asks for the defects of that severity too.
	Strict bool
	// Debug names a function whose walks are to be described, or is "".
	Debug string
}

// New returns the analyzer that checks the rules.
func New(rules []*rule.Rule, options *Options) *analysis.Analyzer {
	rules = inOrder(rules)
	return &analysis.Analyzer{
		Name:       "finalizerlintmodel",
		Doc:        "summarise functions and find the defects that finalizerlint's rules report",
		FactTypes:  []analysis.Fact{new(summary)},
		ResultType: reflect.TypeFor[*Result](),
		Run: func(pass *analysis.Pass) (result any, err error) {
			// A package with only tests has no files, and golangci-lint panics on the fact of such a one.
			if len(pass.Files) == 0 || pass.Module == nil || !IsFirstParty(pass.Module.Path, pass.Module.Version, options.FirstParty) {
				return &Result{}, nil
			}
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%w: %v\n%s", ErrPanic, cause, debug.Stack())
				}
			}()
			return analyse(pass, rules, options), nil
		},
	}
}

// ErrPanic marks a failure of the linter itself.
var ErrPanic = errors.New("internal error in finalizerlint, please report it")

// IsFirstParty reports whether a module's code is the user's own.
func IsFirstParty(path, version string, named []string) bool {
	return path != "" && (version == "" || slices.Contains(named, path))
}

// inOrder puts each rule after those whose defects it depends on.
func inOrder(rules []*rule.Rule) []*rule.Rule {
	var ordered []*rule.Rule
	var add func(r *rule.Rule)
	add = func(r *rule.Rule) {
		for _, other := range rules {
			if slices.Contains(r.GivesWayTo, other.Name) || slices.Contains(r.After, other.Name) {
				add(other)
			}
		}
		if !slices.Contains(ordered, r) {
			ordered = append(ordered, r)
		}
	}
	for _, r := range rules {
		add(r)
	}
	return ordered
}

func analyse(pass *analysis.Pass, rules []*rule.Rule, options *Options) *Result {
	debugged := options.Debug
	imported := importSummaries(pass)
	files, support := sortFiles(pass)
	pkg := &rule.Package{
		Pass: pass, Files: files, Program: imported.program, Types: library.NewClassifier(), Reported: imported.reported,
		Finalized: imported.finalized,
	}
	var directives []*directive.Directive
	for _, file := range files {
		directives = append(directives, directive.In(pass.Fset, file)...)
	}
	// A directive that hides only a strict defect counts as used.
	pkg.WantsStrict = options.Strict || debugged != "" || slices.ContainsFunc(directives, func(d *directive.Directive) bool { return !d.Nolint })
	pkg.Lowered = lower.Package(lower.Input{
		Package: pass.Pkg, Info: pass.TypesInfo, Files: files, Support: support,
		Program: pkg.Program, Implementations: imported.implementations, Immutable: imported.immutable, Finalized: pkg.Finalized,
	})
	if debugged != "" {
		pkg.Notes = map[*graph.Graph][]string{}
	}
	reached := walkRoots(pkg)
	for _, r := range rules {
		pkg.Check(r)
	}
	result := &Result{
		Files: files, Directives: directives, Defects: pkg.Defects,
		Sites: sitesOf(pkg, reached), Edits: editsOf(pkg), Controllers: describeControllers(pkg),
	}
	if result.Unjudged = pkg.Unjudged; debugged != "" {
		result.Debug = describeWalks(pkg, debugged)
	}
	if pass.Pkg.Name() != "main" { // only tests can import that, and its fact would be the largest of all
		pass.ExportPackageFact(summarise(pkg, imported.immutable))
	}
	for _, g := range slices.Concat(pkg.Graphs, pkg.Validations) {
		g.Free()
	}
	return result
}
