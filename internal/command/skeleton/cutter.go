package skeleton

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
)

// cutter builds the skeleton of one package.
type cutter struct {
	*builder
	fset   *token.FileSet
	source *Source
	err    error

	files   []*file
	decls   map[string]*decl
	methods map[string][]*decl
	// aliases are the other names of a type on which it has methods.
	aliases map[string][]string
	// wanted are the names yet to be included, and demand what this round has asked of other packages.
	wanted []string
	demand Demand
	// The members of included types that no code has used so far.
	idleMethods []*decl
	idleFields  []idleField
}

type file struct {
	name    string
	imports []span
	scope   scope
	decls   []*decl
}

type decl struct {
	span
	file    *file
	order   int
	name    string
	pointer bool
	// owner is the type that a method belongs to.
	owner    *ast.TypeSpec
	included bool
	syntax   ast.Decl
}

type idleField struct {
	file     *file
	field    *ast.Field
	isMethod bool
}

func (c *cutter) index() {
	c.decls, c.methods, c.aliases = map[string]*decl{}, map[string][]*decl{}, map[string][]string{}
	order := 0
	for _, name := range c.source.Files {
		decls, err := readDecls(c.source.Path(name))
		if err != nil {
			c.err = err
		}
		f := &file{name: name}
		c.files = append(c.files, f)
		for i := range decls {
			d := &decls[i]
			if d.kind == importDecl {
				f.imports = append(f.imports, d.span)
				continue
			}
			order++
			d.file, d.order = f, order
			d.names(func(name, receiver []byte, pointer bool) {
				if d.name, d.pointer = string(name), pointer; receiver == nil {
					c.decls[d.name] = d
				} else {
					c.methods[string(receiver)] = append(c.methods[string(receiver)], d)
				}
			})
		}
	}
	c.moveAliasMethods()
}

// moveAliasMethods gives each type the methods that are declared on an alias of it.
func (c *cutter) moveAliasMethods() {
	for receiver, methods := range c.methods {
		if alias := c.decls[receiver]; alias != nil {
			if target := alias.aliased(); target != "" {
				c.methods[target], c.aliases[target] = append(c.methods[target], methods...), append(c.aliases[target], receiver)
				delete(c.methods, receiver)
			}
		}
	}
}

// advance includes what is wanted, and returns what that asks of other packages.
func (c *cutter) advance(moreUsed bool) Demand {
	if c.decls == nil {
		c.index()
	}
	if moreUsed {
		methods, fields := c.idleMethods, c.idleFields
		c.idleMethods, c.idleFields = nil, nil
		for _, method := range methods {
			c.method(method)
		}
		for _, idle := range fields {
			c.member(idle)
		}
	}
	for ; len(c.wanted) > 0; c.wanted = c.wanted[1:] { // including one wants more
		if d := c.decls[c.wanted[0]]; d != nil {
			c.include(d)
		}
	}
	demand := c.demand
	c.demand = Demand{}
	return demand
}

func (c *cutter) parse(f *file, spans ...span) *ast.File {
	src := []byte("package p\n")
	for _, sp := range spans {
		src = append(append(append(append(src, keywords[sp.kind]...), ' '), sp.text...), '\n')
	}
	parsed, err := parser.ParseFile(c.fset, f.name, src, parser.SkipObjectResolution)
	if err != nil {
		c.err = fmt.Errorf("%s cannot be parsed; it may need a newer Go than finalizerlint was built with", f.name)
		return &ast.File{}
	}
	return parsed
}

func (c *cutter) include(d *decl) {
	if d.included {
		return
	}
	d.included = true
	f := d.file
	if f.scope.byName == nil {
		f.scope = newScope(c.parse(f, f.imports...).Imports, c.source.Resolve)
	}
	for _, d.syntax = range c.parse(f, d.span).Decls {
		f.decls = append(f.decls, d)
		c.follow(f, d.syntax)
	}
}

func (c *cutter) method(d *decl) {
	if c.used[d.name] {
		c.include(d)
	} else {
		c.idleMethods = append(c.idleMethods, d)
	}
}

func (c *cutter) member(m idleField) {
	isUsed := func(name *ast.Ident) bool { return c.used[name.Name] }
	if len(m.field.Names) == 0 || slices.ContainsFunc(m.field.Names, isUsed) {
		c.follow(m.file, m.field.Type)
	} else {
		c.idleFields = append(c.idleFields, m)
	}
}

// follow asks for everything that the syntax needs in order to have a type.
func (c *cutter) follow(f *file, syntax ast.Node) {
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			c.want(f, node.Name)
		case *ast.SelectorExpr:
			c.selected(f, node)
			return false
		case *ast.Field:
			c.follow(f, node.Type)
			return false
		case *ast.FuncDecl:
			c.follow(f, node.Type)
			return false
		case *ast.FuncLit:
			node.Body.List = nil
		case *ast.CompositeLit:
			if array, ok := node.Type.(*ast.ArrayType); !ok || array.Len == nil {
				node.Elts = nil
			}
		case *ast.GenDecl:
			dropTypedValues(node)
		case *ast.TypeSpec:
			c.declared(node)
		case *ast.StructType:
			for _, field := range node.Fields.List {
				c.member(idleField{f, field, false})
			}
			return false
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				c.demand.required = append(c.demand.required, names(method)...)
				c.member(idleField{f, method, true})
			}
			return false
		}
		return true
	})
}

func names(field *ast.Field) []string {
	var list []string
	for _, name := range field.Names {
		list = append(list, name.Name)
	}
	return list
}

func dropTypedValues(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		if spec, ok := spec.(*ast.ValueSpec); ok && group.Tok == token.VAR && spec.Type != nil {
			spec.Values = nil
		}
	}
}

func (c *cutter) want(f *file, name string) {
	if d := c.decls[name]; d != nil {
		if !d.included {
			c.wanted = append(c.wanted, name)
		}
		return
	}
	for _, from := range f.scope.dots {
		from.needed = true
		c.demand.Symbols = append(c.demand.Symbols, Symbol{from.path, name})
	}
}

func (c *cutter) selected(f *file, e *ast.SelectorExpr) {
	if from := f.scope.qualifier(e); from != nil {
		from.needed = true
		c.demand.Symbols = append(c.demand.Symbols, Symbol{from.path, e.Sel.Name})
		return
	}
	c.demand.Members = append(c.demand.Members, e.Sel.Name)
	c.follow(f, e.X)
}

func (c *cutter) declared(spec *ast.TypeSpec) {
	c.wanted = append(c.wanted, c.aliases[spec.Name.Name]...)
	for _, method := range c.methods[spec.Name.Name] {
		method.owner = spec
		c.method(method)
	}
	// Type arguments are inferred through the methods of a generic interface.
	if iface, ok := spec.Type.(*ast.InterfaceType); ok && spec.TypeParams != nil {
		for _, method := range iface.Methods.List {
			c.demand.Members = append(c.demand.Members, names(method)...)
		}
	}
}

// finish blanks the members that stayed idle and assembles the files.
func (c *cutter) finish() *Package {
	for _, idle := range c.idleFields {
		if idle.isMethod {
			idle.field.Type = &ast.FuncType{Params: &ast.FieldList{}}
		} else {
			idle.field.Type = &ast.InterfaceType{Methods: &ast.FieldList{}}
		}
	}
	for _, method := range c.idleMethods {
		if c.required[method.name] {
			method.syntax = blankMethod(method)
			method.file.decls = append(method.file.decls, method)
		}
	}
	pkg := &Package{Err: c.err}
	for _, f := range c.files {
		if len(f.decls) > 0 {
			pkg.Files = append(pkg.Files, c.assemble(f, pkg))
		}
	}
	return pkg
}

func (c *cutter) assemble(f *file, pkg *Package) *ast.File {
	imports := &ast.GenDecl{Tok: token.IMPORT}
	all := f.scope.dots
	for _, from := range f.scope.byName {
		all = append(all, from)
	}
	for _, from := range all {
		if from.needed {
			written, _ := strconv.Unquote(from.spec.Path.Value)
			imports.Specs, pkg.Imports = append(imports.Specs, from.spec), append(pkg.Imports, written)
		}
	}
	syntax := &ast.File{Name: ast.NewIdent(c.source.Name), Decls: []ast.Decl{imports}}
	slices.SortFunc(f.decls, func(a, b *decl) int { return cmp.Compare(a.order, b.order) })
	for _, d := range f.decls {
		syntax.Decls = append(syntax.Decls, d.syntax)
	}
	return syntax
}

func blankMethod(d *decl) *ast.FuncDecl {
	// go/types looks up the file of a receiver's type parameters by their position.
	ident := func(name string) *ast.Ident { return &ast.Ident{NamePos: d.owner.Pos(), Name: name} }
	var receiver ast.Expr = ident(d.owner.Name.Name)
	if n := d.owner.TypeParams.NumFields(); n > 0 {
		generic := &ast.IndexListExpr{X: receiver}
		for range n {
			generic.Indices = append(generic.Indices, ident("_"))
		}
		receiver = generic
	}
	if d.pointer {
		receiver = &ast.StarExpr{Star: d.owner.Pos(), X: receiver}
	}
	return &ast.FuncDecl{
		Recv: &ast.FieldList{List: []*ast.Field{{Type: receiver}}},
		Name: ident(d.name),
		Type: &ast.FuncType{Params: &ast.FieldList{}},
	}
}
