package walk

import (
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// run executes statements. Where no path is left, only a label can bring some back.
func (w *Walker) run(nodes []ir.Node) {
	for i := range nodes {
		n := &nodes[i]
		if n.Op == ir.Label {
			w.land(n.N)
		} else if w.Here != nil {
			if w.steps++; w.steps > w.StepLimit {
				panic(ErrTooLong)
			}
			w.statement(n)
		}
	}
}

func (w *Walker) statement(n *ir.Node) {
	if n.Syntax != 0 {
		w.syntax = n.Syntax
	}
	w.reach(n)
	switch n.Op {
	case ir.Assign:
		w.assign(n)
	case ir.Call:
		if n.Has(ir.Started) {
			w.Continue(func() { w.call(n) })
		} else {
			w.call(n)
		}
	case ir.Send:
		channel, v := w.eval(n.X()), w.eval(n.Y())
		if w.AddItem(channel, Item{When: graph.True, Value: v}); channel.Kind != Struct {
			w.domain.Escaped(v)
		}
	case ir.Delete:
		key := w.eval(n.Y())
		w.AddItem(w.eval(n.X()), Item{When: graph.True, Key: key, Value: w.Nil, Removes: true})
	case ir.If:
		yes, no := w.condition(n.Cond())
		w.Here = yes
		w.run(n.Then())
		yes, w.Here = w.Here, no
		w.run(n.Else())
		w.Here = w.Join(yes, w.Here)
	case ir.Loop:
		w.loop(n)
	case ir.Range:
		w.ranging(n)
	case ir.Jump:
		w.frame.jumps[n.N], w.Here = append(w.frame.jumps[n.N], w.Here), nil
	case ir.Return:
		w.returning(n)
	default:
		w.Here = nil
	}
}

func (w *Walker) land(label int32) {
	if jumped := w.frame.jumps[label]; len(jumped) > 0 {
		w.Here, w.frame.jumps[label] = w.Join(append(jumped, w.Here)...), jumped[:0]
	}
}

// condition gives where the paths are on which the condition holds, and where the others are.
func (w *Walker) condition(n *ir.Node) (yes, no *graph.Node) {
	if w.Here == nil {
		return nil, nil
	}
	switch n.Op {
	case ir.Not:
		no, yes = w.condition(n.X())
	case ir.And:
		var failed *graph.Node
		w.Here, failed = w.condition(n.X())
		yes, no = w.condition(n.Y())
		no = w.Join(failed, no)
	case ir.Or:
		var passed *graph.Node
		passed, w.Here = w.condition(n.X())
		yes, no = w.condition(n.Y())
		yes = w.Join(passed, yes)
	default:
		if w.run(n.Setup()); w.Here != nil {
			w.syntax = n.Syntax
			yes, no = w.Fork(w.Truth(w.eval(n.Value())))
		}
	}
	return yes, no
}

func (w *Walker) assign(n *ir.Node) {
	v := w.eval(n.Value())
	if !n.Has(ir.Whole) {
		w.put(n.Target(), v, n)
		return
	}
	w.EachPointee(w.eval(n.Target()), func(target *Value) []*Value {
		return w.EachPointee(v, func(source *Value) []*Value {
			w.domain.Overwrite(target, source, n)
			return nil
		})
	})
}

// put stores v in the place that target denotes.
func (w *Walker) put(target *ir.Node, v *Value, stmt *ir.Node) {
	if v.Kind == Nil && target.Class == ir.Slice {
		v = w.NewList(nil)
	}
	switch target.Op {
	case ir.Local:
		if old := w.frame.locals[target.N]; old != nil && !stmt.Has(ir.Declares) && !w.initial {
			v = w.choiceAt(w.Here, v, old)
		}
		w.frame.locals[target.N] = v
	case ir.Field:
		w.store(w.eval(target.X()), target, v, stmt)
	case ir.Deref:
		w.StoreThrough(w.eval(target.X()), v, stmt)
	case ir.Index:
		w.setElement(target, v, stmt)
	default:
		w.domain.Escaped(v)
	}
}

func (w *Walker) returning(n *ir.Node) {
	fn, results := w.frame.Func, w.evalAll(n.Operands)
	for i, v := range results {
		w.put(&fn.Results[i], v, n)
	}
	if w.Here == nil {
		return
	}
	if len(results) == 0 {
		results = w.evalAll(fn.Results)
	}
	if !w.aside {
		w.domain.Returned(fn, n, results)
	}
	w.frame.returned, w.Here = append(w.frame.returned, w.Here), nil
}
