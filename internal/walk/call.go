package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// Call is a call whose target is settled.
type Call struct {
	// Stmt is the Call statement. For a call that a library makes, it is the call of the library.
	Stmt *ir.Node
	// Results have the types of the results, if they are known.
	Results []ir.Node
	// Args has the receiver first.
	Args []*Value
	// Ref is the FuncRef or Closure of the target. It is nil for a function value that is not known.
	Ref *ir.Node
	// Func is the target, if it is in view.
	Func *ir.Func
	// Callee is the function value that is called, or nil.
	Callee *Value
	// Alternatives are the functions in view, none of them relevant, that an interface method may be.
	Alternatives []*ir.Func

	nothing *Value
}

// Arg gives an argument, or nil's value if there are not that many.
func (c *Call) Arg(i int) *Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return c.nothing
}

// With gives a copy of the call with one argument replaced.
func (c *Call) With(i int, arg *Value) *Call {
	changed := *c
	changed.Args = slices.Clone(c.Args)
	changed.Args[i] = arg
	return &changed
}

// deferredCall is a call that runs at the end of its function, on the paths that deferred it.
type deferredCall struct {
	when graph.Cond
	call *Call
}

// call runs a Call statement.
func (w *Walker) call(n *ir.Node) {
	c := w.performed.New()
	c.Stmt, c.Results, c.nothing = n, n.Results(), w.Nil
	callee := n.Callee()
	if callee.Op != ir.FuncRef || len(callee.Operands) > 0 {
		c.Callee = w.eval(callee)
	}
	c.Args = w.evalAll(n.Args())
	if n.Has(ir.Deferred) {
		w.frame.defers = append(w.frame.defers, deferredCall{w.Passed(w.Here), c})
		return
	}
	outer := w.stmt
	w.stmt = n
	results := w.perform(c)
	w.stmt = outer
	for i := range c.Results {
		if slot := &c.Results[i]; i < len(results) && results[i] != nil {
			w.frame.locals[slot.N] = results[i]
		} else {
			w.frame.locals[slot.N] = w.Fresh(slot)
		}
	}
}

// perform makes a call of the running function, whose operands have been evaluated.
func (w *Walker) perform(c *Call) []*Value {
	if c.Callee == nil {
		return w.callRef(c, c.Stmt.Callee(), w.frame.Func)
	}
	return w.callValue(c, c.Callee)
}

// Invoke calls a function value on behalf of the library function that is running.
func (w *Walker) Invoke(f *Value, args ...*Value) []*Value {
	return w.callValue(&Call{Stmt: w.stmt, Args: args, nothing: w.Nil}, f)
}

// InvokeMethod calls a method of a value whose type is known, and reports whether that is in view.
func (w *Walker) InvokeMethod(receiver *Value, name string, args ...*Value) ([]*Value, bool) {
	if !w.HasMethod(receiver.Type, name) {
		return nil, false
	}
	c := &Call{Stmt: w.stmt, Args: append([]*Value{receiver}, args...), Ref: &ir.Node{Op: ir.FuncRef, Flags: ir.Dynamic, Text: name}, nothing: w.Nil}
	return w.dispatch(c, receiver.Type, nil), true
}

func (w *Walker) callValue(c *Call, f *Value) []*Value {
	return w.EachPointee(f, func(f *Value) []*Value {
		settled := *c
		if settled.Callee = f; f.Kind != Func {
			return w.domain.Call(&settled)
		}
		if f.X != nil {
			settled.Args = append([]*Value{f.X}, c.Args...)
		}
		return w.callRef(&settled, f.Node, f.At.Func)
	})
}

// callRef calls the function that a node of owner names.
func (w *Walker) callRef(c *Call, ref *ir.Node, owner *ir.Func) []*Value {
	if c.Ref = ref; !ref.Has(ir.Dynamic) || len(c.Args) == 0 {
		if ref.Meaning == 0 {
			c.Func = w.Program.Funcs[ref.Text]
		}
		return w.domain.Call(c)
	}
	return w.callMethod(c, owner.Targets[ref.N])
}

// callMethod calls an interface method on each thing that its receiver can be.
func (w *Walker) callMethod(c *Call, targets []ir.Target) []*Value {
	return w.EachPointee(c.Args[0], func(receiver *Value) []*Value {
		return w.dispatch(c.With(0, receiver), receiver.Type, targets)
	})
}

// HasMethod reports whether a type in view declares the method, or gets it from an embedded field.
func (w *Walker) HasMethod(named, method string) bool {
	return w.Program.Funcs[named+"."+method] != nil || w.promoter(named, method) != nil
}

// MethodOf gives the ID of the method that a type declares, or gets from an embedded struct. It gives "" if that is not in view.
func (w *Walker) MethodOf(named, method string) string {
	for range maxEmbedding {
		if id := named + "." + method; w.Program.Funcs[id] != nil {
			return id
		}
		field := w.promoter(named, method)
		if field == nil {
			break
		}
		named = field.Type
	}
	return ""
}

func (w *Walker) promoter(named, method string) *ir.Node {
	if t := w.Program.Types[named]; t != nil {
		for i := range t.Embeds {
			if slices.Contains(t.Embeds[i].Methods, method) {
				return &t.Embeds[i].Field
			}
		}
	}
	return nil
}

// dispatch calls the method of the named type or, if that is "", of each of the targets.
func (w *Walker) dispatch(c *Call, named string, targets []ir.Target) []*Value {
	if named == "" {
		return w.dispatchUnknown(c, targets)
	}
	if c.Func = w.Program.Funcs[named+"."+c.Ref.Text]; c.Func != nil {
		return w.domain.Call(c)
	}
	if field := w.promoter(named, c.Ref.Text); field != nil && w.embedding < maxEmbedding {
		w.embedding++
		defer func() { w.embedding-- }()
		return w.callMethod(c.With(0, w.Load(c.Args[0], field)), targets)
	}
	return w.domain.Call(c)
}

// maxEmbedding bounds a chain of structs that embed an interface, which may be themselves.
const maxEmbedding = 24

// dispatchUnknown forks over the implementations in view. Those that are not relevant count as one.
func (w *Walker) dispatchUnknown(c *Call, targets []ir.Target) []*Value {
	var (
		cases  []Case
		others []*ir.Func
	)
	receiver := c.Args[0]
	for _, target := range targets {
		fn := w.Program.Funcs[target.Func]
		switch {
		case fn == nil:
		case len(targets) > 1 && !fn.Is(ir.Relevant), receiver.Kind == Field && w.isInside(fn): // a wrapper is taken not to wrap its like
			others = append(others, fn)
		default:
			cases = append(cases, Case{Value: w.Constant(target.Type, ir.String)})
		}
	}
	if len(cases) > 0 && len(targets) > 1 && receiver.Kind == Field {
		w.noteGuess(targets[0].Func, receiver.Text)
	}
	if len(others) > 0 || len(cases) == 0 {
		cases = append(cases, Case{Value: w.Nil})
	}
	for i := range len(cases) - 1 {
		if cases[i].When = w.IsOfType(receiver, cases[i].Value.Text); w.unordered > 0 {
			cases[i].When = w.Doubtful(&graph.Doubt{Reason: "the order of the steps in a list is not known", At: w.Place()})
		}
	}
	return w.eachCase(cases, func(named *Value) []*Value {
		settled := *c
		if named.Kind == Nil {
			settled.Alternatives = others
			return w.domain.Call(&settled)
		}
		return w.dispatch(&settled, named.Text, targets)
	})
}

// guess is the calls of one interface method on fields whose contents are not known.
type guess struct {
	fields []string
	calls  []graph.Place
}

// noteGuess records that the running call forks over the implementations of a method. One field may hold
// any of them. Several fields are likely to hold one each, so what is found inside is then in doubt.
func (w *Walker) noteGuess(method, field string) {
	g := w.guesses[method]
	if g.calls = append(g.calls, w.PlaceOf(w.stmt.Syntax)); !slices.Contains(g.fields, field) {
		g.fields = append(g.fields, field)
	}
	if len(g.fields) > 1 {
		for _, call := range g.calls {
			w.Guessed[call] = &graph.Doubt{Reason: "it is not known which implementation is called", At: call}
		}
		g.calls = nil
	}
	w.guesses[method] = g
}
