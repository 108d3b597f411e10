package model

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Reached is the normal work that a deleting object reaches.
type Reached uint8

// The kinds of work.
const (
	FinalizerAdd Reached = iota
	LiveWrite
	UntestedCreate // by a reconciler that never tests for deletion
)

// Fallthrough is normal work that an object with a deletion timestamp can reach.
type Fallthrough struct {
	Site
	Object  string
	Reached Reached
}

func (q *inquiry) askFallthroughs() {
	switch {
	case q.Subject == nil || q.Root.Role == library.Peripheral:
	case !q.TestsDeletion:
		q.askUntestedCreate()
	case !q.askLateAdds():
		q.askLiveWrites()
	}
}

func (q *inquiry) reportFallthrough(at *walk.Place, reached Reached, explain func(*Site)) {
	if site, ok := q.site("fallthrough", at, reached == UntestedCreate); ok {
		explain(&site)
		q.result.Fallthroughs = append(q.result.Fallthroughs, Fallthrough{site, describeKind(q.Subject.Kind()), reached})
	}
}

func (q *inquiry) askUntestedCreate() {
	i := slices.IndexFunc(q.Events, func(e *walk.Event) bool { return q.Does(e).Any(walk.Creates) })
	if i >= 0 && q.isReconcile() && !slices.ContainsFunc(q.Events, func(e *walk.Event) bool { return e.Unsure || e.Kind == walk.Unseen }) {
		q.reportFallthrough(chain(q.Events[i].At)[0], UntestedCreate, func(site *Site) { q.explain(site, q.Events[i].At, "the create is here") })
	}
}

// askLateAdds reports the adds that are sent for a deleting object, and whether there are any.
func (q *inquiry) askLateAdds() (found bool) {
	for _, e := range q.Events {
		if e.Write == nil || e.Deleting(q.Subject) == walk.No {
			continue
		}
		for i, add := range e.Write.Saves {
			undone := slices.ContainsFunc(e.Write.Saves[i+1:], func(later *walk.Event) bool { return later.Edit.Op != walk.Add })
			if add.Edit.Op != walk.Add || add.Edit.Object != q.Subject || undone || !certain(add) {
				continue
			}
			test := q.deletionTestNear(add)
			at, towardsTest := meet(add.At, test.At)
			if add.Deleting(q.Subject) == walk.Yes && (q.isPartOfCleanup(add) || answersInData(test.At, towardsTest)) {
				continue
			}
			found = true
			q.reportFallthrough(at, FinalizerAdd, func(site *Site) {
				q.explain(site, add.At, "the add is here")
				q.explain(site, test.At, "deletion is tested here")
			})
		}
	}
	return found
}

// isPartOfCleanup reports whether the deletion branch itself makes the call that leads to e, and then removes the finalizer.
func (q *inquiry) isPartOfCleanup(e *walk.Event) bool {
	return e.Reach.Any(walk.OwnRemoval) && !slices.ContainsFunc(q.Events, func(other *walk.Event) bool {
		return other.At == e.At && other.Deleting(q.Subject) != walk.Yes
	})
}

// answersInData reports whether a test lies in a helper, below call, that builds a value.
// That value may well tell the caller of the deletion in a way that the walk cannot read.
func answersInData(test, call *walk.Place) bool {
	places := chain(test)
	return slices.ContainsFunc(places[slices.Index(places, call)+1:], func(p *walk.Place) bool { return p.Func.Returns(library.Struct) >= 0 })
}

// deletionTestNear gives the last deletion test that the walk made before e, or else the first.
func (q *inquiry) deletionTestNear(e *walk.Event) *walk.Event {
	var test *walk.Event
	before := true
	for _, other := range q.Events {
		before = before && other != e
		if t := other.Test; t != nil && t.Form == walk.IsDeleting && t.Left == q.Subject && (before || test == nil) {
			test = other
		}
	}
	return test
}

// askLiveWrites reports work that the live path does and that a deleting
// object reaches too, once its last chance to turn off has passed.
func (q *inquiry) askLiveWrites() {
	meant := q.doneWhileHeld()
	for _, events := range q.byPlace(func(e *walk.Event) bool { return q.Does(e).Any(walk.Builds) }) {
		var deleting *walk.Event
		live, excused := false, meant[events[0].At]
		for _, e := range events {
			switch e.Deleting(q.Subject) {
			case walk.No:
				live = true
			case walk.Yes:
				deleting = e
				excused = excused || !certain(e) || e.Reach.Any(walk.OwnRemoval|walk.DeletionTest)
			default:
			}
			excused = excused || e.Write != nil && slices.ContainsFunc(e.Write.Saves, func(edit *walk.Event) bool { return edit.Edit.Op != walk.Add })
		}
		// One call to another system may only refresh the status; normal work goes on from it.
		if live && deleting != nil && !excused && (deleting.Write != nil || q.first(deleting, walk.Builds) != nil) {
			test := q.deletionTestNear(deleting)
			at, work := meet(test.At, deleting.At)
			if answersInData(test.At, at) {
				continue
			}
			q.reportFallthrough(at, LiveWrite, func(site *Site) {
				q.explain(site, test.At, "deletion is tested here")
				q.explain(site, work, "normal work goes on here")
				q.explain(site, deleting.At, "and gets here")
			})
			return
		}
	}
}

// doneWhileHeld gives the places that a deleting object reaches while our finalizer may still
// hold it. A reconciler that works on until it lets go, to drain or to tear down in steps, means to.
// One that has no finalizer lets go once it has done some cleanup that a live object never gets.
func (q *inquiry) doneWhileHeld() map[*walk.Place]bool {
	removes, live, works := false, map[*walk.Place]bool{}, map[*walk.Place]bool{}
	for _, e := range q.Events {
		removes = removes || q.Does(e).Any(walk.AnyOwnRemoval)
		works[e.At] = works[e.At] || q.Does(e).Any(walk.Work)
		live[e.At] = live[e.At] || e.Deleting(q.Subject) != walk.Yes
	}
	held, places := map[*walk.Event]bool{q.Events[0]: true}, map[*walk.Place]bool{}
	for _, e := range q.Events {
		if !held[e] && e.Deleting(q.Subject) != walk.Maybe || q.Does(e).Any(walk.AnyOwnRemoval) ||
			len(e.Tested(q.Subject, walk.No)) > 0 || !removes && works[e.At] && !live[e.At] {
			continue
		}
		places[e.At] = places[e.At] || e.Deleting(q.Subject) == walk.Yes
		for _, next := range e.Next {
			held[next] = true
		}
	}
	return places
}
