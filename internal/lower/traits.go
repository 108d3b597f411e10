package lower

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Bodies that nothing makes relevant are kept up to these sizes: predicates,
// getters and wrappers, and somewhat longer helpers that run a callback.
const (
	smallSize    = 160
	callbackSize = 600
)

// settle works out each function's traits, and drops the bodies that no walk will enter.
func settle(funcs []*ir.Func, program ir.Program) {
	users := map[*ir.Func][]*ir.Func{}
	for _, fn := range funcs {
		measure(fn, program)
		if outer, _, isClosure := strings.Cut(fn.ID, "$"); isClosure {
			fn.Traits |= program[outer].Traits & ir.PullsQueue
		}
	}
	for _, fn := range funcs {
		for _, id := range fn.Uses {
			if used := program[id]; used.Package == fn.Package {
				users[used] = append(users[used], fn)
			} else {
				fn.Traits |= inherited(used)
			}
		}
	}
	for pending := slices.Clone(funcs); len(pending) > 0; {
		used := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, user := range users[used] {
			if traits := user.Traits | inherited(used); traits != user.Traits {
				user.Traits = traits
				pending = append(pending, user)
			}
		}
	}
	for _, fn := range funcs {
		if fn.Size > ir.MaxSize {
			fn.Traits |= ir.TooLarge
		}
		keep := fn.Is(ir.Relevant|ir.SetsCaptured) || fn.Size <= smallSize || fn.Is(ir.CallsBack) && fn.Size <= callbackSize
		if !keep || fn.Is(ir.TooLarge) {
			fn.Body, fn.Defers, fn.LastUse, fn.Uses = nil, nil, nil, nil
		}
	}
}

func inherited(used *ir.Func) ir.Trait { return used.Traits & ir.Inherited }

func measure(fn *ir.Func, program ir.Program) {
	if fn.Returns(library.Result) >= 0 {
		fn.Traits |= ir.Requeues
	}
	var visit func(nodes []ir.Node)
	visit = func(nodes []ir.Node) {
		for i := range nodes {
			node := &nodes[i]
			fn.Size++
			known := false
			if node.Op == ir.Call || node.Op == ir.FuncRef || node.Op == ir.Closure || node.Op == ir.Global {
				if known = node.Meaning == library.Unknown && program[node.Text] != nil; known {
					fn.Uses = append(fn.Uses, node.Text)
				}
			}
			if fn.Traits |= ownTraits(node, known); node.Named == library.NodeKind || node.Meaning == library.SetKind {
				fn.Traits |= ir.Nodes
			}
			visit(node.Kids)
		}
	}
	visit(fn.Body)
	visit(fn.Defers)
	slices.Sort(fn.Uses)
	fn.Uses = slices.Compact(fn.Uses)
}

func ownTraits(node *ir.Node, known bool) ir.Trait {
	switch node.Op {
	case ir.Meta:
		return map[string]ir.Trait{"Finalizers": ir.Finalizers, "DeletionTimestamp": ir.Deletion}[node.Text]
	case ir.Const:
		if strings.Contains(node.Text, `finalizers"`) || strings.Contains(node.Text, "/metadata/finalizers") || node.Text == "finalizers" {
			return ir.Finalizers
		}
		if node.Text == library.NodeResource {
			return ir.Nodes
		}
	case ir.Entry:
		if strings.HasSuffix(node.Named, "finalizers") {
			return ir.Finalizers
		}
	case ir.Test, ir.Range:
		return ir.Branches
	case ir.Assign:
		switch target := &node.Kids[0]; {
		case target.Op == ir.Cell && target.Depth > 0:
			return ir.SetsCaptured
		case node.Has(ir.Whole):
			return ir.Mutates | ir.Finalizers
		case target.Op != ir.Local && target.Op != ir.Cell:
			return ir.Mutates
		}
	case ir.Call, ir.FuncRef:
		return callTraits(node, known)
	default:
	}
	return 0
}

func callTraits(node *ir.Node, known bool) (traits ir.Trait) {
	meaning := node.Meaning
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
	case meaning.Wires():
		traits |= ir.Wiring
	case meaning == library.QueueGet:
		traits |= ir.PullsQueue
	case meaning == library.Elapsed:
		traits |= ir.ComparesTimes
	case meaning == library.Paused:
		traits |= ir.Deletion
	case meaning == library.Unknown && !known && node.Op == ir.Call:
		traits |= ir.Mutates
		if node.Has(ir.Outside) {
			traits |= ir.CallsOutside
		}
		if node.Has(ir.Dynamic) || len(node.Kids) > 2 {
			traits |= ir.CallsBack
		}
	}
	return traits
}
