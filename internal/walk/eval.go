package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

func (w *Walker) evalAll(nodes []ir.Node) []*Value {
	values := w.lists.Make(len(nodes))
	for i := range nodes {
		values[i] = w.eval(&nodes[i])
	}
	return values
}

// reach records that the paths have got to a site.
func (w *Walker) reach(n *ir.Node) {
	if n.Has(ir.Counted) && (!w.aside || w.initial) {
		w.Reached[graph.Site{Func: w.frame.Func, Syntax: n.Syntax}] = true
	}
}

func (w *Walker) eval(n *ir.Node) *Value {
	const hintDepth = 4
	switch n.Op {
	case ir.Const:
		if w.reach(n); n.Syntax != 0 {
			return w.domain.Eval(n, nil)
		}
		return w.Constant(n.Text, n.Class)
	case ir.Zero:
		return w.Zero(n.Class)
	case ir.Local:
		return w.narrow(w.noteType(w.local(n), n, hintDepth))
	case ir.Field:
		return w.noteType(w.Load(w.eval(n.X()), n), n, hintDepth)
	case ir.Deref:
		return w.narrow(w.noteType(w.Deref(w.eval(n.X()), n), n, hintDepth))
	case ir.Global:
		return w.global(n)
	case ir.FuncRef, ir.Closure:
		return w.function(n)
	case ir.Literal:
		return w.literal(n)
	case ir.Address:
		return w.address(n.X())
	case ir.Not:
		x := w.eval(n.X())
		return w.Boolean(w.IsZero(x), x)
	case ir.Is:
		return w.Boolean(w.hasType(w.eval(n.X()), n))
	default:
		return w.operation(n, w.evalAll(n.Operands))
	}
}

func (w *Walker) operation(n *ir.Node, operands []*Value) *Value {
	switch n.Op {
	case ir.Box:
		box := w.NewStruct(n)
		w.Init(box, pointee, operands[0])
		return box.Derive(operands[0])
	case ir.Index:
		return w.index(operands[0], operands[1], n)
	case ir.HasKey:
		return w.Boolean(w.Contains(w.Items(operands[0]), operands[1]), operands...)
	case ir.Reslice:
		return w.reslice(n, operands[0], operands[1], operands[2])
	case ir.Receive:
		return w.receive(operands[0], n)
	case ir.Convert:
		return w.convert(operands[0], n)
	case ir.Append:
		if n.Has(ir.Spread) {
			return w.Append(operands[0], operands[1])
		}
		return w.Append(operands[0], w.ListOf(operands[1:]...))
	case ir.Len:
		return w.Len(operands[0])
	case ir.Equal:
		return w.Boolean(w.Equal(operands[0], operands[1]), operands...)
	case ir.Less:
		return w.Boolean(w.Less(operands[0], operands[1]), operands...)
	case ir.All:
		all := graph.True
		for _, operand := range operands {
			all = w.And(all, w.Truth(operand))
		}
		return w.Boolean(all, operands...)
	case ir.Copy, ir.Concat:
		if v := w.domain.Eval(n, operands); v != nil {
			return v
		}
		return w.Computed("+", n, operands...)
	default:
		if n.Text == "" || len(operands) == 0 {
			return w.Fresh(n, operands...)
		}
		return w.Computed(n.Text, n, operands...)
	}
}

func (w *Walker) local(n *ir.Node) *Value {
	v := w.frame.locals[n.N]
	if v == nil { // a variable of code that is not running, as when a literal is the root
		v = w.Fresh(n)
		v.Given, w.frame.locals[n.N] = true, v
	}
	return w.current(v)
}

func (w *Walker) address(field *ir.Node) *Value {
	owner := w.eval(field.X())
	v, made := w.intern(valueKey{kind: Pointer, text: field.Text, x: owner}, ir.Other)
	if made {
		v.Node, v.Within = field, owner.Within
		v.Derive(w.Load(owner, field))
	}
	return v
}

func (w *Walker) function(n *ir.Node) *Value {
	v := w.newValue(Func, ir.Function)
	v.Node, v.Text, v.At, v.Active = n, n.Text, w.PlaceOf(n.Syntax), true
	if n.Op == ir.FuncRef && len(n.Operands) > 0 {
		v.X = w.eval(n.X())
		return v
	}
	for i := range n.Operands {
		v.Items = append(v.Items, Item{When: graph.True, Value: w.eval(&n.Operands[i])})
	}
	return v
}

func (w *Walker) literal(n *ir.Node) *Value {
	w.reach(n)
	if n.Class == ir.Slice {
		return w.noteType(w.ListOf(w.evalAll(n.Operands)...), n, 0)
	}
	entries := make([]Item, len(n.Operands))
	for i := range n.Operands {
		entry := &n.Operands[i]
		if entries[i] = (Item{When: graph.True, Value: w.eval(entry.X())}); n.Class == ir.Map {
			entries[i].Key = w.eval(entry.Y())
		}
	}
	v := w.NewStruct(n)
	for i, entry := range entries {
		if v.Root != v {
			v.Derive(entry.Value)
		}
		if n.Class != ir.Map {
			w.Init(v, n.Operands[i].Text, entry.Value)
		}
	}
	if n.Class == ir.Map && len(entries) > 0 {
		w.Init(v, contents, w.NewList(entries))
	}
	return v
}

// global gives a package variable's first value if it keeps it, and otherwise treats it as configuration.
func (w *Walker) global(n *ir.Node) *Value {
	v := w.globals[n.Text]
	if v != nil {
		return v
	}
	v = w.newValue(Unknown, n.Class)
	v.Text, v.From, v.Node = n.Text, graph.FromConfig, n
	w.globals[n.Text] = w.describe(v, nil, n)
	if fn := w.Program.Funcs[n.Text]; fn != nil && fn.Body != nil && n.Class != ir.Error {
		if first := w.Nth(w.initialise(fn, nil), 0); first.Kind != Unknown && first.Within == nil && (first.Kind != List || len(first.Items) > 0) {
			w.globals[n.Text] = first
		}
	}
	return w.globals[n.Text]
}

// initialise runs an initialiser. What it stores holds on every path.
func (w *Walker) initialise(fn *ir.Func, args []*Value) (results []*Value) {
	initial := w.initial
	w.Aside(func() {
		w.initial = true
		results = w.inline(w.newFrame(graph.Frame{Func: fn, Caller: w.PlaceOf(0)}), args, nil)
	})
	w.initial = initial
	return results
}

// initialiseField gives a field that holds code the values that the program stores there.
// A function or an interface may be any of them. A list or a map has what they make of it together.
func (w *Walker) initialiseField(owner *Value, field *ir.Node, unknown *Value) {
	stores := w.Program.StoresTo(field)
	if slices.ContainsFunc(stores, func(id string) bool { return w.isInside(w.Program.Funcs[id]) }) {
		return // one copies the field of another struct
	}
	first, isCollection := unknown, field.Class == ir.Slice || field.Class == ir.Map
	if isCollection {
		first = w.NewList(nil)
		if field.Class == ir.Map {
			first = w.NewStruct(&ir.Node{Op: ir.Literal, Class: ir.Map})
		}
	}
	w.Init(owner, field.Text, first)
	var chosen *Value
	for _, id := range stores {
		fn := w.Program.Funcs[id]
		if fn == nil || fn.Body == nil {
			owner.slot(field.Text).value = unknown
			return
		}
		args := make([]*Value, len(fn.Params))
		for i := range args {
			args[i] = owner
		}
		w.initialise(fn, args)
		if stored := owner.slot(field.Text).value; chosen == nil || isCollection {
			chosen = stored
		} else {
			chosen = w.Choose(w.Unknown(), stored, chosen)
		}
	}
	if !chosen.Active && (isCollection || w.Program.Types[chosen.Type] == nil) {
		chosen = unknown // no code in view, so it is only data
	}
	owner.slot(field.Text).value = chosen
}
