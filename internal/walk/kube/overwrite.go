package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// An object that the code made, and never read, has none of the live object's finalizers. Sending it can replace them.

// versionOf gives the resourceVersion that the code has given the copy, or nil's value.
func (d *domain) versionOf(o *object) *walk.Value {
	if o.built && !o.value.Has(versionSlot) && o.value.Has(library.VersionField) {
		return d.Get(o.value, library.VersionField, &stringNode)
	}
	return d.version(o)
}

// isBlank gives the condition that the code has emptied the resourceVersion.
func (d *domain) isBlank(version *walk.Value) graph.Cond {
	return d.Fold(version, func(v *walk.Value) graph.Cond {
		if v.Kind == walk.Const && v.Text == "" {
			return graph.True
		}
		return graph.False
	})
}

// overwriteBy describes an Update of a copy that has only the resourceVersion of the live object. For any other it gives nil.
func (d *domain) overwriteBy(c *walk.Call, o *object) *graph.Overwrite {
	isRead := o.Fetched != nil && (!o.Item || o.Fetched.Read.Verb == graph.List) // and not only computed from something that was
	if isRead || o.mayBeFetched || o.adopted || o.self() == d.subject {
		return nil
	}
	overwrite := &graph.Overwrite{Stamped: o.stamped, Doubt: o.merged}
	overwrite.When = d.Fold(d.versionOf(o), func(v *walk.Value) graph.Cond {
		if v.Kind != walk.Field || v.Text != library.VersionField || !isObject(v.X) {
			return graph.False
		}
		if live := d.objectOf(v.X); live == o || live.Fetched == nil && (live.self() == o.self() || !live.Param && !live.mayBeFetched) {
			return graph.False
		}
		return graph.True
	})
	if !d.Possible(overwrite.When) || o.built && hasLiveEntries(d.finalizers(o)) {
		return nil
	}
	if !overwrite.Stamped.Valid() {
		overwrite.Stamped = o.at
	}
	if args := c.Stmt.Args(); c.Ref.Meaning.IsTyped() {
		overwrite.Generic = c.Ref.Type == ""
	} else {
		overwrite.Generic = len(args) > 2 && args[2].Type == ""
	}
	overwrite.Generic = overwrite.Generic && !d.spellsOutOtherKind(o)
	return overwrite
}

// spellsOutOtherKind reports whether the copy is an unstructured literal that names its kind, and that is not Service.
func (d *domain) spellsOutOtherKind(o *object) bool {
	return o.value.Kind == walk.Struct && o.value.Node != nil && ir.Any(o.value.Node.Operands, func(n ir.Node) bool {
		return n.Op == ir.Entry && n.Type == "kind" && n.X().Op == ir.Const && n.X().Text != library.KindName(library.ServiceKind)
	})
}

func hasLiveEntries(list *walk.Value) bool { return list.From.Has(graph.FromFinalizers) }

// mayBeSourceOf reports whether the argument of a call that is not entered is a fetched object, of which the result may be a copy.
func (d *domain) mayBeSourceOf(arg, result *walk.Value) bool {
	o := d.objects.At(d.Resolve(arg).Key())
	return o != nil && (o.Fetched != nil || o.mayBeFetched) && o.value.Type == result.Type
}

// noteMerge records that a call out of view, which is given several objects, may copy the finalizers of one to another.
func (d *domain) noteMerge(c *walk.Call) {
	var objects []*object
	for _, v := range c.Args {
		if c.Func == nil && v.Within != nil && (v.Within == v || v.From&graph.ObjectSources == graph.FromObject && v.Class == ir.Map) { // it, or its unstructured content
			objects = append(objects, d.objectOf(v.Within))
		}
	}
	for i := 0; len(objects) > 1 && i < len(objects); i++ {
		objects[i].merged = &graph.Doubt{Reason: calleeName(c) + ", which is not followed, may copy the finalizers", At: d.Place()}
	}
}

// describeStubs fills in what a diff of two objects that were never read does to the finalizers.
func (d *domain) describeStubs(write *graph.Write, f *diff) {
	before, after := f.before.list, f.after.list
	if before == nil || after == nil || before == after || write.Style != graph.MergeDiff {
		return
	}
	_, known := d.Elements(after)
	switch {
	case hasLiveEntries(before) || hasLiveEntries(after):
		write.Body.Effect = patchbody.Resends
	case !known && slices.ContainsFunc(d.Items(after), func(item walk.Item) bool { return item.Spread }):
		write.Body.Effect = patchbody.Unclear
	case !d.Possible(d.IsZero(after).Not()) && d.Possible(d.IsZero(before).Not()):
		write.Body.Effect = patchbody.Nullifies
	case d.Possible(d.IsZero(after).Not()):
		write.Body.Effect = patchbody.Fixed
	default:
		return
	}
	if write.Style = graph.RawBody; f.before.version == f.after.version {
		write.Locked = f.by.locked
	}
}
