package deletionfallthrough

import (
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// askAddsToOthers reports an add to an object other than the subject, which the reconciler has read and whose deletion it has not tested.
func askAddsToOthers(w *rule.Walk) {
	if w.IsReconcile() && w.Subject == nil {
		return
	}
	for _, e := range w.Events {
		// What may be created by the same call is most likely new.
		if e.Write == nil || e.Write.Verb == graph.Handover || e.Write.Style == graph.MutateUpdate || e.Write.Style == graph.MutatePatch {
			continue
		}
		for _, add := range e.Write.Saves {
			object := add.Edit.Object()
			if add.Edit.Op != graph.Add || !isOther(w, object) || w.IsCreated(add.At) || isTestedBefore(w, object, e) {
				continue
			}
			if sent := e.When(add.When, add.Edit.Was.Not()); sent.Exist() && sent.DoubtSince(object.Fetched) == nil {
				reportAddToOther(w, add.Event, object)
			}
		}
	}
}

// isOther reports whether the object was read, and is surely not the subject under another name.
func isOther(w *rule.Walk, object *graph.Object) bool {
	if object == w.Subject || object.Fetched == nil {
		return false
	}
	name := object.Fetched.Read.Name
	if !w.IsReconcile() { // its caller may know of one object, but not of all in a list
		return object.Item
	}
	return object.Kind() != w.Subject.Kind() || name == nil || name.From.Has(graph.FromSpec)
}

// isTestedBefore reports whether the deletion of the object, or of one that may be a copy of it, is tested before the write.
func isTestedBefore(w *rule.Walk, object *graph.Object, write *graph.Event) bool {
	return w.Has(func(e *graph.Event) bool {
		t := e.Test
		return t != nil && t.Form == graph.IsDeleting && e.Before(write) && t.Left.Object() != w.Subject && t.Left.Object().Kind() == object.Kind()
	})
}

func reportAddToOther(w *rule.Walk, add *graph.Event, object *graph.Object) {
	at, _ := graph.Meet(add.At, object.Fetched.At)
	if defect := w.Report(at, rule.Warning); defect != nil {
		defect.Message, defect.Cause = fmt.Sprintf(lateAdd, defect.Function, rule.TheKind(object.Kind())), add.At.Site().Key()
		w.Explain(defect, add.At, "the add is here")
		w.Explain(defect, object.Fetched.At, "it is read here")
	}
}
