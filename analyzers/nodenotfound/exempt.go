package nodenotfound

import (
	"go/token"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// isExpectedToExist reports whether the Node is one that does not simply go while the code runs.
func isExpectedToExist(w *rule.Walk, e *graph.Event) bool {
	read := e.Read
	return w.Exempt(e, "the Node has just been read", read.Again && (read.Object == w.Subject || !read.Object.Param && !failsOnRetry(w, e))) ||
		w.Exempt(e, "the name is the agent's own setting", !namesAnyNode(read.Name))
}

// failsOnRetry reports whether the Get that first found the Node fails too once it has gone. A Node from a list is just not listed again.
func failsOnRetry(w *rule.Walk, e *graph.Event) bool {
	first := e.Read.Object.Fetched
	return w.IsReconcile() && first != nil && first != e && first.Read.Verb == graph.Get && first.Read.Kind == library.NodeKind &&
		first.Read.Object == e.Read.Object && !isExpectedToExist(w, first) && !first.Missing().Can(graph.IdleExit)
}

func isExempt(w *rule.Walk, e *graph.Event, blocking bool) bool {
	return w.Exempt(e, "a loop drops the error and tries the next", triesNext(e)) ||
		!blocking && (w.Exempt(e, "callers out of view decide", leavesItToCallers(w, e)) || w.Exempt(e, "it is retried even if the Node is there", retriesAnyway(w, e)))
}

// namesAnyNode reports whether a Node's name comes from the request, an object or a parameter
// that is no struct of settings, and so is not that of the Node that an agent runs on.
func namesAnyNode(name *graph.Operand) bool {
	return name.From == 0 && !name.Const || name.From.Has(graph.FromRequest|graph.ObjectSources|graph.FromOutside) ||
		name.From.Has(graph.FromParam) && !name.From.Has(graph.FromConfig) && !name.Stored
}

// retriesAnyway reports whether finding the Node always ends in a retry with backoff too.
func retriesAnyway(w *rule.Walk, read *graph.Event) bool {
	return !read.Found().Can(graph.IdleExit|graph.TerminalExit|graph.Restarts) && !read.Found().Reaches(func(e *graph.Event) graph.Cond {
		if e.Kind != graph.Exit {
			return graph.False
		}
		return w.And(e.Return.Fails.Not(), w.Or(e.Return.Delay, e.Return.Requeue.Not()))
	})
}

// triesNext reports whether a loop round the read goes on after a NotFound, and the root fails with some other error.
func triesNext(read *graph.Event) bool {
	for next := range read.Missing().Following(func(e *graph.Event) bool { return e.Kind == graph.NextElement && read.At.Within(e.At.Frame) }) {
		for exit := range next.Following(func(e *graph.Event) bool { return e.Kind == graph.Exit }) {
			if exit.SmoothSince(next.Event).And(exit.Return.FromRead).Exist() {
				return false
			}
		}
		return true
	}
	return false
}

// leavesItToCallers reports whether the root is exported, and one whose callers decide what the error means.
func leavesItToCallers(w *rule.Walk, read *graph.Event) bool {
	if w.IsReconcile() || !token.IsExported(w.Root.Name()) {
		return false
	}
	root := read.At.Chain()[0].Frame
	returns := read.Missing().Returns(root)
	isGivenName := read.Read.Name.From == graph.FromParam
	constructs := !w.Root.Method && (w.Root.Returns(library.Struct) >= 0 || w.Root.Returns(library.Interface) >= 0)
	givesOwnError := rule.All(returns, func(r graph.Paths) bool { return r.Always(r.Return.Custom) })
	onlyAsks := len(w.Root.Results) > 1 && !w.Root.Is(ir.Writes) && rule.All(returns, func(r graph.Paths) bool { return r.Always(r.Return.NotFound) })
	return read.HandsBack(root) || givesOwnError || isGivenName && (constructs || onlyAsks)
}
