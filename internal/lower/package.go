// Package lower turns a package's typed syntax into [ir] summaries.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Input is a package and what is known of its first-party imports.
type Input struct {
	Package *types.Package
	Info    *types.Info
	// Files leaves out tests, mocks and generated code.
	Files []*ast.File
	// Program holds the imports' functions. Package adds this package's own.
	Program ir.Program
	// Implementations maps an imported interface's method to the methods that
	// implement it in the interface's own package.
	Implementations map[string][]string
	// Immutable holds the imports' API fields that a validation rule keeps from changing, as "path.Name".
	Immutable map[string]bool
}

// Output is the summary of a package.
type Output struct {
	// Funcs is in source order.
	Funcs []*ir.Func
	// Sites maps a site to its syntax.
	Sites []ast.Node
	// Implementations is as in [Input], for the interfaces declared here.
	Implementations map[string][]string
	// Immutable is as in [Input], for the fields declared here.
	Immutable []string
	// Passed holds the struct types of which a value is an argument or is put in a literal.
	Passed map[string]bool
}

type packageLowerer struct {
	Input
	out      Output
	types    *library.Classifier
	declared map[*types.Func]bool
	// cells are the locals that a closure shares or whose address is taken.
	cells map[*types.Var]bool
	// changing are the package variables that do not keep their first value.
	changing   map[*types.Var]bool
	candidates []*types.Named
	resolved   map[interfaceMethod]string
}

// Package summarises every function of the package.
func Package(in Input) Output {
	p := &packageLowerer{
		Input:    in,
		out:      Output{Sites: []ast.Node{nil}, Passed: map[string]bool{}},
		types:    library.NewClassifier(),
		declared: map[*types.Func]bool{},
		cells:    map[*types.Var]bool{},
		changing: map[*types.Var]bool{},
		resolved: map[interfaceMethod]string{},
	}
	for _, file := range in.Files {
		p.survey(file, nil)
	}
	p.indexInterfaces()
	for _, file := range in.Files {
		for _, decl := range file.Decls {
			p.declaration(decl)
		}
	}
	for _, fn := range p.out.Funcs {
		in.Program[fn.ID] = fn
	}
	settle(p.out.Funcs, in.Program)
	return p.out
}

// survey notes what must be known before any body is lowered.
func (p *packageLowerer) survey(root ast.Node, within *ast.FuncLit) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if fn, ok := p.Info.Defs[node.Name].(*types.Func); ok && node.Body != nil {
				p.declared[fn] = true
			}
		case *ast.Field:
			p.noteImmutable(node)
		case *ast.FuncLit:
			p.survey(node.Body, node)
			return false
		case *ast.Ident:
			if within != nil {
				if v := p.variable(node); v != nil && (v.Pos() < within.Pos() || v.Pos() >= within.End()) {
					p.cells[v] = true
				}
			}
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				p.noteChange(target)
			}
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				p.noteChange(node.X)
				if v := p.variable(node.X); v != nil && !p.isAggregate(v.Type()) {
					p.cells[v] = true
				}
			}
		}
		return true
	})
}

// noteImmutable reads the kubebuilder marker by which a field keeps its first value.
func (p *packageLowerer) noteImmutable(field *ast.Field) {
	isMarker := func(c *ast.Comment) bool {
		return strings.Contains(c.Text, "XValidation") && strings.Contains(strings.ReplaceAll(c.Text, " ", ""), `rule="self==oldSelf"`)
	}
	if field.Doc != nil && len(field.Names) == 1 && slices.ContainsFunc(field.Doc.List, isMarker) {
		id := p.Package.Path() + "." + field.Names[0].Name
		p.Immutable[id], p.out.Immutable = true, append(p.out.Immutable, id)
	}
}

func (p *packageLowerer) noteChange(target ast.Expr) {
	for {
		selector, ok := target.(*ast.SelectorExpr)
		if !ok {
			break
		}
		target = selector.X
	}
	if v := p.variable(target); v != nil && isGlobal(v) {
		p.changing[v] = true
	}
}

func (p *packageLowerer) variable(e ast.Expr) *types.Var {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if v, ok := p.Info.Uses[id].(*types.Var); ok && !v.IsField() {
			return v
		}
	}
	return nil
}

// isAggregate reports whether a value of the type and a pointer to it are one thing to the walk.
func (p *packageLowerer) isAggregate(t types.Type) bool {
	_, isStruct := t.Underlying().(*types.Struct)
	return isStruct && p.types.Of(t).Class != library.Result
}

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }

func (p *packageLowerer) declaration(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if fn, ok := p.Info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
			p.newFunc(nil, symbolID(fn), decl).lower(fn.Name(), fn.Signature(), decl.Body)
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
func (p *packageLowerer) initialiser(name *ast.Ident, value ast.Expr) {
	v, ok := p.Info.Defs[name].(*types.Var)
	if !ok || p.changing[v] || name.Name == "_" || p.types.Of(v.Type()).Class == library.Bool {
		return
	}
	result := types.NewTuple(types.NewParam(token.NoPos, nil, "", v.Type()))
	body := &ast.BlockStmt{List: []ast.Stmt{&ast.ReturnStmt{Return: value.Pos(), Results: []ast.Expr{value}}}}
	p.newFunc(nil, symbolID(v), value).lower("", types.NewSignatureType(nil, nil, nil, nil, result, false), body)
}

func (p *packageLowerer) site(node ast.Node) int32 {
	p.out.Sites = append(p.out.Sites, node)
	return count(p.out.Sites) - 1
}

// count is len for the tables of a summary, which no source file can overflow.
func count[T any](list []T) int32 { return int32(len(list)) } //nolint:gosec // See above.

// notePassed records a struct that is given to something of the type, unless that is an interface for another purpose.
func (p *packageLowerer) notePassed(value ir.Node, as types.Type) {
	if value.Class == library.Struct && library.MayHoldReconciler(as) {
		p.out.Passed[value.Named] = true
	}
}

func symbolID(obj types.Object) string {
	if obj.Pkg() == nil {
		return obj.Name()
	}
	if owner := library.ReceiverName(obj); owner != "" {
		return obj.Pkg().Path() + "." + owner + "." + obj.Name()
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

func (p *packageLowerer) hasBody(fn *types.Func) bool {
	return p.declared[fn.Origin()] || fn.Pkg() != p.Package && p.Program[symbolID(fn)] != nil
}

type interfaceMethod struct {
	iface *types.Named
	name  string
}

// indexInterfaces lists the types that could stand behind an interface here,
// and records what implements this package's own interfaces.
func (p *packageLowerer) indexInterfaces() {
	var interfaces []*types.Named
	for _, pkg := range append([]*types.Package{p.Package}, p.Package.Imports()...) {
		if _, firstParty := p.Implementations[pkg.Path()]; pkg != p.Package && !firstParty {
			continue
		}
		for _, name := range pkg.Scope().Names() {
			obj := pkg.Scope().Lookup(name)
			named, ok := obj.Type().(*types.Named)
			switch {
			case !ok || named.Obj() != obj || named.TypeParams().Len() > 0:
			case types.IsInterface(named):
				if pkg == p.Package {
					interfaces = append(interfaces, named)
				}
			case (pkg == p.Package || obj.Exported()) && slices.ContainsFunc(slices.Collect(named.Methods()), p.hasBody):
				p.candidates = append(p.candidates, named)
			}
		}
	}
	// The package's own path marks it as first-party to its importers.
	p.out.Implementations = map[string][]string{p.Package.Path(): nil}
	for _, iface := range interfaces {
		for method := range iface.Underlying().(*types.Interface).Methods() {
			p.out.Implementations[symbolID(iface.Obj())+"."+method.Name()] = p.implementers(iface, method)
		}
	}
}

func (p *packageLowerer) implementers(iface *types.Named, method *types.Func) []string {
	var ids []string
	for _, candidate := range p.candidates {
		pointer := types.NewPointer(candidate)
		found, _, _ := types.LookupFieldOrMethod(pointer, false, method.Pkg(), method.Name())
		if found != nil && types.Implements(pointer, iface.Underlying().(*types.Interface)) {
			ids = append(ids, symbolID(candidate.Obj())+"."+method.Name())
		}
	}
	return ids
}

// implementation gives the only method in view behind a first-party interface's method, or "".
func (p *packageLowerer) implementation(receiver types.Type, method *types.Func) string {
	iface, ok := types.Unalias(receiver).(*types.Named)
	if !ok {
		return ""
	}
	key := interfaceMethod{iface, method.Name()}
	if id, ok := p.resolved[key]; ok {
		return id
	}
	id := ""
	ids, firstParty := p.Implementations[symbolID(iface.Obj())+"."+method.Name()]
	if firstParty || iface.Obj().Pkg() == p.Package {
		ids = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, p.implementers(iface, method)))))
		if len(ids) == 1 {
			id = ids[0]
		}
	}
	p.resolved[key] = id
	return id
}
