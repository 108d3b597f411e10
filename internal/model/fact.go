package model

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// summary is the fact of a first-party package. Drivers differ in whether they pass on the facts of
// indirect imports, so it holds all that its functions need. It has no maps, whose encoding would vary.
type summary struct {
	Funcs                          []*ir.Func
	Types                          []*ir.Type
	Stores                         []fieldStores
	Implementations                []implementations
	Immutable, Reported, Finalized []string
}

type fieldStores struct {
	Field        string
	Initialisers []string
}

type implementations struct {
	Method  string
	Targets []ir.Target
}

func (*summary) AFact() {}

func (*summary) String() string { return "summary" }

// imports is what the direct imports' summaries hold together.
type imports struct {
	program                        ir.Program
	implementations                map[string][]ir.Target
	immutable, reported, finalized map[string]bool
}

func importSummaries(pass *analysis.Pass) imports {
	all := imports{ir.NewProgram(), map[string][]ir.Target{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	var (
		facts []summary
		funcs int
	)
	for _, pkg := range pass.Pkg.Imports() {
		if fact := new(summary); pass.ImportPackageFact(pkg, fact) {
			facts, funcs = append(facts, *fact), funcs+len(fact.Funcs)
		}
	}
	all.program.Funcs = make(map[string]*ir.Func, funcs/2) // they overlap
	for _, fact := range facts {
		for _, fn := range fact.Funcs {
			all.program.Funcs[fn.ID] = fn
		}
		for _, t := range fact.Types {
			all.program.Types[t.ID] = t
		}
		for _, stores := range fact.Stores {
			all.program.Stores[stores.Field] = stores.Initialisers
		}
		for _, known := range fact.Implementations {
			all.implementations[known.Method] = known.Targets
		}
		for _, field := range fact.Immutable {
			all.immutable[field] = true
		}
		for _, kind := range fact.Finalized {
			all.finalized[kind] = true
		}
		for _, key := range fact.Reported {
			all.reported[key] = true
		}
	}
	return all
}

func summarise(pkg *rule.Package, immutable map[string]bool) *summary {
	fact := &summary{Immutable: slices.Sorted(maps.Keys(immutable)), Reported: slices.Sorted(maps.Keys(pkg.Reported))}
	fact.Finalized = slices.Sorted(maps.Keys(pkg.Finalized))
	funcs, types := make(map[*ir.Func]bool, len(pkg.Program.Funcs)/2), map[*ir.Type]bool{nil: true}
	addFunc := func(fn *ir.Func) {
		if fn != nil && !funcs[fn] {
			funcs[fn], fact.Funcs = true, append(fact.Funcs, fn)
		}
	}
	var addType func(t *ir.Type)
	addType = func(t *ir.Type) {
		if types[t] {
			return
		}
		types[t], fact.Types = true, append(fact.Types, t)
		for _, id := range t.Methods {
			addFunc(pkg.Program.Funcs[id])
		}
		for _, embedded := range t.Embeds {
			addType(pkg.Program.Types[embedded.Field.Type])
		}
	}
	for _, fn := range pkg.Lowered.Funcs {
		addFunc(fn)
	}
	for _, t := range pkg.Lowered.Types {
		addType(t)
	}
	for _, method := range slices.Sorted(maps.Keys(pkg.Lowered.Implementations)) {
		targets := pkg.Lowered.Implementations[method]
		fact.Implementations = append(fact.Implementations, implementations{method, targets})
		for _, target := range targets {
			addFunc(pkg.Program.Funcs[target.Func])
		}
	}
	for i := 0; i < len(fact.Funcs); i++ { //nolint:intrange // The list grows meanwhile.
		for _, id := range fact.Funcs[i].Uses {
			addFunc(pkg.Program.Funcs[id])
		}
		for _, id := range fact.Funcs[i].Builds {
			addType(pkg.Program.Types[id])
		}
	}
	for _, field := range slices.Sorted(maps.Keys(pkg.Program.Stores)) {
		if stores := pkg.Program.Stores[field]; pkg.Program.Funcs[stores[0]] == nil || funcs[pkg.Program.Funcs[stores[0]]] {
			fact.Stores = append(fact.Stores, fieldStores{field, stores})
		}
	}
	return fact
}
