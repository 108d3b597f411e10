package model

import (
	"go/token"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// namesAnyNode reports whether a Node's name comes from the request, an object or a parameter
// that is no struct of settings, and so is not that of the Node that an agent runs on.
func namesAnyNode(name *walk.Value) bool {
	return name.From().Has(walk.FromRequest|walk.ObjectSources|walk.FromOutside) || name.From().Has(walk.FromParam) && !name.From().Has(walk.FromConfig) && !name.Stored()
}

// leavesItToCallers reports whether an exported root is one whose callers, out of view, decide what
// the error means: a getter, one that turns NotFound into an error of its own, a constructor that is
// given a name, one tool of a toolbox that is given a name and hands back the NotFound, or a helper for tests.
func (q *inquiry) leavesItToCallers(e *walk.Event) bool {
	if q.isReconcile() || !token.IsExported(shortName(q.Root)) {
		return false
	}
	if isTestSupport(strings.TrimPrefix(q.Root.Package, q.pass.Module.Path)) {
		return true
	}
	root := chain(e.At)[0]
	named, returns := e.Read.Name.From() == walk.FromParam, returnsOf(e, root)
	constructs := !q.Root.Method && (q.Root.Returns(library.Struct) >= 0 || q.Root.Returns(library.Interface) >= 0)
	tool := q.isToolbox() && all(returns, func(r *walk.Event) bool { return r.Return.NotFound })
	return named && (constructs || tool) || handsBack(e, root) || all(returns, func(r *walk.Event) bool { return r.Return.Custom })
}

// isToolbox reports whether the package exists for others to call: it lies below the root
// of its module, has no reconciler, and exports several functions that call the API server.
func (a *analyser) isToolbox() bool {
	const several = 3
	tools := 0
	for _, fn := range a.lowered.Funcs {
		if fn.Role == library.Reconciler {
			return false
		}
		if fn.Is(ir.API) && !isClosure(fn) && token.IsExported(shortName(fn)) {
			tools++
		}
	}
	return tools >= several && a.pass.Pkg.Path() != a.pass.Module.Path
}

// isOwnNode reports whether the name is the subject's own, in a package that selects the Pods of
// one configured Node. That is an agent, whose cache holds only the object named after its Node.
func (q *inquiry) isOwnNode(name *walk.Value) bool {
	if name.From() != walk.FromName || name.Object() != q.Subject {
		return false
	}
	return slices.ContainsFunc(q.lowered.Funcs, func(fn *ir.Func) bool {
		isSetting := func(n ir.Node) bool {
			return n.Op == ir.Global || fn.Method && n.Op == ir.Field && n.Kids[0].Op == fn.Params[0].Op && n.Kids[0].N == fn.Params[0].N
		}
		namesField := func(n ir.Node) bool { return strings.HasPrefix(n.Text, library.PodNodeField) }
		return ir.Any(fn.Body, func(n ir.Node) bool {
			return slices.ContainsFunc(n.Kids, isSetting) && (namesField(n) || slices.ContainsFunc(n.Kids, namesField))
		})
	})
}
