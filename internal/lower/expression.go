package lower

import (
	"go/ast"
	goconstant "go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

func constant(text string, class library.Class) ir.Node {
	return ir.Node{Op: ir.Const, Text: text, Class: class}
}

func boolean(op ir.Op, operands ...ir.Node) ir.Node {
	return ir.Node{Op: op, Class: library.Bool, Kids: operands}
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
	calls := f.collect(func() { value = lower() })
	f.touch(&value, f.clock)
	return ir.Node{Op: ir.Test, Site: f.site(syntax), End: f.tick(), Kids: []ir.Node{calls, value}}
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
	tv := f.Info.Types[e]
	if tuple, ok := tv.Type.(*types.Tuple); ok && tuple.Len() > 0 {
		tv.Type = tuple.At(0).Type() // the comma-ok forms
	}
	if tv.Value != nil {
		text := tv.Value.ExactString()
		if tv.Value.Kind() == goconstant.String {
			text = goconstant.StringVal(tv.Value)
		}
		node := f.typed(ir.Node{Op: ir.Const, Text: text}, tv.Type)
		if patchbody.Mentions(text) {
			node.Site = f.site(e)
		}
		return node
	}
	switch e := e.(type) {
	case *ast.Ident:
		return f.object(f.Info.ObjectOf(e))
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.FuncLit:
		return f.closure(e)
	case *ast.CompositeLit:
		return f.literal(e)
	case *ast.CallExpr:
		if results := f.call(e, 0); len(results) > 0 {
			return results[0]
		}
	case *ast.TypeAssertExpr:
		return f.narrow(f.expr(e.X), tv.Type)
	case *ast.StarExpr:
		if f.isAggregate(tv.Type) {
			return f.expr(e.X)
		}
		return f.typed(ir.Node{Op: ir.Deref, Kids: []ir.Node{f.expr(e.X)}}, tv.Type)
	case *ast.UnaryExpr:
		return f.unary(e, tv.Type)
	case *ast.BinaryExpr:
		return f.binary(e, tv.Type)
	case *ast.IndexExpr:
		if f.Info.Types[e.Index].IsType() {
			return f.expr(e.X)
		}
		return f.typed(ir.Node{Op: ir.Index, Kids: []ir.Node{f.expr(e.X), f.expr(e.Index)}}, tv.Type)
	case *ast.IndexListExpr:
		return f.expr(e.X)
	case *ast.SliceExpr:
		return f.reslice(e, tv.Type)
	}
	return f.typed(ir.Node{Op: ir.Opaque}, tv.Type)
}

// narrow gives an operand the more precise type that an assertion finds.
func (f *funcLowerer) narrow(operand ir.Node, t types.Type) ir.Node {
	if operand.Op == ir.Local || operand.Op == ir.Field || operand.Op == ir.Cell {
		return f.typed(operand, t)
	}
	return operand
}

func (f *funcLowerer) object(obj types.Object) ir.Node {
	switch obj := obj.(type) {
	case *types.Nil:
		return ir.Node{Op: ir.Zero}
	case *types.Func:
		return ir.Node{Op: ir.FuncRef, Class: library.Func, Text: symbolID(obj), Meaning: library.Lookup(obj)}
	case *types.Var:
		if !isGlobal(obj) {
			return f.local(obj)
		}
		return f.typed(ir.Node{Op: ir.Global, Text: symbolID(obj)}, obj.Type())
	}
	return ir.Node{Op: ir.Opaque}
}

func (f *funcLowerer) selector(e *ast.SelectorExpr) ir.Node {
	selection := f.Info.Selections[e]
	switch {
	case selection == nil:
		return f.object(f.Info.Uses[e.Sel])
	case selection.Kind() == types.FieldVal:
		node, _ := f.follow(f.expr(e.X), selection.Recv(), selection.Index())
		return node
	case selection.Kind() == types.MethodVal:
		target, receiver := f.method(e, selection)
		target.Op, target.Class, target.Kids = ir.FuncRef, library.Func, []ir.Node{receiver}
		return target
	}
	return f.object(selection.Obj())
}

// follow selects a path of fields. An object and its metadata are one thing.
func (f *funcLowerer) follow(node ir.Node, t types.Type, path []int) (ir.Node, types.Type) {
	for _, index := range path {
		fields := structOf(t)
		if fields == nil {
			return ir.Node{Op: ir.Opaque}, t
		}
		field := fields.Field(index)
		switch {
		case library.IsObjectMeta(t):
			node = f.typed(ir.Node{Op: ir.Meta, Text: field.Name(), Kids: []ir.Node{node}}, field.Type())
		case !field.Embedded() || !library.IsObjectMeta(field.Type()):
			node = f.typed(ir.Node{Op: ir.Field, Text: field.Name(), Kids: []ir.Node{node}}, field.Type())
			if len(f.Immutable) > 0 && f.Immutable[symbolID(field)] {
				node.Flags = ir.Immutable
			}
		}
		t = field.Type()
	}
	return node, t
}

func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

func (f *funcLowerer) unary(e *ast.UnaryExpr, t types.Type) ir.Node {
	operand := f.expr(e.X)
	switch e.Op {
	case token.NOT:
		return boolean(ir.Not, operand)
	case token.AND:
		if operand.Op == ir.Cell && !f.isAggregate(f.Info.TypeOf(e.X)) || operand.Op == ir.Meta {
			return ir.Node{Op: ir.Address, Kids: []ir.Node{operand}}
		}
		return operand
	default:
		return f.typed(ir.Node{Op: ir.Opaque}, t)
	}
}

func (f *funcLowerer) binary(e *ast.BinaryExpr, t types.Type) ir.Node {
	if e.Op == token.LAND || e.Op == token.LOR {
		result := f.temporary(t)
		set := func(text string) func() { return func() { f.assign(result, constant(text, library.Bool)) } }
		f.branch(f.condition(e), set("true"), set("false"))
		return result
	}
	x, y := f.expr(e.X), f.expr(e.Y)
	switch e.Op {
	case token.EQL:
		return boolean(ir.Equal, x, y)
	case token.NEQ:
		return boolean(ir.Not, boolean(ir.Equal, x, y))
	case token.LSS:
		return boolean(ir.Less, x, y)
	case token.GTR:
		return boolean(ir.Less, y, x)
	case token.LEQ:
		return boolean(ir.Not, boolean(ir.Less, y, x))
	case token.GEQ:
		return boolean(ir.Not, boolean(ir.Less, x, y))
	case token.ADD:
		return f.typed(ir.Node{Op: ir.Concat, Kids: []ir.Node{x, y}}, t)
	default:
		return f.typed(ir.Node{Op: ir.Opaque, Text: e.Op.String(), Kids: []ir.Node{x, y}}, t)
	}
}

func (f *funcLowerer) reslice(e *ast.SliceExpr, t types.Type) ir.Node {
	operand := f.expr(e.X)
	if e.Low == nil && e.High == nil {
		return operand
	}
	node := f.typed(ir.Node{Op: ir.Reslice, Kids: []ir.Node{operand}}, t)
	if e.High != nil {
		if high := f.expr(e.High); high.Op == ir.Const && high.Text == "0" {
			node.Flags = ir.Emptied
		}
	}
	return node
}

// zero gives the value of a variable declared at syntax without one.
func (f *funcLowerer) zero(t types.Type, syntax ast.Node) ir.Node {
	node := f.typed(ir.Node{Op: ir.Zero}, t)
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		node.Op = ir.Opaque
	} else if _, isStruct := t.Underlying().(*types.Struct); isStruct {
		node.Op, node.Site = ir.Literal, f.site(syntax)
	}
	return node
}

func (f *funcLowerer) literal(e *ast.CompositeLit) ir.Node {
	t := f.Info.TypeOf(e)
	node := f.typed(ir.Node{Op: ir.Literal, Site: f.site(e)}, t)
	fields := structOf(t)
	if fields != nil {
		f.structEntries(&node, e, fields)
		return node
	}
	for _, element := range e.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			node.Kids = append(node.Kids, f.expr(element))
			continue
		}
		key, value := f.expr(pair.Key), f.expr(pair.Value)
		if node.Class == library.Map {
			if key.Op != ir.Const {
				key.Text = ""
			}
			value = ir.Node{Op: ir.Entry, Text: key.Text, Named: key.Text, Kids: []ir.Node{value}}
		}
		node.Kids = append(node.Kids, value)
	}
	return node
}

func (f *funcLowerer) structEntries(node *ir.Node, e *ast.CompositeLit, fields *types.Struct) {
	values := map[string]ir.Node{}
	for i, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			values[pair.Key.(*ast.Ident).Name] = f.expr(pair.Value)
		} else {
			values[fields.Field(i).Name()] = f.expr(element)
		}
	}
	if node.Class == library.Struct && library.IsPlainData(node.Named) {
		*node = ir.Node{Op: ir.Opaque, Class: node.Class}
		return
	}
	for i := range fields.NumFields() {
		field := fields.Field(i)
		entry := jsonEntry(field, fields.Tag(i))
		value, set := values[field.Name()]
		switch {
		case !set && (entry.Named != "finalizers" || entry.Has(ir.OmitEmpty)):
			continue
		case !set:
			value = f.zero(field.Type(), e) // marshals as null
		case node.Class == library.Object && field.Embedded() && value.Op == ir.Literal && value.Class == library.Object:
			node.Kids = append(node.Kids, value.Kids...)
			continue
		}
		f.notePassed(value, field.Type())
		entry.Kids = []ir.Node{value}
		node.Kids = append(node.Kids, entry)
	}
}

func jsonEntry(field *types.Var, tag string) ir.Node {
	entry := ir.Node{Op: ir.Entry, Text: field.Name()}
	name, options, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
	entry.Named = name
	if name == "" {
		entry.Named = field.Name()
	}
	if strings.Contains(options, "omitempty") {
		entry.Flags = ir.OmitEmpty
	}
	return entry
}
