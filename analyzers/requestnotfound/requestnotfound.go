// Package requestnotfound reports a reconciler that fails when the request's own object has gone.
package requestnotfound

import (
	_ "embed" // for the rule's page
	"fmt"
	"go/ast"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rewrite"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "requestnotfound", Doc: doc, Fixes: true, GivesWayTo: []string{"nodenotfound"}, Check: func(pass *rule.Pass) { pass.EachWalk(ask) }}

func ask(w *rule.Walk) {
	for _, e := range w.Events {
		if e.Read == nil || !e.Read.Requested || !w.AlwaysFails(w.EntryOr(e.At), e) || w.Exempt(e, "no request comes for a deleted object", hearsNoDeletion(w)) {
			continue
		}
		defect, at := w.ReportMissing(e, rule.Warning)
		if defect == nil {
			continue
		}
		remedy, isRuntime := "return nil if the error is NotFound", w.Root.Contract.Framework == library.ControllerRuntime.Framework
		if isRuntime {
			remedy = "return client.IgnoreNotFound(err)"
		}
		harm := "each deleted one is " + w.Retried()
		if w.All().Reaches(func(exit *graph.Event) graph.Cond { return w.And(exit.Does(graph.IdleExit), e.Passed().Not()) }) {
			harm = "a deletion can end in an error and a retry" // the retry may not get as far as the read
		}
		defect.Message = fmt.Sprintf("%s returns an error when %s of the request has gone, so %s; %s",
			defect.Function, rule.TheKind(e.Read.Kind), harm, remedy)
		if stmt := soleReturn(w, e, at); stmt != nil && isRuntime {
			defect.Fix = &rule.Fix{Title: "Ignore NotFound", Edit: func(editor *rewrite.Editor) bool { return editor.IgnoreNotFound(stmt) }}
		}
	}
}

// hearsNoDeletion reports whether only the events of an object that exists queue it. Only a race then loses the object.
func hearsNoDeletion(w *rule.Walk) bool {
	controllers := w.ControllersOf(w.Root)
	return len(controllers) > 0 && !w.All().Can(graph.RetryExit) && rule.All(controllers, func(c *graph.Controller) bool {
		return !c.Unreadable && !c.Open && !c.Shared && len(c.Watches) > 0 &&
			rule.All(c.Watches, func(watch graph.Watch) bool { return watch.Primary && watch.Drops&graph.Removal != 0 })
	})
}

// soleReturn gives the only statement by which the NotFound leaves the reconciler, if that returns no other call's error.
func soleReturn(w *rule.Walk, read *graph.Event, at graph.Place) ast.Node {
	returns := read.Missing().Returns(at.Frame)
	if at.Caller.Valid() || len(returns) != 1 || !returns[0].Always(returns[0].Return.NotFound) || read.Found().Then(returns[0].Event).Exist() {
		return nil
	}
	return w.Syntax(returns[0].At)
}
