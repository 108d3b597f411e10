package gaterequeue

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// event is what a gate waits for.
type event uint8

const (
	existence event = iota
	statusChange
	dataChange
	disappearance
	otherFinalizers
	ownFinalizer // the event of the reconciler's own finalizer write
	outsideSystem
)

type wait struct {
	what event
	kind string
	// reference is the field that names the awaited object, or "".
	reference string
	// own is true if it is the subject's own status.
	own bool
	// unsaid is true if nothing shows that the code expects it.
	unsaid bool
}

// liveWait says what a live object's reconcile waits for by a decision: something absent, zero, false or unequal.
func liveWait(w *rule.Walk, d graph.Decision) (wait, bool) {
	if read := d.Read; read != nil {
		if d.Holds || read.Verb != graph.Get || read.Object == w.Subject {
			return wait{}, false
		}
		// What a custom resource's spec refers to may yet come. A Node, an owner, a namesake
		// or what a built-in kind is bound to has gone.
		referred := read.Name.From&^(graph.FromConfig|graph.FromImmutable) == graph.FromSpec && read.Kind != library.NodeKind &&
			(read.Name.Object() == nil || !library.IsBuiltInKind(read.Name.Object().Kind()))
		return wait{what: existence, kind: read.Kind, reference: read.Name.Field}, referred
	}
	if t := d.Test; t.Form == graph.IsPresent {
		return wait{what: ownFinalizer, kind: t.Left.Object().Kind()}, !d.Holds && t.Left.Object() == w.Subject && addsFinalizer(d)
	}
	awaited, known := subjectOf(w, d.Test)
	return awaited, known && awaited.what != disappearance && awaited.what != otherFinalizers && isUnmet(d)
}

// addsFinalizer reports whether the paths add the name that the test finds absent, after the test or just before.
func addsFinalizer(d graph.Decision) bool {
	return d.Can(graph.OwnAdd) || d.Last(func(e *graph.Event) bool {
		return e.Edit != nil && e.Edit.Op == graph.Add && e.Edit.Name == d.Test.Right
	}) != nil
}

// deletionWait says what a deleting object's reconcile waits for by a decision. That may also be for something to go.
func deletionWait(w *rule.Walk, d graph.Decision) (wait, bool) {
	if read := d.Read; read != nil {
		return wait{what: disappearance, kind: read.Kind}, d.Holds && read.Object != w.Subject
	}
	if t := d.Test; t.Form == graph.IsPresent {
		return wait{what: otherFinalizers, kind: t.Left.Object().Kind()}, d.Holds && t.Left.Object() == w.Subject
	}
	switch awaited, known := subjectOf(w, d.Test); awaited.what {
	case statusChange: // no status of another object means "done" while the finalizer stays on
		return awaited, known && (isUnmet(d) || !awaited.own)
	case disappearance:
		return awaited, known && !isUnmet(d)
	case existence, dataChange:
		return awaited, false
	default:
		return awaited, known
	}
}

func isUnmet(d graph.Decision) bool {
	switch t := d.Test; t.Form {
	case graph.IsZero:
		return d.Holds
	case graph.IsLess:
		return d.Holds && t.Left.Stored && t.Left.From.Has(graph.FromStatus|graph.FromItems) && t.Left.Class == library.Number && !t.Right.From.Has(graph.FromStatus)
	default:
		return !d.Holds
	}
}

// subjectOf says whose state a test looks at.
func subjectOf(w *rule.Walk, t *graph.Test) (wait, bool) {
	if t.Form == graph.IsEqual && (t.Left.From == graph.FromConfig || t.Right.From == graph.FromConfig) {
		return wait{}, false // it asks whether the object is this process's to handle
	}
	var found []wait
	for _, v := range []*graph.Operand{t.Left, t.Right} {
		if v == nil {
			continue
		}
		if v.From.Has(graph.FromError | graph.FromChange | graph.FromPause | graph.FromDeletion) {
			return wait{}, false
		}
		if awaited, ok := waitOn(w, t, v); ok {
			found = append(found, awaited)
		}
	}
	if len(found) == 0 {
		return wait{}, false
	}
	// A change on either side of a comparison may settle it.
	return slices.MinFunc(found, func(a, b wait) int {
		first, _ := wake(w, a)
		second, _ := wake(w, b)
		return int(first) - int(second)
	}), true
}

func waitOn(w *rule.Walk, t *graph.Test, v *graph.Operand) (wait, bool) {
	object := v.Object()
	if object == nil {
		isAnswer := t.Form == graph.IsTrue || t.Form == graph.IsEqual && t.Right.IsConst() ||
			t.Form == graph.IsZero && (v.Class == library.Struct || v.Class == library.String)
		return wait{what: outsideSystem}, v.From == graph.FromOutside && isAnswer
	}
	switch own, fetched := object == w.Subject, v.Origin.Fetched; {
	case v.From.Has(graph.FromStatus) && own:
		return wait{what: statusChange, kind: object.Kind(), own: true}, true
	case v.From.Has(graph.FromStatus) && fetched != nil:
		return wait{what: statusChange, kind: fetched.Read.Kind}, true
	case v.From == graph.FromData:
		return wait{what: dataChange, kind: object.Kind()}, t.Form <= graph.IsZero && !own && fetched != nil
	case v.From == graph.FromFinalizers:
		return wait{what: otherFinalizers, kind: object.Kind()}, own && t.Right != nil && t.Left.IsConst() != t.Right.IsConst()
	case v.From == graph.FromItems && t.Form == graph.IsLess:
		return wait{what: existence, kind: object.Kind()}, true
	case v.From == graph.FromItems && t.Form == graph.IsZero:
		return wait{what: disappearance, kind: object.Kind()}, true
	}
	return wait{}, false
}
