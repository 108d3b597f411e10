package rule

import (
	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
)

// SendsOnlyFinalizers reports whether the write is one that the code sends as it stands, and that on no path saves anything else.
func (w *Walk) SendsOnlyFinalizers(e *graph.Event) bool {
	write := e.Write
	if !isPlainWrite(e) || isKept(write) {
		return false
	}
	// A kind whose status is written by itself has a subresource, and so other writes do not save that.
	return !e.When(write.Mixed).Exist() && (!e.When(write.MixedStatus).Exist() || w.Has(func(other *graph.Event) bool {
		return other.Write != nil && other.Write.Status && other.Write.Kind == write.Kind
	}))
}

// MayOnlySendFinalizers reports whether the write is not seen to save anything else, but code that was not followed has had the object.
func (w *Walk) MayOnlySendFinalizers(e *graph.Event) bool {
	return isPlainWrite(e) && (isKept(e.Write) || e.When(e.Write.Mixed).Exist()) && !e.When(e.Write.Altered).Exist()
}

func isPlainWrite(e *graph.Event) bool {
	write := e.Write
	return !write.Status && !e.Deferred && write.Verb != graph.Create &&
		(write.Style == graph.WholeObject || write.Style == graph.MergeDiff || write.Style == graph.StrategicDiff)
}

func isKept(write *graph.Write) bool { return write.Source != nil && write.Source.Kept }

// Needless gives the paths on which a write has nothing to send because the edit, or a test that guards it, found nothing to do.
func (w *Walk) Needless(e, edit *graph.Event) graph.Paths {
	if !edit.IsAddOrRemove() {
		return e.When(graph.False)
	}
	done := w.And(edit.Passed(), edit.Edit.Changes.Not(), w.Xor(edit.Edit.Was, bdd.Const(edit.Edit.Op == graph.Remove)))
	for _, finalizer := range edit.Edit.Object().Finalizers {
		settled := finalizer.Present
		if edit.Edit.Op == graph.Remove {
			settled = settled.Not()
		}
		if finalizer.Name == edit.Edit.Name && edit.Paths().Always(settled.Not()) {
			done = w.Or(done, settled)
		}
	}
	for _, test := range w.Events {
		if t := test.Test; t != nil && t.Form == graph.IsPresent && t.Right == edit.Edit.Name && t.Left.Object() == edit.Edit.Object() {
			done = w.Or(done, w.And(test.Passed(), test.Side(edit.Edit.Op == graph.Add).Given))
		}
	}
	return e.When(done, w.AnyOf(e.Write.Saves).Not(), w.AnyOf(e.Write.Loses).Not())
}
