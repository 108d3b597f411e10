package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// wiringCall runs a call of the controller builder. A builder gathers the
// watches of all paths, as any of them may be the one that wakes a gate.
func (w *walker) wiringCall(c *call) []outcome {
	s, b := c.state, c.arg(0)
	switch c.meaning {
	case library.NewBuilder:
		v, made := w.intern(valueKey{kind: builder, node: c.node, frame: w.frame}, library.Struct)
		if made {
			v.controller, v.weight = &Controller{}, identityWeight(v)
		}
		return yield(s, v)
	case library.AllPredicates, library.AnyPredicate:
		v, _ := w.intern(valueKey{kind: predicates, node: c.node, x: b}, library.Interface)
		v.meaning, v.elems, v.open = c.meaning, b.elems, b.kind != literal || b.open
		return yield(s, v)
	case library.AsReconciler:
		return yield(s, c.arg(1))
	default:
	}
	if b.kind != builder {
		if c.meaning == library.Complete || c.meaning == library.HandWiring {
			w.graph.Controllers = append(w.graph.Controllers, &Controller{Unreadable: true})
		}
		return yield(s)
	}

	controller := b.controller
	switch c.meaning {
	case library.For, library.Watches:
		watch := Watch{Primary: c.meaning == library.For}
		if c.arg(1).class == library.Object {
			watch.Kind = c.arg(1).Kind()
		}
		for _, option := range c.args[len(c.args)-1].elems {
			watch.Drops |= w.drops(s, option, watch.Kind, c.node)
		}
		controller.Watches = append(controller.Watches, watch)
		controller.Unreadable = controller.Unreadable || watch.Kind == ""
	case library.EventFilter:
		controller.Filter |= w.drops(s, c.arg(1), "", c.node)
	case library.Complete:
		w.complete(c, controller)
		return yield(s)
	default:
		controller.Unreadable = true
	}
	return yield(s, b)
}

func (w *walker) complete(c *call, controller *Controller) {
	if reconciler := c.arg(1); reconciler.kind == function {
		controller.Reconciler = reconciler.text
	} else if id := reconciler.named + ".Reconcile"; w.program[id] != nil {
		controller.Reconciler = id
	}
	// Build returns the controller, to which watches can be added at run time.
	if results := c.node.Kids[0].Kids; len(results) > 1 && w.frame.fn.LastUse[results[0].N] > c.node.End {
		controller.Unreadable = true
	}
	controller.At = w.place(c.node.Site)
	if !slices.Contains(w.graph.Controllers, controller) {
		w.graph.Controllers = append(w.graph.Controllers, controller)
	}
}

// drops gives the events, of an object of the kind, that a predicate certainly drops.
func (w *walker) drops(s *state, predicate *Value, kind string, at *ir.Node) Drops {
	switch {
	case predicate.kind == predicates && predicate.meaning == library.AllPredicates:
		var dropped Drops
		for _, each := range predicate.elems {
			dropped |= w.drops(s, each, kind, at)
		}
		return dropped
	case predicate.kind == predicates && !predicate.open:
		dropped := Creation | QuietUpdate | Removal
		for _, each := range predicate.elems {
			dropped &= w.drops(s, each, kind, at)
		}
		return dropped
	case library.DropsQuietUpdates(predicate.named):
		return QuietUpdate
	case predicate.kind != literal:
		return 0
	}

	var dropped Drops
	for _, event := range []struct {
		method string
		drop   Drops
	}{{"Create", Creation}, {"Update", QuietUpdate}, {"Delete", Removal}} {
		trial := &state{last: &Event{}, heap: s.heap}
		args := []*Value{w.madeUpEvent(trial, kind)}
		var c *call
		if library.IsPredicateFuncs(predicate.named) {
			c = w.resolveValue(trial, w.selected(s, predicate, event.method+"Func", &otherNode), args, at)
		} else {
			c = w.resolve(trial, &ir.Node{Text: predicate.named + "." + event.method}, append([]*Value{predicate}, args...), at)
		}
		if w.alwaysRefuses(c) {
			dropped |= event.drop
		}
	}
	return dropped
}

// madeUpEvent gives an event whose old and new objects differ only in status and finalizers.
func (w *walker) madeUpEvent(s *state, kind string) *Value {
	object := func() *Value {
		v := shape(w.fresh(unknown, library.Object), &ir.Node{Class: library.Object, Named: kind})
		v.solid = true
		return v
	}
	old, now := object(), object()
	now.identity = old
	for _, name := range []string{"Spec", "Generation", "Labels", "Annotations", "OwnerReferences"} {
		s.store(w.part(now, name), w.part(old, name))
	}
	s.store(w.part(now, finalizersField), w.listOf(old, []step{{op: Change}}))
	s.learn(w.test(deleting, old, nil), false)
	return w.record(map[string]*Value{"Object": now, "ObjectOld": old, "ObjectNew": now, "DeleteStateUnknown": w.no})
}

func (w *walker) alwaysRefuses(c *call) bool {
	if c.fn == nil || c.fn.Body == nil {
		return false
	}
	probing := w.probing
	w.probing = true
	defer func() { w.probing = probing }()
	ends := w.perform([]*call{c})
	return len(ends) > 0 && !slices.ContainsFunc(ends, func(end outcome) bool {
		passes, _ := w.split(end.state, end.result(w, 0), c.node.Site)
		return passes != nil
	})
}
