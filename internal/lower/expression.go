package lower

import (
	"go/ast"
	goconstant "go/constant"
	"go/token"
	"go/types"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

func constant(text string, class library.Class) ir.Node {
	return ir.Node{Op: ir.Const, Text: text, Class: class}
}

func boolean(op ir.Op, operands ...ir.Node) ir.Node {
	return ir.Node{Op: op, Class: library.Bool, Operands: operands}
}

// condition lowers a bool expression to a tree of tests that short-circuits.
func (f *funcLowerer) condition(e ast.Expr) ir.Node {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		if e.Op == token.LAND {
			return boolean(ir.And, f.condition(e.X), f.condition(e.Y))
		}
		if e.Op == token.LOR {
			return boolean(ir.Or, f.condition(e.X), f.condition(e.Y))
		}
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return boolean(ir.Not, f.condition(e.X))
		}
	}
	return f.test(e, func() ir.Node { return f.expr(e) })
}

func (f *funcLowerer) test(syntax ast.Node, lower func() ir.Node) ir.Node {
	var value ir.Node
	setup := f.collect(func() { value = lower() })
	return ir.Node{Op: ir.Test, Syntax: f.syntax(syntax), Operands: []ir.Node{setup, value}}
}

func (f *funcLowerer) exprs(list []ast.Expr) []ir.Node {
	nodes := make([]ir.Node, len(list))
	for i, e := range list {
		nodes[i] = f.expr(e)
	}
	return nodes
}

// expr lowers an expression with one value, and emits the calls in it.
func (f *funcLowerer) expr(e ast.Expr) ir.Node {
	e = ast.Unparen(e)
	switch e := e.(type) { // most expressions are these, which need no entry of the largest map
	case *ast.Ident:
		if obj := f.objectOf(e); !isConstant(obj) {
			return f.object(obj)
		}
	case *ast.SelectorExpr:
		if selection := f.Info.Selections[e]; selection != nil {
			return f.selected(e, selection)
		}
		if obj := f.Info.Uses[e.Sel]; !isConstant(obj) {
			return f.object(obj)
		}
	case *ast.FuncLit:
		return f.closure(e)
	case *ast.CompositeLit:
		return f.literal(e)
	}
	tv := f.Info.Types[e]
	if tuple, ok := tv.Type.(*types.Tuple); ok && tuple.Len() > 0 {
		tv.Type = tuple.At(0).Type() // the comma-ok forms
	}
	if tv.Value != nil {
		return f.constant(e, tv)
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		if results := f.call(e, 0); len(results) > 0 {
			return results[0]
		}
	case *ast.TypeAssertExpr:
		return f.narrow(f.expr(e.X), tv.Type)
	case *ast.StarExpr:
		if isStruct(tv.Type) {
			return f.expr(e.X)
		}
		return f.typed(operation(ir.Deref, f.expr(e.X)), tv.Type)
	case *ast.UnaryExpr:
		return f.unary(e, tv.Type)
	case *ast.BinaryExpr:
		return f.binary(e, tv.Type)
	case *ast.IndexExpr:
		if f.Info.Types[e.Index].IsType() {
			return f.expr(e.X)
		}
		return f.typed(operation(ir.Index, f.expr(e.X), f.expr(e.Index)), tv.Type)
	case *ast.IndexListExpr:
		return f.expr(e.X)
	case *ast.SliceExpr:
		return f.reslice(e, tv.Type)
	}
	return f.typed(ir.Node{Op: ir.Opaque}, tv.Type)
}

// objectOf is [types.Info.ObjectOf], but looks among the uses first, as nearly all names here are.
func (p *packageLowerer) objectOf(id *ast.Ident) types.Object {
	if obj := p.Info.Uses[id]; obj != nil {
		return obj
	}
	return p.Info.Defs[id]
}

func isConstant(obj types.Object) bool {
	_, ok := obj.(*types.Const)
	return ok
}

func (f *funcLowerer) constant(e ast.Expr, tv types.TypeAndValue) ir.Node {
	if tv.Value.Kind() != goconstant.String {
		return f.typed(ir.Node{Op: ir.Const, Text: tv.Value.ExactString()}, tv.Type)
	}
	node := f.typed(ir.Node{Op: ir.Const, Text: goconstant.StringVal(tv.Value)}, tv.Type)
	if patchbody.Mentions(node.Text) && patchbody.Resembles(node.Text) {
		node.Syntax = f.syntax(e)
	}
	return node
}

// narrow gives an operand the more precise type that an assertion finds.
func (f *funcLowerer) narrow(operand ir.Node, t types.Type) ir.Node {
	if operand.Op == ir.Local || operand.Op == ir.Field || operand.Op == ir.Deref {
		return f.typed(operand, t)
	}
	return operand
}

func (f *funcLowerer) object(obj types.Object) ir.Node {
	switch obj := obj.(type) {
	case *types.Nil:
		return ir.Node{Op: ir.Zero}
	case *types.Func:
		ref := f.funcRef(obj)
		if ref.Meaning == library.Unknown && !f.hasBody(obj) {
			describeCall(&ref, f.types.Function(obj))
		}
		return ref
	case *types.Var:
		if !isGlobal(obj) {
			return f.local(obj)
		}
		known := f.symbol(obj)
		if known.meaning != library.Unknown && f.types.Of(obj.Type()).Class == library.Func {
			return f.funcRef(obj)
		}
		return f.typed(ir.Node{Op: ir.Global, Text: known.id, Meaning: known.meaning}, obj.Type())
	}
	return ir.Node{Op: ir.Opaque}
}

func (f *funcLowerer) selected(e *ast.SelectorExpr, selection *types.Selection) ir.Node {
	switch selection.Kind() {
	case types.FieldVal:
		node, _ := f.follow(f.expr(e.X), selection.Recv(), selection.Index())
		return node
	case types.MethodVal:
		method, receiver := f.method(e, selection)
		method.Operands = []ir.Node{receiver}
		return method
	default:
		return f.methodRef(selection.Obj().(*types.Func), selection.Recv(), selection.Recv())
	}
}

// follow selects a path of fields. An object and its metadata are one thing.
func (f *funcLowerer) follow(node ir.Node, t types.Type, path []int) (ir.Node, types.Type) {
	for _, index := range path {
		fields := structOf(t)
		if fields == nil {
			return ir.Node{Op: ir.Opaque}, t
		}
		field := fields.Field(index)
		if !field.Embedded() || !library.IsObjectMeta(field.Type()) || f.types.Of(t).Class != library.Object {
			node = f.fieldOf(node, field)
			if library.IsObjectMeta(t) {
				node.Flags |= ir.Metadata
			} else if len(f.Immutable) > 0 && f.Immutable[f.types.Of(t).Named+"."+field.Name()] {
				node.Flags |= ir.Immutable
			}
		}
		t = field.Type()
	}
	return node, t
}

func metadata(object ir.Node, name string) ir.Node {
	return ir.Node{Op: ir.Field, Flags: ir.Metadata, Text: name, Operands: []ir.Node{object}}
}

func (f *funcLowerer) unary(e *ast.UnaryExpr, t types.Type) ir.Node {
	operand := f.expr(e.X)
	switch e.Op {
	case token.NOT:
		return boolean(ir.Not, operand)
	case token.ARROW:
		return f.typed(operation(ir.Receive, operand), t)
	case token.AND:
		return addressOf(operand, f.Info.TypeOf(e.X))
	default:
		return f.typed(operation(ir.Opaque, operand), t)
	}
}

func addressOf(operand ir.Node, t types.Type) ir.Node {
	switch {
	case isStruct(t):
		return operand
	case operand.Op == ir.Deref:
		return *operand.X()
	case operand.Op == ir.Field:
		return operation(ir.Address, operand)
	case operand.Op == ir.Index:
		return operation(ir.Reslice, *operand.X(), *operand.Y(), ir.Node{Op: ir.Zero}) // it points into the same array
	}
	return operation(ir.Box, operand)
}

func (f *funcLowerer) binary(e *ast.BinaryExpr, t types.Type) ir.Node {
	if e.Op == token.LAND || e.Op == token.LOR {
		result := f.hold(constant("false", library.Bool))
		f.branch(f.condition(e), func() { f.assign(result, constant("true", library.Bool), 0) }, func() {})
		return result
	}
	x, y := f.expr(e.X), f.expr(e.Y)
	switch e.Op {
	case token.EQL:
		return f.equal(x, y, f.Info.TypeOf(e.X))
	case token.NEQ:
		return boolean(ir.Not, f.equal(x, y, f.Info.TypeOf(e.X)))
	case token.LSS:
		return boolean(ir.Less, x, y)
	case token.GTR:
		return boolean(ir.Less, y, x)
	case token.LEQ:
		return boolean(ir.Not, boolean(ir.Less, y, x))
	case token.GEQ:
		return boolean(ir.Not, boolean(ir.Less, x, y))
	case token.ADD:
		return f.typed(operation(ir.Concat, x, y), t)
	default:
		return f.typed(ir.Node{Op: ir.Opaque, Text: e.Op.String(), Operands: []ir.Node{x, y}}, t)
	}
}

func (f *funcLowerer) equal(x, y ir.Node, t types.Type) ir.Node {
	if x.Class == y.Class && f.isSmallStruct(t) {
		return f.structsEqual(x, y, t)
	}
	return boolean(ir.Equal, x, y)
}

func (f *funcLowerer) reslice(e *ast.SliceExpr, t types.Type) ir.Node {
	node := f.typed(operation(ir.Reslice, f.expr(e.X)), t)
	if e.Low == nil && e.High == nil {
		return *node.X()
	}
	for _, bound := range []ast.Expr{e.Low, e.High} {
		if bound == nil {
			node.Operands = append(node.Operands, ir.Node{Op: ir.Zero})
		} else {
			node.Operands = append(node.Operands, f.expr(bound))
		}
	}
	return node
}
