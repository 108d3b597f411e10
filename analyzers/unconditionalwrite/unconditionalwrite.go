// Package unconditionalwrite reports a finalizer write that is sent even when nothing changed.
package unconditionalwrite

import (
	_ "embed" // for the rule's page
	"fmt"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "unconditionalwrite", Doc: doc, Fixes: true, GivesWayTo: []string{"finalizerguard", "finalizermismatch", "unsavedfinalizer"}, Check: check}

func check(pass *rule.Pass) {
	// mixed holds the calls through which some walk sends a write that saves more than finalizers.
	mixed := map[graph.Site]bool{}
	type candidate struct {
		write *graph.Event
		edit  graph.Carried
	}
	candidates := map[*graph.Graph][]candidate{}
	pass.EachWalk(func(w *rule.Walk) {
		for _, e := range w.Events {
			if e.Write == nil || e.Write.Verb == graph.Handover {
				continue
			}
			if w.SendsOnlyFinalizers(e) {
				if edit, found := idleEdit(w, e); found {
					candidates[w.Graph] = append(candidates[w.Graph], candidate{e, edit})
				}
				continue
			}
			for at := e.At; at.Valid(); at = at.Caller {
				mixed[at.Site()] = true
			}
			if edit, found := idleEdit(w, e); found && w.MayOnlySendFinalizers(e) {
				w.Sure(edit.At, &graph.Doubt{Reason: "code that is not followed has had the object, so the write may save other changes too", At: e.At})
			}
		}
	})
	pass.EachWalk(func(w *rule.Walk) {
		for _, c := range candidates[w.Graph] {
			_, send := graph.Meet(c.edit.At, c.write.At)
			if !w.Exempt(c.write, "on another path the write saves other changes", mixed[send.Site()]) &&
				w.Proven(c.edit.At, w.Needless(c.write, c.edit.Event)) {
				report(w, c.write, c.edit.Event)
			}
		}
	})
}

// idleEdit gives an edit that may have left the write nothing to send. Edits that are sent together are one defect, which stands at the last.
func idleEdit(w *rule.Walk, write *graph.Event) (graph.Carried, bool) {
	for _, edit := range slices.Backward(write.Write.Saves) {
		if w.Needless(write, edit.Event).Exist() {
			return edit, true
		}
	}
	return graph.Carried{}, false
}

func report(w *rule.Walk, e, edit *graph.Event) {
	at, send := graph.Meet(edit.At, e.At)
	about := []graph.Place{e.At}
	for _, saved := range e.Write.Saves {
		about = append(about, saved.At)
	}
	defect := w.Report(at, rule.Warning, about...)
	if defect == nil {
		return
	}
	w.BlameHelper(defect, at)
	w.Explain(defect, edit.At, "the edit is here")
	w.Explain(defect, send, "the write is sent here")
	state, harm := "already there", "a wasted request"
	if edit.Edit.Op == graph.Remove {
		state = "already gone"
	}
	if !w.IsReconcile() && !w.IsPeripheral() {
		state += " and its caller has not tested for that"
	}
	if e.Paths().Always(e.Write.Locked) {
		harm += " that conflicts after a stale read"
	}
	defect.Message = fmt.Sprintf("%s writes %s even when %s is %s, %s; write only if the edit reports a change",
		defect.Function, w.ObjectIn(defect.Node, e.Write.Kind), rule.TheFinalizer(edit.Edit.Name), state, harm)

	whyNot := "the edit and the write are in different functions"
	if at == edit.At && send == e.At {
		whyNot = w.WhyNotGuard(edit, e)
	}
	write, tested := w.Syntax(send), edit.Paths().Always(edit.Edit.Changes)
	defect.Offer(whyNot, "Write only when the finalizers change", func(editor *rewrite.Editor) bool { return editor.Guard(defect.Node, write, tested) })
}
