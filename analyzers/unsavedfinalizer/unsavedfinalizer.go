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
		if w.Exempt(e, "the same change is saved in another way", isSavedElsewhere(w, e)) {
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
	case target == w.Subject && len(w.ControllersOf(w.Root)) > 0 && target.Param:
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
			return e.Write.Body.Effect != patchbody.None
		}
		return e.Edit != nil && e.Edit.Op == edit.Op && e.Edit.Name == edit.Name && e.Edit.Target.Kind() == edit.Target.Kind() && w.IsSaved(e.At) &&
			(e.Edit.Target != edit.Target || lost.Before(e) && lost.When(edit.Changes).Then(e).And(e.Edit.Changes).Exist())
	})
}

func report(w *rule.Walk, e, lostAt *graph.Event) {
	at, reason := e.At, noWrite
	if lostAt != nil {
		at, _ = graph.Meet(e.At, lostAt.At)
	}
	defect := w.Report(at, false)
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
		if reason = reasons[lostAt.Write.Loss]; lostAt.Write.Loss == graph.BaseCopiedLate {
			w.Explain(defect, lostAt.Write.Base, "the base is copied here")
			offerCopyFirst(w, defect, e, lostAt)
		}
		w.Explain(defect, lostAt.At, "this write leaves it out")
	}
	defect.Message = fmt.Sprintf("the edit of %s on %s in %s is never saved: %s",
		rule.TheFinalizer(e.Edit.Name), w.ObjectIn(defect.Node, e.Edit.Target.Kind()), defect.Function, reason)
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
