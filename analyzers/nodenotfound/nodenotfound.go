// Package nodenotfound reports a Node whose being gone is treated as a failure.
package nodenotfound

import (
	_ "embed" // for the rule's page
	"fmt"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "nodenotfound", Doc: doc, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

func ask(w *rule.Walk) {
	if w.IsPeripheral() {
		return
	}
	// Those that block a removal go first, so that a read that is reached in both ways says so.
	for _, blocking := range []bool{true, false} {
		for _, e := range w.Events {
			if e.Read == nil || e.Read.Verb != graph.Get || e.Read.Kind != library.NodeKind || e.Read.Missing == graph.False || blocksRemoval(w, e) != blocking {
				continue
			}
			if (blocking || !isExpectedToExist(w, e)) && w.AlwaysFails(e.At, e) && !isExempt(w, e, blocking) {
				report(w, e, blocking)
			}
		}
	}
}

// blocksRemoval reports whether the Node's being gone keeps the finalizer of another object on.
func blocksRemoval(w *rule.Walk, read *graph.Event) bool {
	return w.Subject != nil && read.Read.Object != w.Subject && (w.IsReconcile() || w.Subject.Kind() != library.NodeKind) &&
		read.NotFound().WhileDeleting().BlocksRemoval()
}

func report(w *rule.Walk, read *graph.Event, blocking bool) {
	defect, _ := w.ReportMissing(read, max(rule.Warning.If(!blocking), rule.Strict.If(!namesAnyNode(read.Read.Name)))) // an agent goes with its own Node
	if defect == nil {
		return
	}
	const remedy = "test for NotFound and go on without the Node"
	var harms []string
	switch {
	case !w.IsReconcile():
	case blocking || read.Read.Name.From.Has(graph.FromRequest):
		harms = append(harms, "it is "+w.Retried())
	default: // what names it may be collected soon
		harms = append(harms, "it keeps failing for as long as something names that Node")
	}
	if blocking {
		harms = append(harms, "the finalizer of "+rule.TheKind(w.Subject.Kind())+" is never removed")
		w.ExplainRemoval(defect, read.Found())
	}
	defect.Message = fmt.Sprintf("%s fails when the Node has gone, so %s; %s", defect.Function, strings.Join(harms, " and "), remedy)
	if len(harms) == 0 {
		defect.Message = fmt.Sprintf("%s fails when the Node has gone; unless its callers allow for that, %s", defect.Function, remedy)
	}
}
