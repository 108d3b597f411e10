// Package unlockedpatch reports a changed finalizer list that is sent with no precondition.
package unlockedpatch

import (
	_ "embed" // for the rule's page
	"fmt"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "unlockedpatch", Doc: doc, Fixes: true, GivesWayTo: []string{"finalizerwipe"}, After: []string{"unconditionalwrite"}, Check: check}

func check(pass *rule.Pass) {
	pass.EachWalk(func(w *rule.Walk) {
		for _, e := range w.Events {
			if e.Write == nil {
				continue
			}
			if defect := ask(w, e); defect != nil {
				offerLock(w, defect, e)
			}
		}
	})
}

// ask gives the new defect of a write, or nil.
func ask(w *rule.Walk, e *graph.Event) *rule.Defect {
	write := e.Write
	unlocked := e.When(write.Locked.Not())
	if write.Verb == graph.Handover || write.Style == graph.Unreadable || write.Body.Effect == patchbody.Unclear {
		listUnreadable(w, e)
	}
	switch write.Style {
	case graph.RawBody:
		if effect := write.Body.Effect; !write.Body.Bare && (effect == patchbody.Resends || effect == patchbody.ByIndex) && unlocked.Exist() {
			return report(w, e, e.Complete(), e.Complete(), rule.Error)
		}
	case graph.WholeObject, graph.MergeDiff, graph.MutatePatch, graph.PatchHelper, graph.StrategicDiff:
		for _, edit := range write.Saves {
			sent := unlocked.And(edit.When)
			if write.Style == graph.StrategicDiff { // it sends the whole list only when that becomes empty
				sent = sent.And(edit.Edit.Object().Deleting.Not())
			}
			if (write.Style != graph.StrategicDiff || edit.Edit.Op == graph.Remove) && sent.Exist() && w.Sure(edit.At, sent.DoubtSince(edit.Event)) {
				towardsEdit, at := graph.Meet(edit.At, e.At)
				return report(w, e, at, towardsEdit, rule.Strict.If(write.Style == graph.PatchHelper || write.Style == graph.StrategicDiff))
			}
		}
		if write.Style == graph.MergeDiff && !write.Status && write.Editor != nil && unlocked.Exist() {
			w.Sure(e.At, write.Editor)
		}
	default:
	}
	return nil
}

// listUnreadable lists the sites whose write cannot be read, or is not seen at all.
func listUnreadable(w *rule.Walk, e *graph.Event) {
	doubt := &graph.Doubt{Reason: "the patch that is sent cannot be read", At: e.At}
	if e.Write.Verb == graph.Handover {
		doubt = e.Write.Editor
	}
	if e.Write.Body.Effect == patchbody.Unclear && !e.Write.Body.Versioned && !e.Write.Body.Tested {
		w.Sure(e.Complete(), doubt)
	}
	for _, edit := range e.Write.Saves {
		isSent := func(other *graph.Event) bool {
			return other.Write != nil && other.Write.Style != graph.Unreadable && slices.ContainsFunc(other.Write.Saves, func(saved graph.Carried) bool { return saved.At == edit.At })
		}
		if !e.Write.Status && !w.Has(isSent) {
			w.Sure(edit.At, doubt)
		}
	}
}

// report records the defect at a place. Naming is where the object is named, as the call that sends may name the base first.
func report(w *rule.Walk, e *graph.Event, at, naming graph.Place, severity rule.Severity) *rule.Defect {
	var edits []graph.Place
	for _, edit := range e.Write.Saves {
		edits = append(edits, edit.At)
	}
	harm := "drops another controller's finalizer"
	if isOfDeleting(w, e) && e.Write.Body.Effect != patchbody.ByIndex {
		// Nobody can add to the list then, and the server refuses a write that brings an entry back.
		severity, harm = max(severity, rule.Warning), "lists one that another controller has removed, and the write is refused"
	}
	// An add comes just when other controllers make theirs. A removal meets one only by chance.
	if len(e.Write.Saves) > 0 && len(e.Write.Saves.Where(func(edit *graph.Event) bool { return edit.Edit.Op != graph.Remove })) == 0 && e.Write.Body.Effect != patchbody.ByIndex {
		severity = max(severity, rule.Warning)
	}
	defect := w.Report(at, severity, edits...)
	if defect == nil {
		return nil
	}
	w.BlameHelper(defect, at)
	for _, edit := range edits {
		w.Explain(defect, edit, "the finalizers change here")
	}
	w.Explain(defect, e.Write.Made, "the patch is made here")
	w.Explain(defect, e.At, "it is sent here")
	what, remedy := describe(e.Write)
	verb := "patches"
	if e.Write.Verb == graph.Update {
		verb = "updates"
	}
	defect.Message = fmt.Sprintf("%s %s the finalizers of %s %s, so a stale read %s; %s",
		defect.Function, verb, w.ObjectIn(w.Syntax(w.Local(naming)), e.Write.Kind), what, harm, remedy)
	return defect
}

// isOfDeleting reports whether the write is only ever of an object that is being deleted.
func isOfDeleting(w *rule.Walk, e *graph.Event) bool {
	object := e.Write.Object
	if object == nil && w.Subject != nil && e.Does(graph.OwnWrite) != graph.False {
		object = w.Subject
	}
	sent := e.When(e.Write.Locked.Not())
	if len(e.Write.Saves) > 0 {
		sent = sent.And(w.AnyOf(e.Write.Saves))
	}
	return object != nil && sent.Always(object.Identity().Deleting)
}

func describe(write *graph.Write) (what, remedy string) {
	switch {
	case write.Body.Effect == patchbody.ByIndex:
		return "by index with no test operation", "test the entry first in the same patch"
	case write.Style == graph.RawBody || write.Style == graph.MergeDiff && write.Typed:
		return "as a whole list with no resourceVersion", "put the resourceVersion in the patch, or in a JSON patch test the list first"
	case write.Style == graph.WholeObject:
		return "with the resourceVersion blanked", "keep the resourceVersion that was read"
	case write.Style == graph.MutatePatch:
		return "by CreateOrPatch, which takes no lock", "use CreateOrUpdate"
	case write.Style == graph.PatchHelper:
		return "by a patch helper that takes no lock", "send them in a locked patch of their own"
	case write.Style == graph.StrategicDiff:
		return "strategically with no lock, which sends null for the last one", "pass MergeFromWithOptimisticLock"
	}
	return "with no optimistic lock", "use MergeFromWithOptions with MergeFromWithOptimisticLock"
}

// offerLock gives the defect its fix. A write that is sent for nothing needs its guard too, as a lock would make it conflict.
func offerLock(w *rule.Walk, defect *rule.Defect, e *graph.Event) {
	made := w.Syntax(e.Write.Made)
	defect.Offer(w.WhyNotLock(e), "Add the optimistic lock", func(editor *rewrite.Editor) bool { return editor.Lock(made) })
	if defect.Fix != nil {
		defect.Fix.Needs = w.DefectsAbout("unconditionalwrite", e.At)
	}
}
