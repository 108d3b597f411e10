package kube

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// patch is a client.Patch, or a patch helper.
type patch struct {
	style graph.Style
	at    graph.Place
	// base is what a diff is taken against when the patch is sent. A helper has its snapshot instead.
	base     *object
	snapshot *snapshot
	locked   graph.Cond
	// unreadable is true if options that are not known may lock it.
	unreadable bool
	// media and data are those of a raw patch.
	media, data *walk.Value
}

// snapshot is a copy of an object as it stood when it was marshalled.
type snapshot struct {
	of      *object
	at      graph.Place
	clock   int
	edits   graph.Edits
	version *walk.Value
	// list is the finalizers of an object that no request has filled, and else nil.
	list *walk.Value
}

// diff is a merge patch between two snapshots.
type diff struct {
	before, after *snapshot
	by            *patch
}

func (p *patch) Signature() uint64    { return scratch.Mix(uint64(p.style), uint64(p.at.Syntax)) }      //nolint:gosec // It is not negative.
func (s *snapshot) Signature() uint64 { return scratch.Mix(uint64(len(s.edits)), uint64(s.at.Syntax)) } //nolint:gosec // It is not negative.
func (f *diff) Signature() uint64     { return scratch.Mix(f.before.Signature(), f.after.Signature()) }

func (d *domain) patchCall(c *walk.Call) []*walk.Value {
	made := func(p *patch) *walk.Value {
		p.at = d.Place()
		return d.NewModel(p, ir.Interface)
	}
	switch c.Ref.Meaning {
	case library.MergeFrom, library.StrategicMergeFrom:
		style := graph.MergeDiff
		if c.Ref.Meaning == library.StrategicMergeFrom {
			style = graph.StrategicDiff
		}
		locked, unreadable := d.locks(c.Arg(1))
		return d.eachObject(c.Arg(0), func(base *object) []*walk.Value {
			return values(made(&patch{style: style, base: base, locked: locked, unreadable: unreadable}))
		})
	case library.RawPatch:
		return values(made(&patch{style: graph.RawBody, media: c.Arg(0), data: c.Arg(1)}))
	case library.NewPatchHelper:
		return d.eachObject(c.Arg(0), func(o *object) []*walk.Value {
			return values(made(&patch{style: graph.PatchHelper, snapshot: d.snapshot(o)}), d.Nil)
		})
	default:
		return d.Each(c.Arg(0), func(first *walk.Value) []*walk.Value { return d.derivePatch(c.With(0, first)) })
	}
}

// derivePatch runs the calls that take a patch apart, or make one of two marshalled objects.
func (d *domain) derivePatch(c *walk.Call) []*walk.Value {
	p, isPatch := modelOf[*patch](c.Arg(0))
	before, isSnapshot := modelOf[*snapshot](c.Arg(0))
	after, bothSnapshots := modelOf[*snapshot](d.Resolve(c.Arg(1)))
	switch meaning := c.Ref.Meaning; {
	case meaning == library.PatchType && isPatch && p.base != nil:
		media := map[graph.Style]string{graph.MergeDiff: library.MergePatchType, graph.StrategicDiff: library.StrategicPatchType}[p.style]
		return values(d.Constant(media, ir.String))
	case meaning == library.PatchType && c.Arg(0).Text == library.MergePatch:
		return values(d.Constant(library.MergePatchType, ir.String))
	case meaning == library.PatchData && isPatch && p.base != nil:
		return values(d.newDiff(&diff{d.snapshot(p.base), d.snapshot(d.objectOf(c.Arg(1))), p}), d.Nil)
	case meaning == library.MergeDiff && isSnapshot && bothSnapshots:
		return values(d.newDiff(&diff{before, after, &patch{at: d.Place()}}), d.Nil)
	}
	d.handOver(c.Args, nil)
	return nil
}

func (d *domain) newDiff(f *diff) *walk.Value {
	v := d.NewModel(f, ir.Slice)
	v.From = graph.FromFinalizers // a test of its text may be a test of whether they changed
	return v
}

// locks gives the condition that the options of a merge patch include the optimistic lock.
func (d *domain) locks(options *walk.Value) (locked graph.Cond, unreadable bool) {
	for _, option := range d.LiveItems(options) {
		locked = d.Or(locked, d.And(option.When, d.Fold(option.Value, func(v *walk.Value) graph.Cond {
			unreadable = unreadable || v.Type != library.LockType && v.Kind != walk.Nil
			return bdd.Const(v.Type == library.LockType)
		})))
	}
	return locked, unreadable && d.Possible(locked.Not())
}

func (d *domain) snapshot(o *object) *snapshot {
	d.clock++
	s := &snapshot{of: o, at: o.at, clock: d.clock, edits: d.possibleEdits(o), version: d.versionOf(o)}
	if o.built {
		s.list = d.finalizers(o)
	}
	if o.copied == 0 {
		s.at = d.Place()
	}
	return s
}

// changesIn gives the condition that the things differ between the two sides of a diff.
func (d *domain) changesIn(f *diff, things happening) graph.Cond {
	before, after := f.before.of, f.after.of
	switch {
	case before == after:
		return d.happened(after, min(f.before.clock, f.after.clock), things)
	case before.self() != after.self():
		return graph.True
	}
	since := max(before.copied, after.copied)
	return d.Or(d.happened(before, since, things), d.happened(after, since, things))
}

func (d *domain) isEmptyDiff(f *diff) graph.Cond {
	write := &graph.Write{}
	d.describeDiff(write, f)
	return d.And(d.AnyOf(write.Saves).Not(), d.Or(d.Or(write.Mixed, write.MixedStatus).Not(), d.Unknown()))
}

// describeDiff fills in what a diff sends and what it leaves out.
func (d *domain) describeDiff(write *graph.Write, f *diff) {
	before, after := f.before, f.after
	write.Repeated = d.LoopsSince(before.of.madeAt) > 0
	write.Locked, write.Made, write.Base = f.by.locked, f.by.at, before.at
	write.Mixed, write.MixedStatus = d.changesIn(f, changedSpec|escaped), d.changesIn(f, changedStatus)
	write.Altered = d.changesIn(f, altered)
	write.Stale, write.Editor = d.happened(before.of, 0, outdated), d.editorOf(after.of, max(before.of.copied, after.of.copied))
	sameVersion := d.Fold(before.version, func(old *walk.Value) graph.Cond {
		return d.Fold(after.version, func(now *walk.Value) graph.Cond {
			return bdd.Const(old == now || now.Kind == walk.Const && now.Text == "")
		})
	})
	if write.Locked = d.Or(write.Locked, sameVersion.Not()); before.of.built {
		write.Locked = graph.True // the resourceVersion is in the diff
	}
	if f.by.unreadable {
		write.Style = graph.Unreadable
	}
	d.describeStubs(write, f)

	onlyInBase := slices.Clone(before.edits)
	for _, edit := range after.edits {
		inBase := graph.False
		if i := slices.IndexFunc(onlyInBase, func(old graph.Carried) bool { return old.Event == edit.Event }); i >= 0 {
			inBase = onlyInBase[i].When
			onlyInBase = slices.Delete(onlyInBase, i, i+1)
		}
		write.Saves = d.withEdit(write.Saves, edit.Event, d.And(edit.When, inBase.Not()))
		write.Loses = d.withEdit(write.Loses, edit.Event, d.And(edit.When, inBase))
	}
	switch {
	case endsWiped(before.edits) && endsWiped(after.edits):
		write.Saves, write.Loses = nil, nil // both were cleared, to keep the list out of the diff
	case len(write.Loses) > 0 && len(onlyInBase) > 0:
		// The base was edited back, so the diff holds the change after all.
		write.Saves, write.Loses, write.Style = slices.Concat(write.Saves, before.edits), nil, graph.Unreadable
	case before.of == after.of && f.by.base != nil:
		write.Loss = graph.BaseNotCopied
	case len(write.Loses) > 0:
		write.Loss = graph.BaseCopiedLate
	case len(write.Saves) == 0:
		write.Loses, write.Loss = onlyInBase, graph.BaseEdited
	}
}

func (d *domain) withEdit(edits graph.Edits, edit *graph.Event, when graph.Cond) graph.Edits {
	if d.Possible(when) {
		return append(edits, graph.Carried{Event: edit, When: when})
	}
	return edits
}

func endsWiped(edits graph.Edits) bool {
	return len(edits) > 0 && edits[len(edits)-1].Edit.Op == graph.Wipe
}

// sendPatch is controller-runtime's Patch, and that of a patch helper.
func (d *domain) sendPatch(c *walk.Call, o *object) []*walk.Value {
	given := c.Arg(3)
	if c.Ref.Meaning == library.HelperPatch {
		given = c.Arg(0)
	}
	return d.EachPointee(given, func(given *walk.Value) []*walk.Value {
		write := graph.Write{Verb: graph.Patch, Status: c.Ref.Meaning == library.StatusPatch || d.isStatusClient(c.Arg(0))}
		switch p, known := modelOf[*patch](given); {
		case !known && given.Text == library.MergePatch:
			return d.sendBy(c, d.wholeOf(o, graph.Patch, write.Status), o)
		case !known && given.Text == library.ApplyPatch:
			write.Style, write.Locked, write.Saves, write.Mixed = graph.Applied, graph.True, d.possibleEdits(o), graph.True
		case !known:
			if write.Saves, write.Mixed = d.possibleEdits(o), graph.True; c.Ref.Meaning == library.HelperPatch {
				write.Style = graph.PatchHelper
			}
		case p.style == graph.RawBody:
			return d.sendData(c, write, p.media, p.data, o)
		case p.snapshot != nil:
			write.Style = p.style
			d.describeDiff(&write, &diff{p.snapshot, d.snapshot(o), p})
		default:
			write.Style = p.style
			d.describeDiff(&write, &diff{d.snapshot(p.base), d.snapshot(o), p})
		}
		return d.sendBy(c, &write, o)
	})
}

// sendTypedPatch is client-go's Patch: (client, ctx, name, type, data, options, subresources).
func (d *domain) sendTypedPatch(c *walk.Call) []*walk.Value {
	write := graph.Write{Verb: graph.Patch}
	write.Status = slices.ContainsFunc(d.Items(c.Arg(len(c.Args)-1)), func(sub walk.Item) bool { return sub.Value.Kind == walk.Const && sub.Value.Text != "" })
	return d.sendData(c, write, c.Arg(3), c.Arg(4), d.bearer(d.Resolve(c.Arg(2)), c.Ref.Type))
}

// sendData sends the bytes of a patch to the object, which may be nil.
func (d *domain) sendData(c *walk.Call, blank graph.Write, media, data *walk.Value, o *object) []*walk.Value {
	return d.Each(media, func(media *walk.Value) []*walk.Value {
		return d.EachPointee(data, func(data *walk.Value) []*walk.Value {
			write, target := blank, o
			switch f, isDiff := modelOf[*diff](data); {
			case isDiff:
				write.Style = map[string]graph.Style{library.MergePatchType: graph.MergeDiff, library.StrategicPatchType: graph.StrategicDiff}[media.Text]
				if d.describeDiff(&write, f); c.Ref.Meaning.IsTyped() {
					target = f.after.of
				}
			case media.Text == library.ApplyPatchType:
				write.Style, write.Locked, write.Saves, write.Mixed = graph.Applied, graph.True, d.editsOfAnyCopy(o), graph.True
				if text, _ := textOf(data); patchbody.NamesFinalizers(text) {
					write.Body.Effect = patchbody.Removes // it says which entries are the sender's
				}
			case !d.describeBody(&write, media.Text, data, o):
				write.Saves, write.Mixed = d.editsOfAnyCopy(o), graph.True
			}
			return d.sendBy(c, &write, target)
		})
	})
}

// editsOfAnyCopy gives the unsaved edits of the object, or of all objects if it is nil.
func (d *domain) editsOfAnyCopy(o *object) (edits graph.Edits) {
	copies := d.inOrder
	if o != nil {
		copies = o.self().copies
	}
	for _, each := range copies {
		edits = append(edits, d.possibleEdits(each)...)
	}
	return edits
}

// describeBody fills in what a raw patch says, if its type and text can be read.
func (d *domain) describeBody(write *graph.Write, media string, data *walk.Value, o *object) bool {
	text, known := textOf(data)
	if !known {
		return false
	}
	t, isTemplate := modelOf[*template](data)
	if isTemplate {
		if write.Made = t.at; t.constant {
			write.Text = text
		}
	}
	body, ok := patchbody.Parse(text)
	if write.Body = body; !ok || media != library.MergePatchType && media != library.StrategicPatchType && media != library.JSONPatchType {
		if patchbody.NamesFinalizers(text) {
			write.Body = patchbody.Body{Effect: patchbody.Unclear}
		}
		return false
	}
	write.Style, write.Mixed, write.Locked = graph.RawBody, graph.True, bdd.Const(body.Versioned || body.Tested)
	if media == library.StrategicPatchType {
		write.Style = graph.RawStrategic
	}
	if o == nil && isTemplate && t.owner != nil {
		o = t.owner
	}
	if o != nil && (body.Effect != patchbody.None || strings.Contains(text, patchbody.Hole)) {
		write.Saves = d.editsOfAnyCopy(o)
	}
	if body.Effect.Wipes() && d.foundNoOthers() {
		write.Body.Effect = patchbody.Resends
	}
	return true
}

// foundNoOthers reports whether the code has seen that a finalizer list, or a slice that it was given, holds nothing else.
func (d *domain) foundNoOthers() bool {
	mayHaveOthers := graph.True
	for _, l := range d.lists {
		for _, tested := range [...]graph.Cond{l.foreign, l.nonEmpty} {
			if tested != graph.False {
				mayHaveOthers = d.And(mayHaveOthers, tested)
			}
		}
	}
	return !d.Possible(mayHaveOthers) || slices.ContainsFunc(d.params, func(v *walk.Value) bool { return v.Class == ir.Slice && !d.Possible(d.IsZero(v).Not()) })
}

// handOver records that objects with unsaved edits, and patches, go to code out of view. The doubt names that code, if it is a call.
// It gives the write that stands for the edits, or nil.
func (d *domain) handOver(given []*walk.Value, to *graph.Doubt) *graph.Write {
	var edits graph.Edits
	for _, v := range given {
		d.EachHeld(v, func(held *walk.Value) {
			switch model := held.Model.(type) {
			case *others:
				edits = append(edits, d.editsOfAnyCopy(model.list.owner)...)
			case *snapshot:
				edits = append(edits, model.edits...)
			case *diff:
				edits = append(edits, model.after.edits...)
			case nil:
				if o := d.objects.At(held.Key()); o != nil {
					edits = append(edits, d.possibleEdits(o)...)
				}
			}
		})
		if v.Active {
			d.Each(v, func(v *walk.Value) []*walk.Value { d.handOverBody(v, to); return nil })
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return d.Emit(&graph.Event{Write: &graph.Write{Verb: graph.Handover, Saves: edits, Editor: to}}).Write
}

// handOverIfLost deals with a patch that is given to a client behind an interface. If the events of the call,
// which begin at first, do not show how it is sent, the client counts as out of view.
func (d *domain) handOverIfLost(c *walk.Call, first int) {
	if !c.Ref.Has(ir.Dynamic) || d.Here == nil || c.Func.Returns(library.Error) < 0 || !slices.ContainsFunc(c.Args[1:], isActive) ||
		slices.ContainsFunc(d.Events[first:], func(e *graph.Event) bool { return e.Write != nil && e.Write.Body.Effect != patchbody.None }) {
		return
	}
	for _, v := range c.Args[1:] {
		if v.Kind == walk.Struct || v.Kind == walk.List {
			d.handOverBody(v, &graph.Doubt{Reason: "it is handed to " + calleeName(c) + ", which is not seen to send it", At: d.Place()})
		}
	}
}

// madeAt gives where a struct, or the first one in a list, was written.
func (d *domain) madeAt(v *walk.Value) graph.Place {
	if v.Kind == walk.List {
		return v.Items[0].Value.At
	}
	return v.At
}

func (d *domain) handOverBody(v *walk.Value, to *graph.Doubt) {
	media := library.MergePatchType
	if p, ok := modelOf[*patch](v); ok && p.style == graph.RawBody {
		media, v = d.Resolve(p.media).Text, d.Resolve(p.data)
	} else if (v.Kind == walk.Struct || v.Kind == walk.List) && !isObject(v) && d.holdsPatchText(v) {
		made := d.madeAt(v)
		if v = d.Resolve(d.render(v)); v.Model != nil && made.Valid() {
			v.Model.(*template).at = made
		}
	}
	write := &graph.Write{Verb: graph.Handover, Editor: to}
	if _, isTemplate := modelOf[*template](v); !isTemplate || !d.describeBody(write, media, v, nil) || write.Body.Effect == patchbody.None {
		return
	}
	// The type of a merge patch that is sent out of view is not known, and only null means the same in all.
	if !write.Body.Operations && write.Body.Effect != patchbody.Nullifies {
		write.Style, write.Body.Effect = graph.Unreadable, patchbody.Unclear
	}
	d.Emit(&graph.Event{Write: write})
}
