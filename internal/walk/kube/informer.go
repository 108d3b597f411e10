package kube

import (
	"cmp"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// informer is an informer of one kind, which is "" if it is not known.
type informer struct{ kind string }

// handleAll is a handler that calls one function for every event.
type handleAll struct{ function *walk.Value }

func (i *informer) Signature() uint64 { return walk.Hash(i.kind) }
func (*handleAll) Signature() uint64  { return walk.Hash("handle all") }

// listener is an informer's handler, and what its trials have shown.
type listener struct {
	graph.Watch
	// queues are those that it adds to. Anywhere is true if it runs code that may add to a queue: to any, if it has none of its own.
	queues   []*walk.Value
	anywhere bool
}

func (d *domain) kindOfInformer(v *walk.Value) string {
	if known, ok := modelOf[*informer](d.Resolve(v)); ok {
		return known.kind
	}
	return ""
}

// listen tries an informer's handler on each kind of event.
func (d *domain) listen(source, handler *walk.Value) {
	l := &listener{Watch: graph.Watch{Kind: d.kindOfInformer(source), At: d.Place()}}
	for _, event := range events {
		trial := d.try(event.drop, l.Kind, func(old, now *walk.Value) {
			d.deliver(handler, event.handler, old, now)
		})
		if len(trial.queues) == 0 && !trial.unfollowed {
			l.Drops |= event.drop
		}
		l.queues, l.anywhere = append(l.queues, trial.queues...), l.anywhere || trial.unfollowed
		if l.Primary = l.Primary || trial.addsItself; !library.IsTombstone(trial.now.value.Hint) {
			l.Kind = cmp.Or(l.Kind, trial.now.value.Hint) // the handler's own type assertion tells
		}
	}
	l.By = cmp.Or(d.Resolve(handler).At, l.At)
	d.listeners = append(d.listeners, l)
}

// deliver gives a handler an event: "Add", "Update" or "Delete".
func (d *domain) deliver(handler *walk.Value, event string, old, now *walk.Value) {
	args := values(now)
	if event == "Update" {
		args = values(old, now)
	}
	d.EachPointee(handler, func(handler *walk.Value) []*walk.Value {
		switch all, isAll := modelOf[*handleAll](handler); {
		case isAll:
			d.handle(all.function, now)
		case library.IsHandlerFuncs(handler.Type):
			d.handle(d.field(handler, event+"Func", ir.Function), args...)
		case library.IsFilteringHandler(handler.Type):
			d.deliverFiltered(handler, event, old, now)
		default:
			d.noteHandler(d.MethodOf(handler.Type, "On"+event))
			if _, inView := d.InvokeMethod(handler, "On"+event, args...); !inView {
				d.probe.unfollowed = true
			}
		}
		return nil
	})
}

// deliverFiltered passes on an event that the filter accepts. To the handler, an object that it begins or ceases to accept comes or goes.
func (d *domain) deliverFiltered(handler *walk.Value, event string, old, now *walk.Value) {
	accepts := func(object *walk.Value) graph.Cond {
		d.probe.filtering = true
		defer func() { d.probe.filtering = false }()
		return d.Truth(d.Nth(d.Invoke(d.field(handler, library.FilterField, ir.Function), object), 0))
	}
	pass := func(event string, when graph.Cond) {
		if d.Here != nil {
			d.When(when, func() { d.deliver(d.field(handler, library.HandlerField, ir.Interface), event, old, now) })
		}
	}
	is := accepts(now)
	was := is
	if event == "Update" && d.Here != nil {
		was = accepts(old)
	}
	pass(event, d.And(was, is))
	pass("Add", d.And(was.Not(), is))
	pass("Delete", d.And(was, is.Not()))
}

func (d *domain) handle(function *walk.Value, args ...*walk.Value) {
	if function = d.Resolve(function); function.Kind != walk.Nil {
		d.noteHandler(function.Text)
		d.Invoke(function, args...)
	}
}

func (d *domain) noteHandler(id string) {
	if d.Program.Funcs[id] != nil && !slices.Contains(d.EventHandlers, id) {
		d.EventHandlers = append(d.EventHandlers, id)
	}
}

// connectListeners gives each controller the watches that feed its queue.
func (d *domain) connectListeners() {
	fed := slices.DeleteFunc(slices.Clone(d.wired), func(c *controller) bool { return c.queue == nil })
	for _, l := range d.listeners {
		if len(fed) == 0 && (l.anywhere || len(l.queues) > 0) {
			d.Loose = append(d.Loose, l.Watch)
		}
		for _, wired := range fed {
			watch := l.Watch
			feeds := slices.ContainsFunc(leavesOf(wired.queue), func(queue *walk.Value) bool { return slices.Contains(l.queues, queue) })
			if watch.Primary = watch.Primary && feeds; feeds || l.anywhere && len(l.queues) == 0 {
				wired.add(watch)
			}
		}
	}
}

// leavesOf gives all that a value may be, on any path.
func leavesOf(v *walk.Value) []*walk.Value {
	var leaves []*walk.Value
	seen := map[*walk.Value]bool{}
	for pending := values(v); len(pending) > 0; pending = pending[1:] {
		switch v := pending[0]; {
		case seen[v]:
		case v.Kind == walk.Choice:
			seen[v], pending = true, append(pending, v.X, v.Y)
		default:
			seen[v], leaves = true, append(leaves, v)
		}
	}
	return leaves
}
