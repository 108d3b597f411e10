package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// To the walk, a struct and a pointer to it are one thing. That is wrong only if one of two
// copies is changed, so a variable that is changed in place is copied here, field by field.

// maxCopied is the most fields that a struct may have and still be copied or compared in that way.
const maxCopied = 12

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

// isObjectValue reports whether t is an API object, or its metadata, and not a pointer to one.
func (p *packageLowerer) isObjectValue(t types.Type) bool {
	return t != nil && p.types.Of(t).Class == library.Object && isStruct(t)
}

func (p *packageLowerer) isSmallStruct(t types.Type) bool {
	kind := p.types.Of(t)
	return (kind.Class == library.Struct || kind.Class == library.Result) && isStruct(t) &&
		structOf(t).NumFields() <= maxCopied && !library.IsPlainData(kind.Named)
}

func (p *packageLowerer) isMutableStruct(v *types.Var) bool {
	return p.uses[v]&(addressed|modified) != 0 && p.isSmallStruct(v.Type())
}

// field gives a Field node with no operand.
func (p *packageLowerer) field(field *types.Var) ir.Node {
	node := p.typed(ir.Node{Op: ir.Field, Text: field.Name()}, field.Type())
	if isStruct(field.Type()) {
		node.Flags = ir.ByValue
	}
	return node
}

func (p *packageLowerer) fieldOf(owner ir.Node, field *types.Var) ir.Node {
	node := p.field(field)
	node.Operands = []ir.Node{owner}
	return node
}

// once gives an expression with the same value that can be repeated at no cost.
func (f *funcLowerer) once(value ir.Node) ir.Node {
	if value.Op == ir.Local {
		return value
	}
	return f.hold(value)
}

func (f *funcLowerer) structCopy(value ir.Node, t types.Type) ir.Node {
	if value.Op == ir.Literal {
		return value
	}
	source, fields := f.once(value), structOf(t)
	node := f.typed(ir.Node{Op: ir.Literal}, t)
	for i := range fields.NumFields() {
		node.Operands = append(node.Operands, entryOf(fields, i, f.fieldOf(source, fields.Field(i))))
	}
	return node
}

// overwrite sets each field of the target.
func (f *funcLowerer) overwrite(target, value ir.Node, t types.Type) {
	source := f.once(value)
	for field := range structOf(t).Fields() {
		f.assign(f.fieldOf(target, field), f.fieldOf(source, field), 0)
	}
}

func (f *funcLowerer) structsEqual(x, y ir.Node, t types.Type) ir.Node {
	x, y = f.once(x), f.once(y)
	all := boolean(ir.All)
	for field := range structOf(t).Fields() {
		all.Operands = append(all.Operands, boolean(ir.Equal, f.fieldOf(x, field), f.fieldOf(y, field)))
	}
	return all
}

func (f *funcLowerer) shallowCopy(object ir.Node, syntax int32) ir.Node {
	return ir.Node{Op: ir.Copy, Flags: ir.ByValue, Class: object.Class, Type: object.Type, Syntax: syntax, Operands: []ir.Node{object}}
}

// zero gives the value of a variable declared at syntax without one.
func (f *funcLowerer) zero(t types.Type, syntax ast.Node) ir.Node {
	node := f.typed(ir.Node{Op: ir.Zero}, t)
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		if node.Class != library.Object { // those are pointers
			node.Op = ir.Opaque
		}
	} else if isStruct(t) {
		node.Op, node.Syntax = ir.Literal, f.syntax(syntax)
	} else if _, isArray := t.Underlying().(*types.Array); isArray {
		node.Op = ir.Opaque
	}
	return node
}

func (f *funcLowerer) literal(e *ast.CompositeLit) ir.Node {
	t := f.Info.TypeOf(e)
	node := f.typed(ir.Node{Op: ir.Literal, Syntax: f.syntax(e)}, t)
	if fields := structOf(t); fields != nil {
		return f.structLiteral(node, e, fields)
	}
	for _, element := range e.Elts {
		switch pair, keyed := element.(*ast.KeyValueExpr); {
		case !keyed:
			node.Operands = append(node.Operands, f.expr(element))
		case node.Class == library.Map:
			key := f.expr(pair.Key)
			entry := operation(ir.Entry, f.expr(pair.Value), key)
			if key.Op == ir.Const {
				entry.Type = key.Text
			}
			node.Operands = append(node.Operands, entry)
		default:
			node.Operands = append(node.Operands, f.expr(pair.Value))
		}
	}
	if len(e.Elts) > 0 && node.Class != library.Map && node.Class != library.Slice {
		node.Op = ir.Opaque // its type is not known, as with one of cgo's
	}
	return node
}

func (f *funcLowerer) structLiteral(node ir.Node, e *ast.CompositeLit, fields *types.Struct) ir.Node {
	values := make([]*ir.Node, fields.NumFields())
	for i, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			name := pair.Key.(*ast.Ident).Name
			for i = 0; fields.Field(i).Name() != name; {
				i++
			}
			element = pair.Value
		}
		before := len(f.block)
		value := f.expr(element)
		values[i] = &value
		if f.holdsSteps(node.Type, fields.Field(i)) {
			owner := ir.Node{Op: ir.Local, N: f.newSlot(), Class: node.Class, Type: node.Type}
			f.noteStore(f.fieldOf(owner, fields.Field(i)), append(slices.Clone(f.block[before:]), operation(ir.Assign, f.fieldOf(owner, fields.Field(i)), value)))
		}
	}
	if node.Class == library.Struct && library.IsPlainData(node.Type) {
		return ir.Node{Op: ir.Opaque, Class: node.Class}
	}
	for i, value := range values {
		field := fields.Field(i)
		switch {
		case value == nil && strings.Contains(fields.Tag(i), `json:"finalizers"`):
			node.Operands = append(node.Operands, entryOf(fields, i, f.zero(field.Type(), e))) // it marshals as null
		case value == nil:
		case node.Class == library.Object && field.Embedded() && value.Op == ir.Literal && value.Class == library.Object:
			node.Operands = append(node.Operands, value.Operands...)
		default:
			f.notePassed(*value, field.Type())
			node.Operands = append(node.Operands, entryOf(fields, i, *value))
		}
	}
	if f.Program.Funcs[node.Type+".Reconcile"] != nil {
		base := ir.Node{Op: ir.Local, N: f.newSlot(), Class: node.Class, Type: node.Type}
		f.noteWrapped(ir.Node{Op: ir.Assign, Flags: ir.Declares, Syntax: node.Syntax, Operands: []ir.Node{base, node}}, base, node.Operands)
	}
	return node
}

func entryOf(fields *types.Struct, i int, value ir.Node) ir.Node {
	entry := ir.Node{Op: ir.Entry, Text: fields.Field(i).Name(), Operands: []ir.Node{value}}
	name, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
	if entry.Type = name; name == "" {
		entry.Type = entry.Text
	}
	if strings.Contains(options, "omitempty") {
		entry.Flags = ir.OmitEmpty
	}
	return entry
}
