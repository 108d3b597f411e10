package lower

import (
	"iter"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
)

// Bodies that nothing makes relevant are kept up to these sizes: predicates, getters and
// wrappers, and somewhat longer helpers that run a callback or handle an error.
const (
	smallSize  = 240
	helperSize = 900
)

// summarise works out each function's traits, sites and effects, and drops the bodies that no walk will enter.
func summarise(funcs []*ir.Func, program ir.Program) {
	users := map[*ir.Func][]*ir.Func{}
	for _, fn := range funcs {
		measure(fn, program)
		if outer, _, isInner := strings.Cut(fn.ID, "$"); isInner {
			fn.Traits |= program.Funcs[outer].Traits & ir.PullsQueue
		}
		for _, id := range fn.Uses {
			users[program.Funcs[id]] = append(users[program.Funcs[id]], fn)
		}
		for method := range methodsBuilt(fn, program) {
			users[method] = append(users[method], fn)
		}
	}
	// Callees come first where they can, so that most functions are looked at once.
	pending, queued := calleesFirst(funcs, program)
	for _, fn := range pending {
		weight := fn.Size
		for _, id := range fn.Uses {
			weight = min(weight+program.Funcs[id].Weight, ir.MaxSize)
		}
		fn.Weight = weight
	}
	for ; len(pending) > 0; pending = pending[1:] {
		fn := pending[0]
		queued[fn] = false
		traits, changes, aliases := fn.Traits, fn.Changes, fn.Aliases
		for _, id := range fn.Uses {
			fn.Traits |= program.Funcs[id].Traits & ir.Inherited
		}
		for method := range methodsBuilt(fn, program) {
			if method.Is(ir.Registers) {
				fn.Traits |= ir.Wiring | ir.Registers // it says what that method's worker will find in the fields
			}
		}
		if fn.Is(ir.Synthetic) {
			for _, id := range program.Types[strings.TrimSuffix(fn.ID, ir.WrappedEntry(""))].Methods {
				fn.Traits |= program.Funcs[id].Traits & (ir.Finalizers | ir.Deletion)
			}
		}
		if findEffects(fn, program); traits == fn.Traits && changes == fn.Changes && aliases == fn.Aliases {
			continue
		}
		for _, user := range users[fn] {
			if !queued[user] {
				queued[user], pending = true, append(pending, user)
			}
		}
	}
	for _, fn := range funcs {
		if fn.Size > ir.MaxSize {
			fn.Traits |= ir.TooLarge
		}
		if !isWorthKeeping(fn) {
			fn.Body, fn.Targets, fn.Uses, fn.Builds = nil, nil, nil, nil
		}
	}
}

// methodsBuilt yields the methods of the types of which the function makes a value.
func methodsBuilt(fn *ir.Func, program ir.Program) iter.Seq[*ir.Func] {
	return func(yield func(*ir.Func) bool) {
		for _, built := range fn.Builds {
			for _, id := range program.Types[built].Methods {
				if method := program.Funcs[id]; method != nil && !yield(method) {
					return
				}
			}
		}
	}
}

func calleesFirst(funcs []*ir.Func, program ir.Program) (order []*ir.Func, seen map[*ir.Func]bool) {
	seen = map[*ir.Func]bool{}
	var visit func(fn *ir.Func)
	visit = func(fn *ir.Func) {
		if !seen[fn] && fn.Package == funcs[0].Package {
			seen[fn] = true
			for _, id := range fn.Uses {
				visit(program.Funcs[id])
			}
			order = append(order, fn)
		}
	}
	for _, fn := range funcs {
		visit(fn)
	}
	return order, seen
}

func isWorthKeeping(fn *ir.Func) bool {
	takesError := slices.ContainsFunc(fn.Params, func(param ir.Node) bool { return param.Class == library.Error })
	return !fn.Is(ir.TooLarge) &&
		(fn.Is(ir.Relevant|ir.Enqueues) || fn.IsEntry() || fn.Role == library.Validator || fn.IsLiteral() ||
			fn.Size <= smallSize || (fn.Is(ir.CallsBack) || takesError) && fn.Size <= helperSize)
}

// measure finds what the function's own body shows.
func measure(fn *ir.Func, program ir.Program) {
	if fn.Returns(library.Result) >= 0 {
		fn.Traits |= ir.Requeues
	}
	use := func(id string) {
		if program.Funcs[id] != nil {
			fn.Uses = append(fn.Uses, id)
		}
	}
	isStore := fn.Is(ir.Initialiser) && len(fn.Results) == 0 || fn.Is(ir.Synthetic) // its nodes are another function's too
	ir.Inspect(fn.Body, func(n *ir.Node) {
		fn.Size++
		switch {
		case n.Op == ir.FuncRef && n.Has(ir.Dynamic):
			for _, target := range fn.Targets[n.N] {
				use(target.Func)
			}
		case n.Op == ir.FuncRef && n.Meaning == library.Unknown, n.Op == ir.Closure, n.Op == ir.Global:
			use(n.Text)
		case n.Op == ir.Field:
			for _, id := range program.StoresTo(n) {
				use(id)
			}
		case (n.Op == ir.Literal || n.Op == ir.Convert) && program.Types[n.Type] != nil:
			fn.Builds = append(fn.Builds, n.Type)
			if method := program.Funcs[n.Type+".Reconcile"]; method != nil && method.IsEntry() && fn.Returns(library.Interface) >= 0 {
				fn.Traits |= ir.Wiring // only its body tells which reconciler it gives
			}
		}
		if n.Op == ir.Call && isUnknownHelper(n, program) {
			n.Flags |= ir.MayEdit
		}
		fn.Traits |= ownTraits(n, program)
		if kind := siteKind(n); kind != 0 && !isStore {
			n.Flags |= ir.Counted
			fn.Sites = append(fn.Sites, ir.Site{Syntax: n.Syntax, Kind: kind})
		}
	})
	slices.Sort(fn.Uses)
	slices.Sort(fn.Builds)
	fn.Uses, fn.Builds = slices.Compact(fn.Uses), slices.Compact(fn.Builds)
}

// isUnknownHelper reports whether the call hands an object to a library function that is not known,
// and that has a finalizer in its name or among its arguments. That can only make a site unjudged.
func isUnknownHelper(call *ir.Node, program ir.Program) bool {
	callee := call.Callee()
	if callee.Op != ir.FuncRef || callee.Meaning != library.Unknown || callee.Has(ir.FirstParty) || program.Funcs[callee.Text] != nil ||
		!slices.ContainsFunc(call.Args(), func(arg ir.Node) bool { return arg.Class == library.Object }) {
		return false
	}
	return strings.Contains(library.KindName(callee.Text), "Finalizer") || ir.Any(call.Args(), func(arg ir.Node) bool {
		return arg.Op == ir.Const && strings.Contains(arg.Text, "finalizer") && strings.Contains(arg.Text, ".") && !strings.ContainsAny(arg.Text, ` "`)
	})
}

func siteKind(n *ir.Node) ir.SiteKind {
	switch {
	case n.Syntax == 0:
	case n.Op == ir.Assign && n.Target().Has(ir.Metadata) && n.Target().Text == library.FinalizersField:
		return ir.EditSite
	case n.Op == ir.Const && patchbody.NamesFinalizers(n.Text):
		return ir.BodySite
	case n.Op == ir.Literal && slices.ContainsFunc(n.Operands, isFinalizersEntry) && n.Class != library.Object:
		return ir.BodySite
	case n.Op != ir.Call:
	case n.Callee().Meaning.EditsFinalizers(), n.Has(ir.MayEdit):
		return ir.EditSite
	case n.Callee().Meaning == library.Get && n.Args()[3].Type == library.NodeKind,
		(n.Callee().Meaning == library.TypedGet || n.Callee().Meaning == library.ListerGet) && n.Callee().Type == library.NodeKind:
		return ir.NodeSite
	}
	return 0
}

// replacesMetadata reports whether the node may give an object new metadata, as opposed to that of another copy.
func replacesMetadata(n *ir.Node) bool {
	return n.Op == ir.Assign && n.Has(ir.Whole) && n.Target().Op != ir.Field && (n.Value().Op == ir.Literal || n.Value().Type == "")
}

func isFinalizersEntry(n ir.Node) bool {
	return n.Op == ir.Entry && strings.HasSuffix(n.Type, "finalizers")
}

func ownTraits(n *ir.Node, program ir.Program) (traits ir.Trait) {
	if n.Type == library.NodeKind || n.Meaning == library.SetKind || n.Op == ir.Const && n.Text == library.NodeResource {
		traits = ir.Nodes
	}
	if (n.Op == ir.FuncRef || n.Op == ir.Opaque) && library.IsTimer(n.Text) {
		traits |= ir.Ticks
	}
	if n.Op == ir.Entry && n.Text == library.VersionField || n.Op == ir.Assign && n.Target().Has(ir.Metadata) && n.Target().Text == library.VersionField {
		traits |= ir.Versions
	}
	switch {
	case n.Has(ir.MayEdit), n.Has(ir.Metadata) && n.Text == library.FinalizersField, replacesMetadata(n), isFinalizersEntry(*n),
		n.Op == ir.Const && (n.Text == "finalizers" || n.Syntax != 0 && patchbody.NamesFinalizers(n.Text)):
		return traits | ir.Finalizers
	case n.Has(ir.Metadata) && n.Text == library.DeletionField:
		return traits | ir.Deletion
	case n.Op == ir.Literal && library.IsPredicateFuncs(n.Type):
		return traits | ir.Wiring
	case n.Op == ir.Test || n.Op == ir.Range:
		return traits | ir.Branches
	case n.Op == ir.FuncRef:
		return traits | libraryTraits(n.Meaning)
	case n.Op != ir.Call || n.Callee().Meaning != library.Unknown:
		return traits
	}
	callee := n.Callee()
	if callee.Op != ir.FuncRef || callee.Has(ir.Dynamic) {
		traits |= ir.CallsBack
	}
	if n.Has(ir.Outside) && (callee.Op != ir.FuncRef || program.Funcs[callee.Text] == nil) {
		traits |= ir.CallsOutside
	}
	return traits
}

func libraryTraits(meaning library.Meaning) (traits ir.Trait) {
	if meaning.TouchesFinalizers() {
		traits = ir.Finalizers
	}
	switch {
	case meaning.CallsAPI():
		if traits |= ir.API; meaning.Writes() {
			traits |= ir.Writes
		}
	case meaning.Patches():
		traits |= ir.Patches
	case meaning == library.QueueGet:
		traits |= ir.Wiring | ir.Registers | ir.PullsQueue
	case meaning.Registers():
		traits |= ir.Wiring | ir.Registers
	case meaning.Wires() && meaning != library.InformerOf:
		traits |= ir.Wiring
	case meaning == library.QueueAdd:
		traits |= ir.Enqueues
	case meaning == library.QueueDone:
		traits |= ir.FinishesKey
	case meaning == library.Elapsed:
		traits |= ir.ComparesTimes
	case meaning == library.Paused:
		traits |= ir.Deletion
	}
	return traits
}
