// Package unsavedfinalizer reports a finalizer edit that never reaches the server.
package unsavedfinalizer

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
var Rule = &rule.Rule{Name: "unsavedfinalizer", Doc: doc, Fixes: true, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

var reasons = map[graph.Loss]string{
	graph.BaseNotCopied:     "the patch's base is the object itself; take a DeepCopy before the edit",
	graph.BaseCopiedLate:    "the patch's base is copied after the edit; copy it before",
	graph.BaseEdited:        "it is made on the patch's base; edit the object that is patched",
	graph.StatusOnly:        "a status write ignores it and overwrites the object; send it with Update or a locked patch first",
	graph.StrategicOnCustom: "a custom resource refuses strategic merge patches; use a locked merge patch",
	graph.StrategicMerges:   "a strategic merge patch adds the entries that it lists and removes none; use a locked merge patch",
	graph.EmptyOmitted:      "client.Merge leaves out a list that has become empty; use Update or a locked MergeFrom",
	graph.DryRun:            "the write is a dry run; send it for real too",
	graph.VersionRequired:   "a custom resource refuses an Update with no resourceVersion; keep the one that was read",
	graph.ListAbsent:        "a JSON patch cannot append to a list that is not there; when it is empty, test for that and add the whole list",
}

const (
	noWrite = "no write of this copy follows; send it with Update or a locked patch"
	reread  = "a Get overwrites the object first; edit after the Get"
)

func ask(w *rule.Walk) {
	if w.IsPeripheral() {
		return
	}
	for _, events := range w.ByPlace(func(e *graph.Event) bool {
		return e.IsAddOrRemove() && (!w.IsSaved(e.At) || isOnlyLent(w, e)) && e.When(e.Edit.Changes).Exist()
	}) {
		e := events[0]
		if w.Exempt(e, "the same change is saved in another way", isSavedElsewhere(w, e)) ||
			w.Exempt(e, "it undoes an edit whose write has failed", rule.All(events, func(each *graph.Event) bool { return isUndo(w, each) })) {
			continue
		}
		lostAt := w.Find(func(other *graph.Event) bool { return loses(other, e.At) })
		if lostAt == nil && !isOursToSave(w, e) {
			continue
		}
		if rule.All(events, func(each *graph.Event) bool {
			return w.Sure(e.At, each.When(each.Edit.Changes).HiddenCode(each.Edit.Object()))
		}) {
			report(w, e, lostAt)
		}
	}
	for _, e := range w.Events {
		if e.Write != nil {
			askFruitless(w, e)
			askOverwritten(w, e)
		}
	}
}

// askFruitless reports a raw patch that the server refuses or ignores, where no edit stands for it.
func askFruitless(w *rule.Walk, e *graph.Event) {
	write := e.Write
	if write.Fruitless == graph.False || len(write.Loses) > 0 || write.Verb == graph.Handover || !w.Proven(e.Complete(), e.When(write.Fruitless)) {
		return
	}
	if defect := w.Report(e.Complete(), rule.Error); defect != nil {
		w.Explain(defect, e.At, "it is sent here")
		defect.Message = fmt.Sprintf("the patch of the finalizers of %s in %s %s: %s",
			rule.TheKind(write.Kind), defect.Function, outcomeOf(write.Loss), reasons[write.Loss])
	}
}

// askOverwritten reports an edit that is saved on some paths, where on others a status write comes first and undoes it.
func askOverwritten(w *rule.Walk, e *graph.Event) {
	if e.Write.Loss != graph.StatusOnly {
		return
	}
	for _, edit := range e.Write.Loses {
		for later := range e.When(edit.When, e.Write.Fails.Not()).Following(func(other *graph.Event) bool {
			return other.Write != nil && other.Write.Source == e.Write.Source && slices.ContainsFunc(other.Write.Saves, func(saved graph.Carried) bool { return saved.At == edit.At })
		}) {
			if emptied := later.And(w.AnyOf(later.Write.Saves).Not()); w.Proven(edit.At, emptied) {
				reportOverwritten(w, edit.Event, e, later.Event)
			}
		}
	}
}

func reportOverwritten(w *rule.Walk, edit, status, write *graph.Event) {
	at, _ := graph.Meet(edit.At, status.At)
	if defect := w.Report(at, rule.Error, write.At); defect != nil {
		w.Explain(defect, status.At, "this status write overwrites it")
		w.Explain(defect, write.At, "and this write then has nothing to save")
		defect.Message = fmt.Sprintf("the edit of %s on %s in %s is lost whenever the status is written first, as that overwrites the object; save the finalizers first",
			rule.TheFinalizer(edit.Edit.Name), w.ObjectIn(defect.Node, edit.Edit.Target.Kind()), defect.Function)
	}
}

// outcomeOf says what becomes of an edit that is lost for the reason.
func outcomeOf(loss graph.Loss) string {
	switch loss {
	case graph.EmptyOmitted:
		return "is not saved if it is the last one"
	case graph.ListAbsent:
		return "fails for an object with no finalizer yet"
	default:
		return "is never saved"
	}
}

// isUndo reports whether the edit is only reached after the failure of a write that was to save its opposite.
func isUndo(w *rule.Walk, edit *graph.Event) bool {
	failed := graph.False
	for _, e := range w.Events {
		if e.Write != nil && e.Before(edit) && slices.ContainsFunc(e.Write.Saves, func(saved graph.Carried) bool {
			return saved.Edit.Name == edit.Edit.Name && saved.Edit.Op != edit.Edit.Op && saved.Edit.Object() == edit.Edit.Object()
		}) {
			failed = w.Or(failed, w.And(e.Passed(), e.Write.Fails))
		}
	}
	return failed != graph.False && edit.When(edit.Edit.Changes).Always(failed)
}

// isOnlyLent reports whether the edit passes code out of view on its way to a patch that has the wrong base, and nothing else sends it.
func isOnlyLent(w *rule.Walk, edit *graph.Event) bool {
	return !w.IsSent(edit.At) && w.Has(func(e *graph.Event) bool {
		return e.Write != nil && e.Write.Loss <= graph.BaseEdited && loses(e, edit.At)
	})
}

// loses reports whether the event is a read or a write that discards an edit made at the place.
func loses(e *graph.Event, edit graph.Place) bool {
	var lost graph.Edits
	if e.Read != nil {
		lost = e.Read.Discards
	} else if e.Write != nil {
		lost = e.Write.Loses
	}
	return slices.ContainsFunc(lost, func(each graph.Carried) bool { return each.At == edit })
}

// isOursToSave reports whether nothing but this walk can save the edited copy.
func isOursToSave(w *rule.Walk, e *graph.Event) bool {
	target := e.Edit.Target
	switch {
	case w.Subject != nil && w.Subject.Param && target.Identity() == w.Subject && len(w.ControllersOf(w.Root)) > 0 && (target.Param || !target.Shared):
		return true
	case target.Fetched == nil:
		return !w.Exempt(e, "whoever gave the object may save it", true)
	case target.Shared:
		return w.Sure(e.At, &graph.Doubt{Reason: "the object goes where the walk cannot follow it, and may be saved there"})
	}
	return true
}

// isSavedElsewhere reports whether the walk makes the same change to the same object in another way.
// Code that mirrors a saved change in its own copy, or makes it again later, has lost nothing.
func isSavedElsewhere(w *rule.Walk, lost *graph.Event) bool {
	edit := lost.Edit
	return w.Has(func(e *graph.Event) bool {
		if e.Write != nil {
			return e.Write.Body.Effect != patchbody.None && !loses(e, lost.At)
		}
		return e.Edit != nil && e.Edit.Op == edit.Op && e.Edit.Name == edit.Name && e.Edit.Target.Kind() == edit.Target.Kind() && w.IsSaved(e.At) &&
			(e.Edit.Target != edit.Target || lost.Before(e) && lost.When(edit.Changes).Then(e).And(e.Edit.Changes).Exist())
	})
}

func report(w *rule.Walk, e, lostAt *graph.Event) {
	at, reason, outcome := e.At, noWrite, outcomeOf(0)
	if lostAt != nil {
		at, _ = graph.Meet(e.At, lostAt.At)
	}
	defect := w.Report(at, rule.Error)
	if defect == nil {
		return
	}
	w.Explain(defect, e.At, "the edit is here")
	switch {
	case lostAt == nil:
	case lostAt.Read != nil:
		reason = reread
		w.Explain(defect, lostAt.At, "this read overwrites it")
	default:
		if reason, outcome = reasons[lostAt.Write.Loss], outcomeOf(lostAt.Write.Loss); lostAt.Write.Loss == graph.BaseCopiedLate {
			w.Explain(defect, lostAt.Write.Base, "the base is copied here")
			offerCopyFirst(w, defect, e, lostAt)
		}
		w.Explain(defect, lostAt.At, "this write leaves it out")
	}
	defect.Message = fmt.Sprintf("the edit of %s on %s in %s %s: %s",
		rule.TheFinalizer(e.Edit.Name), w.ObjectIn(defect.Node, e.Edit.Target.Kind()), defect.Function, outcome, reason)
}

func offerCopyFirst(w *rule.Walk, defect *rule.Defect, edit, e *graph.Event) {
	alone := rule.All(e.Write.Loses, func(lost graph.Carried) bool { return lost.At == edit.At })
	if !alone || e.Write.Base.Frame != edit.At.Frame || e.Write.Style != graph.MergeDiff {
		return
	}
	base := w.Syntax(e.Write.Base)
	then, whyNot := w.Followup(edit, e, w.Needless(e, edit).Exist())
	defect.Offer(whyNot, "Copy the base before the edit", func(editor *rewrite.Editor) bool { return editor.CopyFirst(defect.Node, base, then) })
}
