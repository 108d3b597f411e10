// Package lostrequeue reports a RequeueAfter that does not have the effect that it seems to.
package lostrequeue

import (
	"cmp"
	_ "embed" // for the rule's page
	"fmt"
	"go/ast"
	"go/types"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

//go:embed README.md
var doc string

// Rule is the rule.
var Rule = &rule.Rule{Name: "lostrequeue", Doc: doc, Check: check}

// statement is a return statement, and for one in another package the call here that leads to it.
type statement struct {
	local  ast.Node
	fn     *ir.Func
	syntax int32
}

// sighting is what all the walks have seen of one return statement.
type sighting struct {
	// first is the first time that it asks for a requeue, or nil.
	first *graph.Event
	// heeded is true if some requeue comes with no error that the root passes on, or is only passed on itself.
	heeded bool
	// always is true if in some call it asks for a requeue on every path, and succeeds if some path gives no error.
	always, succeeds bool
	// untimed is true if some path sets only Requeue.
	untimed bool
}

// isLost reports whether the statement pairs a requeue with an error on purpose. One that is
// there to return an error, and whose Result merely may hold a delay by then, does not.
func (s *sighting) isLost() bool { return !s.heeded && (s.always || s.succeeds) }

func (s *sighting) note(w *rule.Walk, e *graph.Event) {
	r := e.Return
	asks := e.When(w.Or(r.Delay, r.Requeue))
	s.always, s.succeeds = s.always || e.Paths().Always(asks.Given), s.succeeds || !e.Paths().Always(r.Fails)
	if !asks.Exist() {
		return
	}
	s.first = cmp.Or(s.first, e)
	s.heeded = !asks.Always(r.Fails) || asks.Can(graph.RetryExit) || isInherited(e) || !failsRoot(w, asks)
	s.untimed = s.untimed || !asks.Always(r.Delay)
}

func check(pass *rule.Pass) {
	seen := map[statement]*sighting{}
	key := func(e *graph.Event) statement {
		return statement{pass.Syntax(pass.Local(e.At)), e.At.Func, e.At.Syntax}
	}
	pass.EachWalk(func(w *rule.Walk) {
		for _, e := range w.Events {
			if !returnsResult(e) {
				continue
			}
			if seen[key(e)] == nil {
				seen[key(e)] = &sighting{}
			}
			if s := seen[key(e)]; !s.heeded {
				s.note(w, e)
			}
		}
	})
	pass.EachWalk(func(w *rule.Walk) {
		for _, e := range w.Events {
			if returnsResult(e) && seen[key(e)].first == e && seen[key(e)].isLost() {
				report(w, e, seen[key(e)].untimed)
			}
		}
	})
	checkConstants(pass)
}

func returnsResult(e *graph.Event) bool {
	return e.Return != nil && e.Kind != graph.Exit && e.At.Func.Returns(library.Result) >= 0
}

// failsRoot reports whether the error of the paths can be what the root returns. If not, a caller has dealt with it.
func failsRoot(w *rule.Walk, paths graph.Paths) bool {
	return w.Has(func(e *graph.Event) bool {
		return e.Kind == graph.Exit && paths.Smoothly(e).And(e.Return.Fails).Exist()
	})
}

// isInherited reports whether a helper has returned a delay with an error already, so that this return only passes them on.
func isInherited(e *graph.Event) bool {
	return e.Paths().Last(func(earlier *graph.Event) bool {
		r, isRepeat := earlier.Return, earlier.At.Func == e.At.Func && earlier.At.Syntax == e.At.Syntax
		return r != nil && r.Delay != graph.False && earlier.At.Frame != e.At.Frame && !isRepeat && earlier.When(r.Fails, r.Delay).Then(e).Exist()
	}) != nil
}

func report(w *rule.Walk, e *graph.Event, untimed bool) {
	field := library.RequeueAfter
	if untimed {
		field = library.Requeue
	}
	if defect := w.Report(e.At, max(rule.Warning, rule.Strict.If(untimed))); defect != nil {
		blameVariable(w, defect)
		defect.Message = fmt.Sprintf("%s returns %s with an error, so it is ignored and the error alone decides the retry; return one or the other", defect.Function, field)
	}
}

// blameVariable makes one finding of the returns that share a Result by a variable.
func blameVariable(w *rule.Walk, defect *rule.Defect) {
	stmt, ok := defect.Node.(*ast.ReturnStmt)
	if !ok || len(stmt.Results) != 2 {
		return
	}
	name, _ := stmt.Results[0].(*ast.Ident)
	if selected, ok := stmt.Results[0].(*ast.SelectorExpr); ok {
		name = selected.Sel
	}
	if variable, ok := w.TypesInfo.Uses[name].(*types.Var); ok && !variable.IsField() {
		defect.Cause = variable.Pkg().Path() + "." + variable.Name()
		if variable.Parent() != variable.Pkg().Scope() {
			defect.Cause += fmt.Sprint(" ", variable.Pos())
		}
	}
}
