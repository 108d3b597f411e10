// Package lower turns a package's typed syntax into [ir] summaries.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"sync"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Input is a package and what is known of its first-party imports.
type Input struct {
	Package *types.Package
	Info    *types.Info
	// Files leaves out tests and generated code, and also Support: the files that import a test library.
	Files, Support []*ast.File
	// Program holds the imports' code. Package adds this package's own.
	Program ir.Program
	// Implementations maps an imported interface's method to its implementations in the interface's own
	// package. It also has the path of each first-party import as a key.
	Implementations map[string][]ir.Target
	// Immutable holds the API fields that a validation rule keeps from changing, as "path.Type.Field".
	Immutable map[string]bool
	// Finalized holds the kinds that are known to carry a finalizer. Package adds those whose file declares one.
	Finalized map[string]bool
}

// Output is the summary of a package.
type Output struct {
	// Funcs is in source order.
	Funcs []*ir.Func
	Types []*ir.Type
	// Syntax is the table that the nodes' Syntax fields index.
	Syntax []ast.Node
	// Implementations is as in [Input], for the interfaces declared here.
	Implementations map[string][]ir.Target
	// Passed holds the struct types of which a value is an argument, or is put in a literal or a field.
	Passed map[string]bool
	// Texts are the whole string literals and constant sums, outside the Support files, that may be a patch.
	Texts []ast.Expr
}

type packageLowerer struct {
	Input
	out   Output
	types *library.Classifier
	// declared holds the functions that have a body here, and says whether that is outside the Support files.
	declared map[*types.Func]bool
	uses     map[*types.Var]usage
	// backward holds the places of the labels that a later goto names.
	backward   map[token.Pos]bool
	candidates func() []*types.Named
	symbols    map[types.Object]symbol
	resolved   map[interfaceMethod][]ir.Target
	// wrapped holds the IDs of the synthetic entries.
	wrapped map[string]bool
	// block is a stack of the statements of all the blocks that are being lowered.
	block []ir.Node
	// inSupport is true while a Support file is lowered.
	inSupport bool
}

// Package summarises every function of the package.
func Package(in Input) Output {
	p := &packageLowerer{
		Input:    in,
		out:      Output{Syntax: []ast.Node{nil}, Passed: map[string]bool{}},
		types:    library.NewClassifier(),
		declared: map[*types.Func]bool{},
		backward: map[token.Pos]bool{},
		wrapped:  map[string]bool{},
		symbols:  map[types.Object]symbol{},
		uses:     map[*types.Var]usage{},
		resolved: map[interfaceMethod][]ir.Target{},
	}
	p.candidates = sync.OnceValue(p.findCandidates)
	p.eachFile(func(file *ast.File) {
		p.survey(file, nil)
		p.noteFinalized(file)
	})
	p.indexTypes()
	p.eachFile(func(file *ast.File) {
		for _, decl := range file.Decls {
			p.declaration(decl)
		}
	})
	for _, fn := range p.out.Funcs {
		in.Program.Funcs[fn.ID] = fn
	}
	summarise(p.out.Funcs, in.Program)
	return p.out
}

func (p *packageLowerer) eachFile(visit func(*ast.File)) {
	for i, files := range [][]*ast.File{p.Files, p.Support} {
		p.inSupport = i > 0
		for _, file := range files {
			visit(file)
		}
	}
}

func (p *packageLowerer) declaration(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if fn, ok := p.Info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
			p.newFunc(nil, SymbolID(fn), decl).lower(fn.Name(), fn.Signature(), decl.Body)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Names) == len(spec.Values) {
				for i, name := range spec.Names {
					p.initialiser(name, spec.Values[i])
				}
			}
		}
	}
}

// initialiser summarises a package variable as a function that returns its value.
// One whose value may change gets an ID that nothing refers to.
func (p *packageLowerer) initialiser(name *ast.Ident, value ast.Expr) {
	v, ok := p.Info.Defs[name].(*types.Var)
	if !ok || p.types.Of(v.Type()).Class == library.Bool {
		return
	}
	id := SymbolID(v)
	if p.uses[v]&(reassigned|addressed|modified) != 0 {
		id += "#first"
	}
	result := types.NewTuple(types.NewParam(token.NoPos, nil, "", v.Type()))
	body := &ast.BlockStmt{List: []ast.Stmt{&ast.ReturnStmt{Return: value.Pos(), Results: []ast.Expr{value}}}}
	f := p.newFunc(nil, id, value)
	f.fn.Traits |= ir.Initialiser
	f.lower("", types.NewSignatureType(nil, nil, nil, nil, result, false), body)
}

// syntax adds a node to the syntax table, and gives its index.
func (p *packageLowerer) syntax(node ast.Node) int32 {
	p.out.Syntax = append(p.out.Syntax, node)
	return count(p.out.Syntax) - 1
}

// count is len for the tables of a summary, which no source file can overflow.
func count[T any](list []T) int32 { return int32(len(list)) } //nolint:gosec // See above.

// notePassed records a struct that is given to something of the type, unless that is an interface for another purpose.
func (p *packageLowerer) notePassed(value ir.Node, as types.Type) {
	if value.Class == library.Struct && !p.inSupport && library.MayHoldReconciler(as) {
		p.out.Passed[value.Type] = true
	}
}

// SymbolID is "path.Name", or "path.Type.Method".
func SymbolID(obj types.Object) string {
	if obj.Pkg() == nil {
		return obj.Name()
	}
	if owner := library.ReceiverName(obj); owner != "" {
		return obj.Pkg().Path() + "." + owner + "." + obj.Name()
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// symbol is what is known of a function or a package variable.
type symbol struct {
	id      string
	meaning library.Meaning
	// imported is the summary of a function of a first-party import, or nil.
	imported *ir.Func
}

func (p *packageLowerer) symbol(obj types.Object) symbol {
	known, ok := p.symbols[obj]
	if !ok {
		if known = (symbol{id: SymbolID(obj), meaning: library.Lookup(obj)}); obj.Pkg() != p.Package && p.isFirstParty(obj.Pkg()) {
			known.imported = p.Program.Funcs[known.id]
		}
		p.symbols[obj] = known
	}
	return known
}

func (p *packageLowerer) hasBody(fn *types.Func) bool {
	if fn.Pkg() == p.Package {
		_, ok := p.declared[fn.Origin()]
		return ok
	}
	return p.symbol(fn).imported != nil
}

// inProduction reports whether the function has a body in view, and not just for tests.
func (p *packageLowerer) inProduction(fn *types.Func) bool {
	if fn.Pkg() == p.Package {
		return p.declared[fn.Origin()]
	}
	return p.hasBody(fn) && !p.symbol(fn).imported.Is(ir.Support)
}

func (p *packageLowerer) isFirstParty(pkg *types.Package) bool {
	if pkg == nil {
		return false
	}
	_, imported := p.Implementations[pkg.Path()]
	return imported || pkg == p.Package
}
