package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

func (d *domain) writeCall(c *walk.Call) []*walk.Value {
	switch c.Ref.Meaning {
	case library.Create, library.TypedCreate:
		return d.sendWhole(c, graph.Create, false)
	case library.Update:
		return d.sendWhole(c, graph.Update, d.isStatusClient(c.Arg(0)))
	case library.TypedUpdate:
		return d.sendWhole(c, graph.Update, len(c.Arg(4).Items) > 0)
	case library.StatusUpdate, library.TypedUpdateStatus:
		return d.sendWhole(c, graph.Update, true)
	case library.Patch, library.StatusPatch, library.HelperPatch:
		return d.eachObject(c.Arg(2), func(o *object) []*walk.Value { return d.sendPatch(c, o) })
	case library.TypedPatch:
		return d.sendTypedPatch(c)
	case library.Apply, library.StatusApply, library.TypedApply, library.TypedApplyStatus:
		return d.apply(c)
	default:
		return d.helperCall(c)
	}
}

// dryRunClient is a client whose writes are all dry runs.
type dryRunClient struct{}

func (dryRunClient) Signature() uint64 { return walk.Hash("dry run") }

// isDryRun reports whether, on every path, the client or an option makes a write store nothing.
func (d *domain) isDryRun(c *walk.Call) bool {
	isOption := func(v *walk.Value) bool {
		_, isClient := modelOf[dryRunClient](v)
		return isClient || v.Kind == walk.Unknown && v.Text == library.DryRunOption ||
			v.Kind == walk.Struct && !isObject(v) && v.Has("DryRun") && !d.Possible(d.IsZero(d.field(v, "DryRun", ir.Slice)))
	}
	return slices.ContainsFunc(c.Args, func(arg *walk.Value) bool {
		return isOption(arg) || arg.Kind == walk.List && slices.ContainsFunc(arg.Items, func(item walk.Item) bool { return item.When == graph.True && isOption(item.Value) })
	})
}

func (d *domain) isStatusClient(client *walk.Value) bool {
	_, ok := modelOf[statusClient](d.Resolve(client))
	return ok
}

// sendWhole sends the whole object, as Create and Update do.
func (d *domain) sendWhole(c *walk.Call, verb graph.Verb, status bool) []*walk.Value {
	return d.eachObject(c.Arg(2), func(o *object) []*walk.Value {
		write := d.wholeOf(o, verb, status)
		if verb == graph.Update && !status {
			write.Overwrites = d.overwriteBy(c, o)
		}
		return d.sendBy(c, write, o)
	})
}

func (d *domain) wholeOf(o *object, verb graph.Verb, status bool) *graph.Write {
	write := &graph.Write{
		Verb: verb, Style: graph.WholeObject, Status: status, Locked: graph.True, Saves: d.possibleEdits(o),
		Mixed: d.happened(o, 0, changedSpec|escaped), MixedStatus: d.happened(o, 0, changedStatus),
		Altered: d.happened(o, 0, altered), Stale: d.happened(o, 0, outdated),
	}
	if verb != graph.Create && o.value.Has(versionSlot) && o.kind() != "" {
		write.Locked = d.isBlank(d.version(o)).Not()
	}
	return write
}

// sendBy sends a write with the client of c. A typed client returns a new copy, and leaves its argument alone.
func (d *domain) sendBy(c *walk.Call, write *graph.Write, o *object) []*walk.Value {
	if d.isDryRun(c) {
		write.Saves, write.Loses, write.Loss = nil, write.Saves, graph.DryRun
	}
	if !c.Ref.Meaning.IsTyped() {
		return values(d.send(write, o))
	}
	write.Kind, write.Typed = c.Ref.Type, true
	err := d.send(write, o)
	response := d.response(c)
	if o != nil && !o.built {
		response.becomeCopyOf(o)
		response.Fetched = o.Fetched
		d.refresh(response)
	}
	return d.respond(response, err)
}

// send records a write of the copy, which may be nil, and gives its error.
func (d *domain) send(write *graph.Write, o *object) *walk.Value {
	if o != nil {
		write.Source, write.Repeated = o.Object, write.Repeated || d.isReused(o)
		if write.Object = o.self().Object; write.Kind == "" {
			write.Kind = o.kind()
		}
	}
	if len(write.Saves) > 0 || write.Body.Effect > patchbody.Unclear {
		d.findLosses(write, o)
	}
	conflict := d.Unknown()
	write.Fails = d.Failure()
	write.Conflicts = d.And(write.Fails, conflict)
	d.Emit(&graph.Event{Write: write})
	if o != nil && write.Loss != graph.DryRun {
		d.afterWrite(write, o)
	}
	return d.Choose(write.Fails, d.newFailure(&failure{notFound: d.And(conflict.Not(), d.Unknown()), conflict: conflict, fromServer: true}), d.Nil)
}

// findLosses moves to Loses the edits that the server refuses or ignores.
func (d *domain) findLosses(write *graph.Write, o *object) {
	lose := func(why graph.Loss, lost func(*graph.Event) bool) {
		kept := write.Saves.Where(func(e *graph.Event) bool { return !lost(e) })
		if len(kept) < len(write.Saves) || len(write.Saves) == 0 {
			write.Saves, write.Loses, write.Loss = kept, write.Saves.Where(lost), why
		}
	}
	all := func(*graph.Event) bool { return true }
	removals := func(e *graph.Event) bool { return e.Edit.Op == graph.Remove || e.Edit.Op == graph.Wipe }
	custom, effect := write.Kind != "" && !library.IsBuiltInKind(write.Kind), write.Body.Effect
	switch {
	case write.Status && library.StatusKeepsMetadata(write.Kind) && write.Typed:
		write.Saves = nil // the edit stays in the argument
	case write.Status && library.StatusKeepsMetadata(write.Kind):
		lose(graph.StatusOnly, all)
	case custom && (write.Style == graph.StrategicDiff || write.Style == graph.RawStrategic):
		lose(graph.StrategicOnCustom, all)
		write.Fruitless = bdd.Const(effect != patchbody.None)
	case write.Style == graph.RawStrategic && (effect == patchbody.Resends || effect == patchbody.Empties) && !write.Body.Directed:
		lose(graph.StrategicMerges, removals)
		write.Fruitless = bdd.Const(effect == patchbody.Empties)
	case write.Style == graph.WholeObject && write.Verb == graph.Patch && write.Kind != "":
		lose(graph.EmptyOmitted, removals)
	case write.Style == graph.WholeObject && write.Verb == graph.Update && custom && !d.Possible(write.Locked):
		lose(graph.VersionRequired, all)
	case effect == patchbody.Appends && !write.Body.Tested && o != nil && o.Fetched != nil:
		write.Loss, write.Fruitless = graph.ListAbsent, d.IsZero(d.storedList(o))
	}
}

// isReused reports whether a running loop began after the copy was filled. The loop that takes an item from its list does not count.
func (d *domain) isReused(o *object) bool {
	loops := d.LoopsSince(o.filledAt)
	return loops > 1 || loops == 1 && !o.Item
}

func (d *domain) afterWrite(write *graph.Write, o *object) {
	if len(write.Saves) > 0 {
		d.commit(o)
	}
	switch {
	case write.Typed || write.Style == graph.PatchHelper:
		d.outdate(o)
	case o.built && write.Verb == graph.Create:
		o.built = false
	case !o.built:
		d.refresh(o)
	}
}

// errorOf gives the last of a callback's results, as an error.
func (d *domain) errorOf(results []*walk.Value) *walk.Value {
	if len(results) == 0 || results[len(results)-1] == nil {
		return d.unknownError()
	}
	return results[len(results)-1]
}

func (d *domain) unknownError() *walk.Value {
	err := d.Fresh(&errorNode)
	err.From = graph.FromError
	return err
}
