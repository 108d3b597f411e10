package lower

import (
	"go/ast"
	goconstant "go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

// usage is a set of the things that the package does with a variable.
type usage uint8

const (
	captured   usage = 1 << iota // a function literal refers to it from inside
	reassigned                   // it gets a new value after its declaration
	addressed                    // its address is taken, if only to call a method
	modified                     // a field or an element of it is set
)

// survey notes what must be known before any body is lowered.
func (p *packageLowerer) survey(root ast.Node, within *ast.FuncLit) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if fn, ok := p.Info.Defs[node.Name].(*types.Func); ok && node.Body != nil {
				p.declared[fn] = !p.inSupport
			}
		case *ast.TypeSpec:
			p.noteImmutable(node)
		case *ast.FuncLit:
			p.survey(node.Body, node)
			return false
		case *ast.Ident:
			if within != nil {
				if v := p.variable(node); v != nil && (v.Pos() < within.Pos() || v.Pos() >= within.End()) {
					p.uses[v] |= captured
				}
			}
		case *ast.BasicLit:
			if patchbody.Mentions(node.Value) {
				p.noteText(node)
			}
		case *ast.BinaryExpr:
			return node.Op != token.ADD || !p.noteText(node)
		case *ast.AssignStmt:
			p.note(reassigned, node.Lhs...)
		case *ast.BranchStmt:
			if label := p.Info.Uses[node.Label]; node.Tok == token.GOTO && label.Pos() < node.Pos() {
				p.backward[label.Pos()] = true
			}
		case *ast.IncDecStmt:
			p.note(reassigned, node.X)
		case *ast.RangeStmt:
			p.note(reassigned, node.Key, node.Value)
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				p.note(addressed, node.X)
			}
		case *ast.CallExpr:
			if method, ok := node.Fun.(*ast.SelectorExpr); ok && p.takesAddress(method) {
				p.note(addressed, method.X)
			}
		}
		return true
	})
}

// noteText records a constant string that may be a patch, and reports whether the expression is a constant string at all.
func (p *packageLowerer) noteText(e ast.Expr) bool {
	value := p.Info.Types[e].Value
	if value == nil || value.Kind() != goconstant.String {
		return false
	}
	if !p.inSupport && patchbody.Mentions(goconstant.StringVal(value)) {
		p.out.Texts = append(p.out.Texts, e)
	}
	return true
}

// note records the use of each variable that is a target, and that those that hold one are modified.
func (p *packageLowerer) note(use usage, targets ...ast.Expr) {
	for _, target := range targets {
		for use := use; target != nil; use = modified {
			if v := p.variable(target); v != nil {
				p.uses[v] |= use
			}
			switch part := ast.Unparen(target).(type) {
			case *ast.SelectorExpr:
				target = part.X
			case *ast.IndexExpr:
				target = part.X
			default:
				target = nil
			}
		}
	}
}

// takesAddress reports whether the selector is a method with a pointer receiver, called on a value that is no pointer.
func (p *packageLowerer) takesAddress(e *ast.SelectorExpr) bool {
	selection := p.Info.Selections[e]
	if selection == nil || selection.Kind() != types.MethodVal || selection.Indirect() {
		return false
	}
	receiver := selection.Obj().(*types.Func).Signature().Recv()
	return receiver != nil && isPointer(receiver.Type()) && !isPointer(selection.Recv())
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// noteImmutable reads the kubebuilder marker by which a field keeps its first value.
func (p *packageLowerer) noteImmutable(spec *ast.TypeSpec) {
	isMarker := func(c *ast.Comment) bool {
		return strings.Contains(c.Text, "XValidation") && strings.Contains(strings.ReplaceAll(c.Text, " ", ""), `rule="self==oldSelf"`)
	}
	fields, ok := spec.Type.(*ast.StructType)
	if !ok {
		return
	}
	for _, field := range fields.Fields.List {
		if field.Doc != nil && len(field.Names) == 1 && slices.ContainsFunc(field.Doc.List, isMarker) {
			p.Immutable[p.Package.Path()+"."+spec.Name.Name+"."+field.Names[0].Name] = true
		}
	}
}

// noteFinalized records the kinds that a file declares, if it exports a finalizer's name too, as API packages do.
func (p *packageLowerer) noteFinalized(file *ast.File) {
	var (
		kinds    []string
		declares bool
	)
	for _, decl := range file.Decls {
		general, ok := decl.(*ast.GenDecl)
		for i := 0; ok && i < len(general.Specs); i++ {
			switch spec := general.Specs[i].(type) {
			case *ast.TypeSpec:
				if kind := p.types.Of(p.Info.TypeOf(spec.Name)); kind.Class == library.Object {
					kinds = append(kinds, kind.Named)
				}
			case *ast.ValueSpec:
				declares = declares || strings.Contains(spec.Names[0].Name, "Finalizer")
			}
		}
	}
	for i := 0; declares && i < len(kinds); i++ {
		p.Finalized[kinds[i]] = true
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

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }

// isBoxed reports whether a local lives behind a pointer, because other code can set it.
func (p *packageLowerer) isBoxed(v *types.Var) bool {
	use := p.uses[v]
	return !p.isMutableStruct(v) && (use&addressed != 0 && !isStruct(v.Type()) || use&captured != 0 && (use&reassigned != 0 || v.Kind() == types.ResultVar))
}
