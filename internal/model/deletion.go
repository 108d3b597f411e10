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
			found = true
			test := q.deletionTestNear(add)
			at, _ := meet(add.At, test.At)
			q.reportFallthrough(at, FinalizerAdd, func(site *Site) {
				q.explain(site, add.At, "the add is here")
				q.explain(site, test.At, "deletion is tested here")
			})
		}
	}
	return found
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

// askLiveWrites reports a write that the live path makes and that a deleting
// object reaches too, once its last chance to turn off has passed.
func (q *inquiry) askLiveWrites() {
	isWork := func(e *walk.Event) bool { return e.Write != nil && q.Does(e).Any(walk.Work) }
	hasBranch := slices.ContainsFunc(q.Events, func(e *walk.Event) bool { return q.Does(e).Any(walk.OwnRemoval) })
	for _, events := range q.byPlace(isWork) {
		var deleting *walk.Event
		live, excused := false, !hasBranch
		for _, e := range events {
			switch e.Deleting(q.Subject) {
			case walk.No:
				live = true
			case walk.Yes:
				deleting = e
				excused = excused || !certain(e) || e.Reach.Any(walk.OwnRemoval|walk.DeletionTest)
			default:
			}
			excused = excused || slices.ContainsFunc(e.Write.Saves, func(edit *walk.Event) bool { return edit.Edit.Op != walk.Add })
		}
		if live && deleting != nil && !excused {
			test := q.deletionTestNear(deleting)
			at, work := meet(test.At, deleting.At)
			q.reportFallthrough(at, LiveWrite, func(site *Site) {
				q.explain(site, test.At, "deletion is tested here")
				q.explain(site, work, "normal work goes on here")
				q.explain(site, deleting.At, "and writes here")
			})
			return
		}
	}
}
