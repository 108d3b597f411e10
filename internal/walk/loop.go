package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// A loop over known elements runs once for each. Any other runs once, as any iteration,
// or twice if it tests something that an earlier iteration may have set.

// maxPlainElements is the most elements of plain data that a loop visits one by one.
const maxPlainElements = 4

func passes(loop *ir.Node) int {
	if loop.Has(ir.Carried) {
		return 2
	}
	return 1
}

// beginLoop notes that the code from here on may run again, until the returned function is called.
func (w *Walker) beginLoop() (end func()) {
	w.loops = append(w.loops, w.Here)
	if w.Here != nil {
		w.Here = w.Step(w.Here)
	}
	return func() { w.loops = w.loops[:len(w.loops)-1] }
}

// LoopsSince counts the running loops that began at or after the node. For nil it counts all.
func (w *Walker) LoopsSince(node *graph.Node) (loops int) {
	for _, start := range w.loops {
		if node == nil || start != nil && !start.Before(node) {
			loops++
		}
	}
	return loops
}

// InvokeRepeatedly is as Invoke, for a library that may call the function many times.
func (w *Walker) InvokeRepeatedly(f *Value) []*Value {
	defer w.beginLoop()()
	return w.Invoke(f)
}

func (w *Walker) loop(n *ir.Node) {
	defer w.beginLoop()()
	var done []*graph.Node
	w.unordered++
	for range passes(n) {
		if !n.Has(ir.Endless) {
			yes, no := w.condition(n.Cond())
			w.Here, done = yes, append(done, no)
		}
		w.run(n.Body())
	}
	w.unordered--
	if n.Has(ir.Endless) {
		w.Restart()
	}
	w.Here = w.Join(append(done, w.Here)...)
}

// Restart ends the paths, as they would only repeat what the graph has.
func (w *Walker) Restart() {
	if w.Here != nil {
		w.Emit(&graph.Event{Kind: graph.Restart})
		w.Here = nil
	}
}

func (w *Walker) ranging(n *ir.Node) {
	list := w.eval(n.X())
	defer w.beginLoop()()
	if list.Kind == Func { // an iterator
		w.Invoke(list, w.Fresh(&ir.Node{Class: ir.Function}))
	}
	if w.Here == nil {
		return
	}
	w.visit(list, w.visitedItems(list), passes(n), n.Element(), func(key, element *Value) {
		w.frame.locals[n.Key().N], w.frame.locals[n.Element().N] = key, element
		w.run(n.Body())
	})
}

// Range runs body for the elements of a collection, as a loop would.
func (w *Walker) Range(list *Value, body func(element *Value)) {
	w.visit(list, w.Items(list), 1, &stringNode, func(_, element *Value) { body(element) })
}

// visitedItems gives the items of a collection, or one unknown item for many plain ones.
func (w *Walker) visitedItems(list *Value) []Item {
	items := w.Items(list)
	isLong := func() bool {
		return len(items) > maxPlainElements || len(items) > 1 && slices.ContainsFunc(items, func(item Item) bool { return item.When != graph.True || item.Spread })
	}
	if isLong() && !slices.ContainsFunc(items, w.isWorthVisiting) {
		if items = w.LiveItems(list); isLong() {
			all := w.blur(w.NewList(items))
			return []Item{{When: graph.True, Value: all, Spread: true}}
		}
	}
	return items
}

func (w *Walker) isWorthVisiting(item Item) bool {
	v := item.Value
	for v.Kind == Choice && !v.Active {
		v = v.X
	}
	return v.Active || item.Member().Active || v.Kind == Struct && v.Within == nil && w.Program.Types[v.Type] != nil
}

func (w *Walker) visit(list *Value, items []Item, passes int, element *ir.Node, body func(key, element *Value)) {
	syntax := w.syntax
	pass := func(when graph.Cond, item *Item, member *Value) {
		if w.Here != nil {
			w.syntax = syntax
			w.When(when, func() {
				if item.Key != nil {
					body(member, item.Value)
				} else {
					body(w.PositionOf(member, list), member)
				}
			})
		}
	}
	for i := range items {
		switch item, group := &items[i], items[i].GroupOf(); {
		case item.Removes || w.Here == nil:
		case group != nil:
			group.Visit(item.When, func(when graph.Cond, member *Value) {
				pass(w.And(when, w.removedAfter(items, i, member).Not()), item, member)
			})
		case item.Spread:
			w.syntax = syntax
			w.visitUnknown(list, item, passes, element, body)
		default:
			pass(w.Stays(items, i), item, item.Member())
		}
	}
}

// visitUnknown runs the body for any element of an unknown collection, or not at all.
func (w *Walker) visitUnknown(list *Value, item *Item, passes int, element *ir.Node, body func(key, element *Value)) {
	some := w.And(item.When, w.IsZero(item.Value).Not())
	w.Tell(some)
	w.unordered++
	for range passes {
		if w.Here == nil {
			break
		}
		w.When(some, func() {
			events, syntax := len(w.Events), w.syntax
			key := w.PositionOf(nil, list).Derive(item.Value)
			key.Items = []Item{*item}
			if list.Class == ir.Map {
				key.Kind, key.Class = Unknown, ir.String
			}
			var value *Value
			if element.Class != ir.Other || list.Class == ir.Map {
				value = w.Element(item.Value, key, element)
			}
			if body(key, value); w.Here != nil && len(w.Events) > events {
				w.Emit(&graph.Event{At: w.PlaceOf(syntax), Kind: graph.NextElement})
			}
		})
		some = w.And(some, w.Unknown())
	}
	w.unordered--
}
