// Package load turns patterns into type-checked packages without compiling
// anything. The user's own packages are read whole, and their dependencies only
// as far as package skeleton finds them to be needed.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/command/skeleton"
)

// Config says what to load.
type Config struct {
	// Dir is the absolute path that the patterns are relative to.
	Dir      string
	Patterns []string
	Tags     string
	// FirstParty reports whether a module's code is to be read whole.
	FirstParty func(path, version string) bool
	// Extra is what the analyzers look up in dependencies, although the code may not name it.
	Extra skeleton.Demand
	// Overlay replaces the contents of first-party files, by absolute path. They may import only what the packages already depend on.
	Overlay map[string][]byte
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

// Problem is why a package, or with no Package the whole run, could not be analysed.
type Problem struct {
	Package string `json:"package"`
	Message string `json:"message"`
}

func (p Problem) String() string { return strings.TrimPrefix(p.Package+": "+p.Message, ": ") }

// maxProblems is how many of one package's errors are worth showing.
const maxProblems = 10

// unit is a package on its way through the loader.
type unit struct {
	*listed
	order      int
	firstParty bool
	files      []*ast.File
	sources    map[string][]byte
	imports    []string
	types      *types.Package
	problems   []string
	// checked is closed once types is set, and visited once the caller has seen the package.
	checked, visited chan struct{}
}

type loader struct {
	Config
	fset  *token.FileSet
	units map[string]*unit
	// cores bounds how many packages are worked on at once, and with that the memory in use.
	cores chan struct{}
}

// Each calls visit for every first-party package that type-checks: concurrently,
// but only after the calls for its imports have returned. It returns all that went wrong.
func Each(ctx context.Context, cfg Config, visit func(*Package) error) []Problem {
	packages, unmatched, err := list(ctx, cfg)
	if err != nil {
		return []Problem{{Message: err.Error()}}
	}
	l := &loader{Config: cfg, fset: token.NewFileSet(), units: map[string]*unit{}, cores: make(chan struct{}, runtime.GOMAXPROCS(0))}
	units := make([]*unit, len(packages))
	for i, pkg := range packages {
		units[i] = &unit{listed: pkg, order: i, checked: make(chan struct{}), visited: make(chan struct{})}
		units[i].firstParty = pkg.Module != nil && cfg.FirstParty(pkg.Module.Path, pkg.Module.Version)
		l.units[pkg.ImportPath] = units[i]
	}
	l.read(units)
	var running sync.WaitGroup
	for _, u := range units {
		running.Go(func() { l.process(u, visit) })
	}
	running.Wait()

	var problems []Problem
	for _, message := range unmatched {
		problems = append(problems, Problem{Message: message})
	}
	for _, u := range units {
		for _, message := range u.problems[:min(len(u.problems), maxProblems)] {
			problems = append(problems, Problem{u.ImportPath, message})
		}
	}
	if !slices.ContainsFunc(units, func(u *unit) bool { return u.firstParty }) {
		for _, hint := range nestedModules(cfg.Dir) {
			problems = append(problems, Problem{Message: hint})
		}
	}
	return problems
}

func (l *loader) onCore(work func()) {
	l.cores <- struct{}{}
	defer func() { <-l.cores }()
	work()
}

// read parses the first-party packages, and what they need of the rest.
func (l *loader) read(units []*unit) {
	demands := make([][]skeleton.Demand, len(units))
	var parsing sync.WaitGroup
	for i, u := range units {
		if u.problems = u.listProblems(runtime.Version()); u.firstParty {
			parsing.Go(func() { l.onCore(func() { demands[i] = l.parse(u) }) })
		}
	}
	parsing.Wait()

	skeletons := skeleton.Build(l.fset, append(slices.Concat(demands...), l.Extra), func(path string) *skeleton.Source {
		if u := l.units[path]; u != nil && !u.firstParty && path != "unsafe" {
			return &skeleton.Source{Name: u.Name, Files: u.listed.files(), Resolve: l.resolver(u)}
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

func (u *unit) listProblems(built string) []string {
	switch {
	case u.Error != nil:
		return []string{strings.TrimPrefix(u.Error.Pos+": "+u.Error.Err, ": ")}
	case !u.DepOnly && u.Module == nil:
		return []string{"it is in no module; name packages of a module, such as ./..., and not files"}
	case !u.DepOnly && !u.firstParty:
		return []string{"it is in module " + u.Module.Path + ", which is not the main module and not named in the first-party setting"}
	case u.firstParty && version.IsValid(built) && version.Compare(version.Lang(u.goVersion()), version.Lang(built)) > 0:
		return []string{fmt.Sprintf("its module needs Go %s, but finalizerlint was built with %s; build finalizerlint with the newer Go", u.Module.GoVersion, built)}
	}
	return nil
}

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

func (l *loader) parse(u *unit) []skeleton.Demand {
	var demands []skeleton.Demand
	u.sources = map[string][]byte{}
	for _, name := range u.listed.files() {
		src, err := os.ReadFile(name) //nolint:gosec // The go command named it.
		if replaced, ok := l.Overlay[name]; ok {
			src = replaced
		}
		var file *ast.File
		if err == nil {
			file, err = parser.ParseFile(l.fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
		}
		if syntax, ok := errors.AsType[scanner.ErrorList](err); ok {
			err = syntax[0]
		}
		if err != nil && u.Error == nil {
			u.problems = append(u.problems, err.Error())
		}
		if file == nil {
			continue
		}
		u.files, u.sources[name] = append(u.files, file), src
		for _, spec := range file.Imports {
			written, _ := strconv.Unquote(spec.Path.Value)
			u.imports = append(u.imports, written)
		}
		demands = append(demands, skeleton.DemandOf(file, l.resolver(u)))
	}
	return demands
}

// process type-checks a package once its imports are, and has it visited.
func (l *loader) process(u *unit, visit func(*Package) error) {
	defer close(u.visited)
	var deps []*unit
	for _, written := range u.imports {
		// Only an import cycle, which the go command reports, breaks the order.
		if dep := l.imported(u, written); dep != nil && dep.order < u.order {
			deps = append(deps, dep)
			<-dep.checked
		}
	}
	var info *types.Info
	l.guarded(u, func() { info = l.check(u) })
	close(u.checked)

	files, sources := u.files, u.sources
	u.files, u.sources = nil, nil
	if !u.firstParty || len(u.problems) > 0 {
		return
	}
	for _, dep := range deps {
		<-dep.visited
	}
	l.guarded(u, func() {
		err := visit(&Package{
			Types: u.types, Info: info, Fset: l.fset, Files: files, Sources: sources, Matched: !u.DepOnly,
			Module: &analysis.Module{Path: u.Module.Path, Version: u.Module.Version, GoVersion: u.goVersion()},
		})
		if err != nil {
			u.problems = append(u.problems, err.Error())
		}
	})
}

// guarded does a package's work on a core, and makes a panic in it that package's problem.
func (l *loader) guarded(u *unit, work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			u.problems = append(u.problems, fmt.Sprintf("internal error in finalizerlint, please report it: %v", cause))
		}
	}()
	l.onCore(work)
}
