// Package cachededit reports a finalizer edit on an informer's own object.
package cachededit

import (
	_ "embed" // for the rule's page
	"fmt"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "cachededit", Doc: doc, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

func ask(w *rule.Walk) {
	for _, e := range w.Events {
		if e.Edit == nil || !e.Edit.Target.Cached || e.Edit.Op == graph.Change || !w.IsSaved(e.At) {
			continue
		}
		read, changes := e.Edit.Target.Fetched, e.When(e.Edit.Changes)
		if read == nil { // the root was given it
			if w.Proven(e.At, changes) {
				report(w, e, e.At.Chain()[0], nil)
			}
		} else if changes.Exist() && w.Sure(e.At, changes.DoubtSince(read)) {
			at, _ := graph.Meet(e.At, read.At)
			report(w, e, at, read)
		}
	}
}

func report(w *rule.Walk, e *graph.Event, at graph.Place, read *graph.Event) {
	defect := w.Report(at, rule.Warning)
	if defect == nil {
		return
	}
	if read != nil {
		w.Explain(defect, read.At, "it comes from the cache here")
	}
	w.Explain(defect, e.At, "the edit is here")
	defect.Message = fmt.Sprintf("%s edits the finalizers of %s in the informer's cache, so after a failed write the retry sees an edit that was never saved; edit a DeepCopy",
		defect.Function, w.ObjectIn(defect.Node, e.Edit.Target.Kind()))
}
