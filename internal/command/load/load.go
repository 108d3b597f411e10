// Package load turns patterns into type-checked packages without compiling
// anything. The user's own packages are read whole, and their dependencies only
// as far as package skeleton finds them to be needed.
package load

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io"
	"iter"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/command/skeleton"
)

// Config says what to load.
type Config struct {
	// Dir is the absolute path that the patterns are relative to.
	Dir      string
	Patterns []string
	// MayMatchNothing is true if the patterns are not the user's, and so cannot be mistaken.
	MayMatchNothing bool
	Tags            string
	// Env holds more variables for the go command, as NAME=value.
	Env []string
	// Excludes, if set, reports whether a file or folder is left out. A package that is wholly so is loaded only if another imports it.
	Excludes func(path string) bool
	// Whole names packages whose dependencies are not cut down.
	Whole []string
	// FirstParty reports whether a module's code is to be read whole.
	FirstParty func(path, version string) bool
	// Extra is what the analyzers look up in dependencies, although the code may not name it.
	Extra skeleton.Demand
	// Overlay replaces the contents of first-party files, by absolute path. They may import only what the packages already depend on.
	Overlay map[string][]byte
	// Listings, if set, keeps what the go command has said, for another load in the same folder.
	Listings Listings
	// Progress receives the go command's word of each download.
	Progress io.Writer
}

// Package is a first-party package that type-checks.
type Package struct {
	Types  *types.Package
	Info   *types.Info
	Fset   *token.FileSet
	Files  []*ast.File
	Module *analysis.Module
	// Sources holds each file's content as it was read.
	Sources map[string][]byte
	// Matched is false for a package that is only imported.
	Matched bool
}

// Outcome is how a load went.
type Outcome struct {
	Problems []Problem
	// Suspect are the packages with type errors that may come from the cutting of their dependencies.
	// Unless [Outcome.Holds], load again with them as [Config.Whole].
	Suspect []string
	// CgoOff is true if the go command left out the files that use cgo.
	CgoOff bool
}

// Holds reports whether the suspect packages have the same errors with whole dependencies.
func (o Outcome) Holds(ctx context.Context, cfg Config) bool {
	cfg.Patterns, cfg.Whole, cfg.Excludes = o.Suspect, o.Suspect, nil
	again := Each(ctx, cfg, func(*Package) error { return nil })
	return !slices.ContainsFunc(o.Problems, func(p Problem) bool {
		return slices.Contains(o.Suspect, p.Package) && !slices.Contains(again.Problems, p)
	})
}

// unit is a package on its way through the loader.
type unit struct {
	*listed
	order      int
	firstParty bool
	// needed is true if a linted package is or imports this one, and whole if it must not be cut down.
	needed, whole bool
	// fakesCgo is true if it or any import uses cgo, and lacksImport if any import is missing.
	fakesCgo, lacksImport bool
	files                 []*ast.File
	sources               map[string][]byte
	imports               []string
	size                  skeleton.Size
	types                 *types.Package
	problems, typeErrors  []string
	info                  *types.Info
	checking, visiting    *task
}

type loader struct {
	Config
	env   *environment
	fset  *token.FileSet
	units map[string]*unit
	// early holds, by path, the files that were parsed while the go command ran.
	early map[string]parsed
	infos infoPool
}

// Each calls visit for every first-party package that type-checks: concurrently,
// but only after the calls for its imports have returned. It must not keep the package's Info.
func Each(ctx context.Context, cfg Config, visit func(*Package) error) Outcome {
	l := &loader{Config: cfg, fset: token.NewFileSet(), units: map[string]*unit{}}
	var (
		running sync.WaitGroup
		envErr  error
	)
	untilListed, listed := context.WithCancel(ctx)
	env := sync.OnceValues(func() (*environment, error) { return readEnvironment(ctx, cfg) })
	running.Go(func() {
		if l.env, envErr = env(); envErr == nil {
			l.parseEarly(untilListed)
		}
	})
	listing, err := cfg.Listings.list(ctx, cfg, env)
	listed()
	if running.Wait(); cmp.Or(err, envErr) != nil {
		return Outcome{Problems: []Problem{{Message: cmp.Or(err, envErr).Error()}}}
	}
	units := l.plan(listing.packages)
	l.read(units)
	runAll(l.tasks(units, visit))

	outcome := Outcome{CgoOff: l.env.Cgo == "0"}
	for _, message := range listing.unmatched {
		outcome.Problems = append(outcome.Problems, Problem{Message: message})
	}
	outcome.Problems = append(outcome.Problems, l.problems(units)...)
	for _, u := range units {
		if len(u.typeErrors) > 0 && !u.lacksImport && !u.whole {
			outcome.Suspect = append(outcome.Suspect, u.ImportPath)
		}
	}
	return outcome
}

// plan gives the units that the linted packages need, each after its imports.
func (l *loader) plan(packages []*listed) []*unit {
	units := make([]*unit, len(packages))
	for i, pkg := range packages {
		u := &unit{listed: pkg, order: i}
		u.firstParty = pkg.Module != nil && l.FirstParty(pkg.Module.Path, pkg.Module.Version)
		u.needed, u.whole = !pkg.DepOnly && !l.isExcluded(pkg), slices.Contains(l.Whole, pkg.ImportPath)
		u.fakesCgo = pkg.Module != nil && len(pkg.CgoFiles) > 0
		for dep := range l.importsOf(u) {
			u.fakesCgo, u.lacksImport = u.fakesCgo || dep.fakesCgo, u.lacksImport || dep.lacksImport || dep.isMissing()
		}
		units[i], l.units[pkg.ImportPath] = u, u
	}
	for _, u := range slices.Backward(units) {
		for dep := range l.importsOf(u) {
			dep.needed, dep.whole = dep.needed || u.needed, dep.whole || u.whole
		}
	}
	return slices.DeleteFunc(units, func(u *unit) bool { return !u.needed })
}

func (l *loader) importsOf(u *unit) iter.Seq[*unit] {
	return func(yield func(*unit) bool) {
		for _, path := range u.Imports {
			if dep := l.units[path]; dep != nil && !yield(dep) {
				return
			}
		}
	}
}

func (l *loader) isExcluded(pkg *listed) bool {
	if l.Excludes == nil || pkg.Dir == "" {
		return false
	}
	files := pkg.files()
	return l.Excludes(pkg.Dir) || len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !l.Excludes(file) })
}

// read parses the first-party packages, and what they need of the rest.
func (l *loader) read(units []*unit) {
	demands := make([][]skeleton.Demand, len(units))
	var parsing []*task
	for i, u := range units {
		if u.problems = u.listProblems(runtime.Version()); !u.isCut() && u.ImportPath != "unsafe" {
			parsing = append(parsing, &task{cost: len(u.GoFiles), run: func() { demands[i] = l.parse(u) }})
		}
	}
	runAll(parsing)
	l.early = nil

	skeletons := skeleton.Build(l.fset, append(slices.Concat(demands...), l.Extra), func(path string) *skeleton.Source {
		if u := l.units[path]; u != nil && u.needed && u.isCut() && path != "unsafe" {
			return &skeleton.Source{Name: u.Name, Files: u.listed.files(), Resolve: l.resolver(u), Path: l.env.pathOf}
		}
		return nil
	})
	for path, cut := range skeletons {
		u := l.units[path]
		if u.files, u.imports = cut.Files, cut.Imports; cut.Err != nil {
			u.problems = append(u.problems, cut.Err.Error())
		}
	}
}

func (u *unit) isCut() bool { return !u.firstParty && !u.whole }

func (u *unit) goVersion() string {
	if u.Module == nil || u.Module.GoVersion == "" {
		return ""
	}
	return "go" + u.Module.GoVersion
}

func (l *loader) imported(u *unit, written string) *unit {
	if mapped, ok := u.ImportMap[written]; ok {
		written = mapped
	}
	return l.units[written]
}

func (l *loader) resolver(u *unit) func(string) (path, name string) {
	return func(written string) (string, string) {
		if dep := l.imported(u, written); dep != nil {
			return dep.ImportPath, dep.Name
		}
		return written, written
	}
}

// tasks gives the work on the units: each is type-checked once its imports are, and then visited once they are.
func (l *loader) tasks(units []*unit, visit func(*Package) error) []*task {
	var tasks []*task
	for _, u := range units {
		u.checking = &task{run: u.guarded(func() { l.check(u) })}
		u.visiting = &task{cost: u.size.Expressions, run: u.guarded(func() { l.visit(u, visit) })}
		u.visiting.after(u.checking)
		for _, written := range slices.Compact(slices.Sorted(slices.Values(u.imports))) {
			// Only an import cycle, which the go command reports, breaks the order.
			if dep := l.imported(u, written); dep != nil && dep.order < u.order {
				if u.checking.after(dep.checking); dep.firstParty {
					u.visiting.after(dep.visiting)
				}
			}
		}
		tasks = append(tasks, u.checking, u.visiting)
	}
	return tasks
}

// visit shows a first-party package with no errors to the caller. It frees the syntax of any package.
func (l *loader) visit(u *unit, visit func(*Package) error) {
	pkg := &Package{Types: u.types, Info: u.info, Fset: l.fset, Files: u.files, Sources: u.sources, Matched: !u.DepOnly}
	u.info, u.files, u.sources = nil, nil, nil
	if !u.firstParty || len(u.problems)+len(u.typeErrors) > 0 {
		return
	}
	pkg.Module = &analysis.Module{Path: u.Module.Path, Version: u.Module.Version, GoVersion: u.goVersion()}
	if err := visit(pkg); err != nil {
		u.problems = append(u.problems, err.Error())
	}
	if pkg.Info != nil { // else it has only tests
		l.infos.put(pkg.Info, u.size)
	}
}

// guarded makes a panic in a package's work that package's problem.
func (u *unit) guarded(work func()) func() {
	return func() {
		defer func() {
			if cause := recover(); cause != nil {
				u.problems = append(u.problems, fmt.Sprintf("internal error in finalizerlint, please report it: %v", cause))
			}
		}()
		work()
	}
}
