package model

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// summary is the fact of a first-party package. Drivers differ in whether they
// pass on the facts of indirect imports, so it holds all that its functions need.
type summary struct {
	Funcs               []*ir.Func
	Implementations     []implementation
	Immutable, Reported []string
}

type implementation struct {
	Method  string
	Methods []string
}

func (*summary) AFact() {}

func (*summary) String() string { return "summary" }

// imports is what the direct imports' summaries hold together.
type imports struct {
	program             ir.Program
	implementations     map[string][]string
	immutable, reported map[string]bool
}

func importSummaries(pass *analysis.Pass) imports {
	all := imports{ir.Program{}, map[string][]string{}, map[string]bool{}, map[string]bool{}}
	for _, pkg := range pass.Pkg.Imports() {
		var fact summary
		if !pass.ImportPackageFact(pkg, &fact) {
			continue
		}
		for _, fn := range fact.Funcs {
			all.program[fn.ID] = fn
		}
		for _, known := range fact.Implementations {
			all.implementations[known.Method] = known.Methods
		}
		for _, field := range fact.Immutable {
			all.immutable[field] = true
		}
		for _, key := range fact.Reported {
			all.reported[key] = true
		}
	}
	return all
}

func (a *analyser) summarise() *summary {
	fact := &summary{Funcs: slices.Clone(a.lowered.Funcs), Immutable: a.lowered.Immutable, Reported: slices.Sorted(maps.Keys(a.reported))}
	included := map[string]bool{}
	for i := 0; i < len(fact.Funcs); i++ {
		for _, id := range fact.Funcs[i].Uses {
			if used := a.program[id]; used != nil && used.Package != a.pass.Pkg.Path() && !included[id] {
				included[id] = true
				fact.Funcs = append(fact.Funcs, used)
			}
		}
	}
	for method, methods := range a.lowered.Implementations {
		fact.Implementations = append(fact.Implementations, implementation{method, methods})
	}
	slices.SortFunc(fact.Implementations, func(x, y implementation) int { return cmp.Compare(x.Method, y.Method) })
	return fact
}
