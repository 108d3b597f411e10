package model

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Awaited is what a gate waits for.
type Awaited uint8

// What can be awaited.
const (
	Existence Awaited = iota
	StatusChange
	DataChange
	Disappearance
	OtherFinalizers
	OwnFinalizer // the event of the reconciler's own finalizer write
	OutsideSystem
)

// Gate is an empty Result that is returned while something is awaited.
type Gate struct {
	Site
	Awaited Awaited
	// Kind is that of the awaited object, without its package; it is "" if not known.
	Kind string
	Wake Wake
	// Deleting is true if the finalizer stays meanwhile.
	Deleting bool
}

type wait struct {
	what Awaited
	kind string
	// reference is the field that names the awaited object, or "".
	reference string
}

func (q *inquiry) askGates() {
	if !q.isReconcile() {
		return
	}
	for _, e := range q.Events {
		if e.Twin == nil || e.Blurred || e.Gone || e.At.Deferred || !e.Reach.Any(walk.IdleExit) || q.claimed[e.At] {
			continue
		}
		if q.Subject != nil && e.Deleting(q.Subject) == walk.Yes {
			q.askDeletionGate(e)
		} else {
			q.askLiveGate(e)
		}
	}
}

func (q *inquiry) askLiveGate(e *walk.Event) {
	if e.Reach.Any(walk.Work | walk.Hidden | walk.OwnRemoval) {
		return
	}
	w, waits := q.liveWait(e)
	if !waits {
		return
	}
	exit := q.quietReturn(e, q.returnsResult)
	if exit == nil || !exit.Return.Idle() || exit.Reach.Any(walk.OwnWrite) {
		return
	}
	if e.Read != nil && (idlesAt(e.Read.Failed, exit.At) || e.Twin.Reach.Any(walk.Work) && !e.Twin.Reach.Any(walk.Builds)) {
		return // any error ends here, or the object was wanted only to clean up
	}
	if e.Test != nil && slices.ContainsFunc(returnsOf(e, e.At), func(r *walk.Event) bool {
		return r.At != exit.At && r.At.Func.Returns(library.Result) < 0 && r.Return.Fails == walk.Yes && !r.Return.Custom
	}) {
		return // a helper calls it a fault, and the reconcile gives up on any fault
	}
	writes := walk.OwnWrite | walk.StatusWrite
	switch skipsWork := e.Twin.Reach.Any(walk.Work | walk.RetryExit); {
	case !exit.Return.Early && idlesAt(e.Twin, exit.At):
		// The normal end.
	case w.what == StatusChange && e.Reach.Any(walk.StatusWrite) && q.first(e, walk.StatusWrite).Write.Object != q.Subject:
		// It sets the status that it found wanting.
	case e.Reach.Any(walk.OwnWrite) && (q.first(e, walk.OwnWrite).Write.Mixed || !e.Reach.Any(walk.OwnAdd)):
		// Its own write of the spec or the labels wakes it.
	case skipsWork || w.what == OwnFinalizer && e.Twin.Reach.Any(writes) || exit.Return.Early && !e.Reach.Any(writes):
		q.reportGate(e, exit, w, false)
	}
}

// idlesAt reports whether a path from e makes the return at p, and asks for nothing by it.
func idlesAt(e *walk.Event, p *walk.Place) (found bool) {
	e.Search(func(next *walk.Event) bool {
		found = found || next.At == p && next.Return != nil && next.Return.Idle()
		return !found
	})
	return found
}

// liveWait says what the side of a decision waits for: something absent, zero, false or unequal.
func (q *inquiry) liveWait(e *walk.Event) (wait, bool) {
	if read := e.Read; read != nil {
		// What a custom resource's spec refers to may yet come. A Node, an owner, a namesake
		// or what a built-in kind is bound to has gone.
		referred := read.Verb == walk.Get && read.Name.From()&^(walk.FromConfig|walk.FromImmutable) == walk.FromSpec && read.Kind != library.NodeKind &&
			(read.Name.Object() == nil || !library.IsBuiltInKind(read.Name.Object().Kind()))
		return wait{what: Existence, kind: read.Kind, reference: read.Name.Field()}, read.Missing && read.Object != q.Subject && referred
	}
	t := e.Test
	if t.Form == walk.IsPresent {
		return wait{what: OwnFinalizer, kind: t.Left.Kind()}, !t.Holds && t.Left == q.Subject && e.Reach.Any(walk.OwnAdd)
	}
	w, known := q.subjectOf(t)
	return w, known && w.what != Disappearance && w.what != OtherFinalizers && isUnmet(t)
}

func isUnmet(t *walk.Test) bool {
	switch t.Form {
	case walk.IsZero:
		return t.Holds
	case walk.IsLess:
		return t.Holds && t.Left.Stored() && t.Left.From().Has(walk.FromStatus|walk.FromItems) && t.Left.Class() == library.Number && !t.Right.From().Has(walk.FromStatus)
	default:
		return !t.Holds
	}
}

// subjectOf says whose state a test looks at.
func (q *inquiry) subjectOf(t *walk.Test) (wait, bool) {
	operands := []*walk.Value{t.Left}
	if t.Right != nil {
		operands = append(operands, t.Right)
	}
	var found []wait
	for _, v := range operands {
		switch from := v.From(); {
		case from.Has(walk.FromError | walk.FromChange | walk.FromPause | walk.FromDeletion):
			return wait{}, false
		case from.Has(walk.FromStatus) && v.Object() != nil && v.Object() == q.Subject:
			found = append(found, wait{what: StatusChange, kind: q.Subject.Kind()})
		case from.Has(walk.FromStatus) && v.Object() != nil && v.Object().Fetched() != nil:
			found = append(found, wait{what: StatusChange, kind: v.Object().Fetched().Read.Kind})
		case from == walk.FromData && t.Form <= walk.IsZero && v.Object() != q.Subject && v.Object().Fetched() != nil:
			found = append(found, wait{what: DataChange, kind: v.Object().Kind()})
		case from == walk.FromFinalizers && v.Object() == q.Subject && t.Right != nil && isConstant(t.Left) != isConstant(t.Right):
			found = append(found, wait{what: OtherFinalizers, kind: q.Subject.Kind()})
		case from == walk.FromItems && t.Form == walk.IsLess:
			found = append(found, wait{what: Existence, kind: v.Object().Kind()})
		case from == walk.FromItems && t.Form == walk.IsZero:
			found = append(found, wait{what: Disappearance, kind: v.Object().Kind()})
		case from == walk.FromOutside && (t.Form == walk.IsTrue || t.Form == walk.IsEqual && isConstant(t.Right) ||
			t.Form == walk.IsZero && (v.Class() == library.Struct || v.Class() == library.String)):
			found = append(found, wait{what: OutsideSystem})
		}
	}
	if len(found) == 0 {
		return wait{}, false
	}
	// A change on either side of a comparison may settle it.
	return slices.MinFunc(found, func(a, b wait) int { return int(q.wake(a)) - int(q.wake(b)) }), true
}

func (q *inquiry) askDeletionGate(e *walk.Event) {
	if !blocksRemoval(e) {
		return
	}
	var (
		w     wait
		waits bool
	)
	switch {
	case e.Read != nil:
		w, waits = wait{what: Disappearance, kind: e.Read.Kind}, !e.Read.Missing && e.Read.Object != q.Subject
	case e.Test.Form == walk.IsPresent:
		w, waits = wait{what: OtherFinalizers, kind: e.Test.Left.Kind()}, e.Test.Holds && e.Test.Left == q.Subject
	default:
		w, waits = q.subjectOf(e.Test)
		switch w.what {
		case StatusChange, Disappearance:
			waits = waits && isUnmet(e.Test) == (w.what == StatusChange)
		case Existence, DataChange:
			waits = false
		default:
		}
	}
	if !waits {
		return
	}
	exit := q.quietReturn(e, func(r *walk.Event) bool {
		return q.returnsResult(r) || leavesHelper(e, r)
	})
	if exit != nil && exit.Return.Delay == walk.No && exit.Return.Requeue == walk.No && !exit.Return.Terminal {
		q.reportGate(e, exit, w, true)
	}
}

func (q *inquiry) reportGate(e, exit *walk.Event, w wait, deleting bool) {
	wake := q.wake(w)
	if q.claimed[exit.At] || w.what == OwnFinalizer && wake != Dropped {
		return
	}
	site, ok := q.site("gate", exitPlace(e, exit), wake <= Unreadable)
	if !ok {
		return
	}
	q.explain(&site, e.At, "what it waits for is decided here")
	q.explain(&site, exit.At, "the empty Result is returned here")
	for _, controller := range q.controllersOf(q.Root) {
		q.explain(&site, controller.At, "the controller is wired here")
	}
	q.result.Gates = append(q.result.Gates, Gate{site, w.what, library.KindName(w.kind), wake, deleting})
}
