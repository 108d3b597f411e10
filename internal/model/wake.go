package model

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Wake is what the wiring does about a gate.
type Wake uint8

// The verdicts, from the best to the worst.
const (
	Woken Wake = iota
	Unreadable
	Dropped // by a predicate
	Unwatched
	Unwired
)

func (a *analyser) controllersOf(fn *ir.Func) []*walk.Controller {
	return slices.DeleteFunc(slices.Clone(a.controllers), func(c *walk.Controller) bool { return c.Reconciler != fn.ID })
}

func (q *inquiry) isWired() bool { return len(q.controllersOf(q.Root)) > 0 }

// wake says whether the wiring in view brings the reconciler back when the wait is over.
func (q *inquiry) wake(w wait) Wake {
	controllers := q.controllersOf(q.Root)
	if len(controllers) == 0 {
		receiver := strings.TrimSuffix(q.Root.ID, ".Reconcile")
		unattributed := slices.ContainsFunc(q.controllers, func(c *walk.Controller) bool { return c.Reconciler == "" })
		if unattributed || q.lowered.Passed[receiver] || q.calls.referenced[q.Root.ID] || receiver == q.Root.ID && q.Root.Method || q.isPhase(receiver) {
			return Unreadable
		}
		return Unwired
	}
	event := map[Awaited]walk.Drops{Existence: walk.Creation, Disappearance: walk.Removal}[w.what]
	if event == 0 {
		event = walk.QuietUpdate
	}
	verdict := Unwatched
	for _, controller := range controllers {
		if controller.Unreadable || w.kind == "" && w.what != OutsideSystem || q.mapsBy(controller, w.reference) || q.isResynced() {
			verdict = min(verdict, Unreadable)
		}
		for _, watch := range controller.Watches {
			switch {
			case !library.Reflects(watch.Kind, w.kind):
			case (watch.Drops|controller.Filter)&event == 0:
				return Woken
			default:
				verdict = min(verdict, Dropped)
			}
		}
	}
	return verdict
}

// isPhase reports whether the root takes an object and its package has a constructor for it,
// as a step has that a reconciler elsewhere calls.
func (q *inquiry) isPhase(receiver string) bool {
	return q.Root.Params[len(q.Root.Params)-1].Class == library.Object && slices.ContainsFunc(q.lowered.Funcs, func(fn *ir.Func) bool {
		return len(fn.Results) > 0 && fn.Results[0].Named == receiver
	})
}

// isResynced reports whether the reconciler acts on the passing of time and yet never asks to be
// called again. It must then count on a short resync period, which is set out of view.
func (q *inquiry) isResynced() bool {
	return q.Root.Is(ir.ComparesTimes) && !slices.ContainsFunc(q.Events, func(e *walk.Event) bool { return e.Reach.Any(walk.RetryExit) })
}

// mapsBy reports whether a function that the wiring names looks at the field. It then finds
// the waiting objects from an event of some other kind, one that comes with what they await.
func (q *inquiry) mapsBy(controller *walk.Controller, field string) bool {
	if field == "" || field == "Name" || len(controller.Watches) < 2 {
		return false
	}
	for named := slices.Clone(controller.At.Func.Uses); len(named) > 0; named = named[1:] {
		fn := q.program[named[0]]
		if fn != q.Root && ir.Any(fn.Body, func(n ir.Node) bool { return n.Op == ir.Field && n.Text == field }) {
			return true
		}
		for _, id := range fn.Uses {
			if strings.HasPrefix(id, fn.ID+"$") {
				named = append(named, id)
			}
		}
	}
	return false
}
