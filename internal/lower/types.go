package lower

import (
	"cmp"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

type interfaceMethod struct {
	iface *types.Interface
	name  string
}

// indexTypes summarises the package's types, and records what implements its interfaces.
func (p *packageLowerer) indexTypes() {
	p.out.Implementations = map[string][]ir.Target{p.Package.Path(): nil}
	for named := range typesOf(p.Package) {
		iface, ok := named.Underlying().(*types.Interface)
		if !ok {
			p.summariseType(named)
			continue
		}
		for method := range iface.Methods() {
			if targets := p.targets(named, method); len(targets) > 0 {
				p.out.Implementations[SymbolID(named.Obj())+"."+method.Name()] = targets
			}
		}
	}
}

// typesOf yields the types that a package declares, by name.
func typesOf(pkg *types.Package) iter.Seq[*types.Named] {
	return func(yield func(*types.Named) bool) {
		for _, name := range pkg.Scope().Names() {
			obj := pkg.Scope().Lookup(name)
			if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj && !yield(named) {
				return
			}
		}
	}
}

// findCandidates lists the types that could stand behind an interface here, in no order.
func (p *packageLowerer) findCandidates() (candidates []*types.Named) {
	candidates = slices.Collect(typesOf(p.Package))
	imports := map[string]*types.Package{}
	for _, pkg := range p.Package.Imports() {
		imports[pkg.Path()] = pkg
	}
	for id := range p.Program.Types { // an imported type with no summary has no method in view
		dot := strings.LastIndexByte(id, '.')
		if pkg := imports[id[:dot]]; pkg != nil && token.IsExported(id[dot+1:]) {
			candidates = append(candidates, pkg.Scope().Lookup(id[dot+1:]).Type().(*types.Named))
		}
	}
	return slices.DeleteFunc(candidates, func(named *types.Named) bool { return !p.hasProductionMethod(named) })
}

// hasProductionMethod reports whether the type declares a method that is [packageLowerer.inProduction].
func (p *packageLowerer) hasProductionMethod(named *types.Named) bool {
	for method := range named.Methods() {
		if p.inProduction(method) {
			return true
		}
	}
	return false
}

func (p *packageLowerer) summariseType(named *types.Named) {
	summary := &ir.Type{ID: SymbolID(named.Obj())}
	for method := range named.Methods() {
		if p.hasBody(method) {
			summary.Methods = append(summary.Methods, SymbolID(method))
		}
	}
	if fields, ok := named.Underlying().(*types.Struct); ok && p.types.Of(named).Class == library.Struct {
		for field := range fields.Fields() {
			if field.Embedded() {
				summary.Embeds = append(summary.Embeds, ir.Embed{Field: p.field(field), Methods: methodNames(field.Type())})
			}
		}
	}
	if len(summary.Methods)+len(summary.Embeds) > 0 {
		p.out.Types = append(p.out.Types, summary)
		p.Program.Types[summary.ID] = summary
	}
}

func methodNames(t types.Type) []string {
	if !isPointer(t) && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	var names []string
	for method := range types.NewMethodSet(t).Methods() {
		names = append(names, method.Obj().Name())
	}
	return names
}

// targets gives the implementations in view of the method of a first-party interface or constraint.
func (p *packageLowerer) targets(receiver types.Type, method *types.Func) []ir.Target {
	iface := receiver.Underlying().(*types.Interface)
	key := interfaceMethod{iface, method.Name()}
	targets, ok := p.resolved[key]
	if ok {
		return targets
	}
	generic := false
	if param, ok := types.Unalias(receiver).(*types.TypeParam); ok {
		receiver, generic = param.Constraint(), true
	}
	if named, ok := types.Unalias(receiver).(*types.Named); ok {
		if !p.isFirstParty(named.Obj().Pkg()) {
			return nil // most of its implementations are out of view
		}
		generic = generic || named.TypeParams().Len() > 0
		targets = slices.Clone(p.Implementations[SymbolID(named.Obj())+"."+method.Name()])
	}
	for _, candidate := range p.candidates() {
		if found := methodOf(candidate, method); found != nil && p.inProduction(found) && implements(candidate, iface, generic) {
			targets = append(targets, ir.Target{Type: SymbolID(candidate.Obj()), Func: SymbolID(found)})
		}
	}
	slices.SortFunc(targets, func(a, b ir.Target) int { return cmp.Compare(a.Type, b.Type) })
	p.resolved[key] = slices.Compact(targets)
	return p.resolved[key]
}

func methodOf(t *types.Named, like *types.Func) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, like.Pkg(), like.Name())
	method, _ := found.(*types.Func)
	return method
}

// implements is types.Implements, except that with type parameters it goes by the methods' names and arity.
func implements(t *types.Named, iface *types.Interface, generic bool) bool {
	if !generic && t.TypeParams().Len() == 0 {
		return types.Implements(types.NewPointer(t), iface)
	}
	for wanted := range iface.Methods() {
		found := methodOf(t, wanted)
		if found == nil || found.Signature().Params().Len() != wanted.Signature().Params().Len() ||
			found.Signature().Results().Len() != wanted.Signature().Results().Len() {
			return false
		}
	}
	return true
}
