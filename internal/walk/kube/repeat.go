package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// These many steps may go to entering one call again with alike arguments, before its first entry stands for it.
const (
	// plainBudget is for a helper of which only its requests and its error matter. Its summary loses nothing that a rule asks.
	plainBudget = 200
	// resultBudget is for one with other results, which are then in doubt.
	resultBudget = 4_000
	// finalizerBudget is for one that works on finalizers or tests for the subject's deletion, all of which is then in doubt.
	finalizerBudget = 20_000
)

// Once a walk has run so many edits, or so many steps, a summary stands for every repeat.
const (
	maxEdits            = 200
	maxStepsWithRepeats = 500_000
)

// digest is what a summary says about finalizers.
type digest struct {
	// edits is true if the call edits or saves a list, and tests if it tests one, or the subject's deletion.
	edits, tests bool
	// hidden is a call that it makes of code out of view, which may edit a list, or nil.
	hidden *graph.Call
}

// stateFor gives what a function's behaviour may depend on besides its arguments.
func (d *domain) stateFor(fn *ir.Func) uint64 {
	if d.subject != nil && fn.Is(ir.API|ir.Deletion) && d.Possible(d.subject.Deleting) {
		return 1
	}
	return 0
}

func (d *domain) digestOf(summary *walk.Summary) digest {
	known, ok := d.summaries[summary]
	if ok {
		return known
	}
	for _, e := range summary.Events {
		known.edits = known.edits || e.Edit != nil && !d.isMerge(e) ||
			e.Write != nil && slices.ContainsFunc(e.Write.Saves, func(edit graph.Carried) bool { return !d.isMerge(edit.Event) }) || e.Call != nil && e.Call.Doubt != nil && e.Call.Doubt.Limit
		if e.Call != nil && e.Call.Doubt != nil {
			known.hidden = e.Call
		}
		if t := e.Test; t != nil && t.Form >= graph.IsDeleting {
			known.tests = known.tests || d.subject == nil && t.Left.Object().Param || d.subject != nil && t.Left.Object() == d.subject.Object
		}
	}
	d.summaries[summary] = known
	return known
}

// isMerge reports whether an edit names no finalizer, and is of an object other than the subject, as in a helper that
// carries a live object's list over to the wanted one. What a rule can say of that is the same for each call.
func (d *domain) isMerge(e *graph.Event) bool {
	object := e.Edit.Object()
	return e.Edit.Op == graph.Change && !object.Param && (d.subject == nil || object != d.subject.Object)
}

func (d *domain) budget(summary *walk.Summary) int {
	switch known := d.digestOf(summary); {
	case known.edits && d.edits > maxEdits, d.Steps() > maxStepsWithRepeats:
		return 0
	case known.edits || known.tests || known.hidden != nil:
		return finalizerBudget
	case hasData(summary):
		return resultBudget
	}
	return plainBudget
}

// hasData reports whether the call has given more than errors and constants.
func hasData(summary *walk.Summary) bool {
	for i, v := range summary.Results {
		if summary.Func.Results[i].Class != ir.Error && v.Kind != walk.Nil && v.Kind != walk.Const {
			return true
		}
	}
	return false
}

// repeat stands in for a call that is like an earlier one.
func (d *domain) repeat(c *walk.Call, summary *walk.Summary) []*walk.Value {
	known, call := d.digestOf(summary), &graph.Call{Like: summary.Events}
	if known.edits {
		call.Doubt = &graph.Doubt{Reason: c.Func.Name() + " is called too often to be followed each time", At: d.Place(), Limit: true}
	} else if known.hidden != nil {
		call.Doubt = known.hidden.Doubt
	}
	if call.Doubt != nil {
		d.handOver(c.Args, call.Doubt)
	}
	if len(summary.Events) > 0 {
		d.Emit(&graph.Event{Call: call})
	}
	d.lend(c, call.Doubt)
	results := make([]*walk.Value, len(summary.Results))
	for i, first := range summary.Results {
		switch typed := &c.Func.Results[i]; {
		case first.Kind == walk.Nil && typed.Class == ir.Error && len(summary.Events) == 0:
			results[i] = first
		case typed.Class == ir.Error && !known.tests:
			results[i] = d.unknownError()
		default:
			results[i] = d.Fresh(typed)
			if results[i].From |= graph.FromChange; known.tests || first.Active || first.Kind == walk.Const || first.Kind == walk.Struct {
				results[i].From |= graph.FromLimit
			}
		}
	}
	return results
}
