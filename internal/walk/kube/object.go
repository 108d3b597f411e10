package kube

import (
	"cmp"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// object is one copy in memory of an API object. An object and its metadata are one thing.
type object struct {
	*graph.Object
	value *walk.Value
	// original is the first copy, and nil in that one. That one lists all the copies.
	original *object
	copies   []*object
	// built is true for a literal that no request has filled. Its finalizers are an ordinary slice.
	built bool
	reads int
	// sharesWith is the source of a shallow copy, whose maps and slices are this one's too.
	sharesWith *object
	// at and copied say where and when the copy was made.
	at     graph.Place
	copied int
	// pending are the edits of the finalizers that no write has sent.
	pending graph.Edits
	history []change
	// filledAt is where a read last filled the copy, or the one that it was made from. It is nil if none did.
	// madeAt is where the copy itself was made.
	filledAt, madeAt *graph.Node
	// askedAs is the name by which a Get asked for the object, or nil.
	askedAs *walk.Value
	// first is the finalizer list before the walk, once that has been asked for.
	first *walk.Value
	// mayBeFetched is true if a request that the walk did not see may have filled the copy.
	mayBeFetched bool
	// emptyOnError is true if a failed read leaves the copy with no name.
	emptyOnError bool
	// stamped is where the code last set the resourceVersion, and adopted is true if on some path it has set the finalizers to a live list.
	stamped graph.Place
	adopted bool
	// merged is a call out of view that had the copy together with another object, or nil.
	merged *graph.Doubt
}

// Slots of an object's value. The last two are the original's.
const (
	listSlot    = "$finalizers"
	versionSlot = "$version" // nil until the code sets the resourceVersion
	storedSlot  = "$stored"  // the finalizers that the server has
	metaSlot    = "$meta."   // and a field's name: what all copies share
)

func isObject(v *walk.Value) bool { return v.Class == library.Object || v.Class == library.ObjectList }

// self is the copy that stands for all copies of the object.
func (o *object) self() *object {
	for o.original != nil {
		o = o.original
	}
	return o
}

// kind is "" if it is not known. A generic helper's object may get one later, from its caller's types.
func (o *object) kind() string {
	o.Type = cmp.Or(o.value.Type, o.Type, o.value.Hint)
	if self := o.self(); o.Type == "" && self != o {
		return self.kind()
	}
	return o.Type
}

// becomeCopyOf records that o is the same API object as other.
func (o *object) becomeCopyOf(other *object) {
	if other = other.self(); other != o && other != o.original {
		o.original, o.Original, other.copies = other, other.Object, append(other.copies, o)
	}
}

// objectOf gives the object that v is, or points to. It makes one of a value whose type did not say so.
func (d *domain) objectOf(v *walk.Value) *object {
	if o := d.objects.At(v.Key()); o != nil {
		return o
	}
	switch {
	case v.Kind == walk.Choice:
		return d.objectOf(d.Pointees(v)[0].Value)
	case v.Kind == walk.Pointer || v.IsBox():
		return d.objectOf(d.Deref(v, &objectNode))
	case v.Kind == walk.Nil || v.Kind == walk.Const || v.Kind == walk.List || v.Kind == walk.Modelled:
		return d.objectOf(d.Fresh(&objectNode))
	case !isObject(v) && v.Kind == walk.Struct && v.Class == ir.Struct && d.Program.Types[v.Type] != nil:
		return d.objectOf(d.Computed("wrapped", &objectNode, v)) // it stands for an object that it holds
	case !isObject(v) && v.Root != v:
		v.Class, v.Root, v.Within, v.From = library.Object, v, v, graph.FromObject
	}
	o := &object{Object: &graph.Object{Param: v.Given, Shared: v.Given, Deleting: d.Unknown()}, value: v, built: v.Kind == walk.Struct, at: v.At}
	o.copies, d.inOrder = []*object{o}, append(d.inOrder, o)
	d.objects.Set(v.Key(), o)
	if v.Kind == walk.Field && v.Text == "[]" {
		if o.Item = true; v.X.Root != nil && v.X.Root != v {
			list := d.objectOf(v.X.Root)
			o.Fetched, o.filledAt, o.Cached = list.Fetched, list.filledAt, list.Cached && v.X == list.value
		}
	}
	if o.built {
		d.adoptMetadata(o)
	}
	return o
}

// adoptMetadata completes a literal whose metadata, or unstructured content, was made elsewhere.
func (d *domain) adoptMetadata(o *object) {
	if o.value.Has("Object") {
		o.built = false
	}
	if o.value.Has("ObjectMeta") {
		meta := d.objectOf(d.Get(o.value, "ObjectMeta", &objectNode))
		if o.built = meta.built; meta.built {
			for _, name := range meta.value.Fields() {
				d.Init(o.value, name, d.Get(meta.value, name, &otherNode))
			}
		}
	}
}

// eachObject runs then for each object that v can be.
func (d *domain) eachObject(v *walk.Value, then func(*object) []*walk.Value) []*walk.Value {
	if v.Kind == walk.Pointer || v.IsBox() {
		v = d.Deref(v, &objectNode)
	}
	return d.EachPointee(v, func(v *walk.Value) []*walk.Value { return then(d.objectOf(v)) })
}

var sources = map[string]graph.Source{
	"Name": graph.FromName, "Namespace": graph.FromName, "Spec": graph.FromSpec, library.StatusField: graph.FromStatus, "Data": graph.FromData,
	library.VersionField: graph.FromNewness, "CreationTimestamp": graph.FromNewness, "UID": graph.FromNewness,
	"Items": graph.FromItems, "Labels": graph.FromLabels, "Annotations": graph.FromLabels, "Generation": graph.FromGeneration,
	"OwnerReferences": graph.FromOwner, library.FinalizersField: graph.FromFinalizers, library.DeletionField: graph.FromDeletion,
}

// Describe implements [walk.Domain].
func (d *domain) Describe(v, owner *walk.Value, n *ir.Node) {
	if owner != nil && isObject(owner) && v.Text != "[]" {
		v.From, v.Root = cmp.Or(sources[v.Text], graph.FromObject)|owner.From&graph.FromOld, owner
	}
	if n.Has(ir.Immutable) {
		v.From |= graph.FromImmutable
	}
	switch {
	case isObject(v):
		v.Root, v.Within, v.From = v, v, graph.FromObject|v.From&(graph.FromLimit|graph.FromUnseen|graph.FromOld)
		v.Escaped = v.Kind == walk.Struct // no rule needs a built object's unset fields to be zero
		v.Active = d.WiringOnly && v.Kind == walk.Struct
	case n.Op == ir.Global && n.Class == ir.Error:
		v.Kind, v.Model, v.From, v.NonZero, v.Active = walk.Modelled, d.sentinel(n.Meaning), graph.FromError, true, true
	case d.WiringOnly && v.Kind == walk.Struct && !v.Escaped && d.Program.Types[v.Type] != nil:
		d.structs = append(d.structs, v)
	case v.Type == library.LockType:
		v.Active = true
	}
}

// Load implements [walk.Domain]. It reads a field of an object's metadata.
func (d *domain) Load(owner *walk.Value, field *ir.Node) *walk.Value {
	return d.meta(d.objectOf(owner), field.Text)
}

func (d *domain) meta(o *object, name string) *walk.Value {
	switch name {
	case library.FinalizersField:
		return d.finalizers(o)
	case "Labels", "Annotations":
		return d.Get(o.value, name, &ir.Node{Class: ir.Map})
	case "OwnerReferences":
		return d.Get(o.value, name, &sliceNode)
	case "Name", "Namespace", "UID", library.DeletionField:
		if !o.built {
			return d.sharedField(o.self(), name)
		}
	}
	return d.Get(o.value, name, &otherNode)
}

// sharedField gives a field that is the same in all copies, and that code does not change.
func (d *domain) sharedField(o *object, name string) *walk.Value {
	if slot := metaSlot + name; o.value.Has(slot) {
		return d.Get(o.value, slot, &otherNode)
	}
	v := d.Fresh(&stringNode)
	v.Kind, v.X, v.Text, v.From, v.Root, v.Given = walk.Field, o.value, name, sources[name]|o.value.From&graph.FromOld, o.value, o.value.Given
	if d.Init(o.value, metaSlot+name, v); name == library.DeletionField {
		v.Class = ir.Other
		d.Init(v, "Time", v)
		if o.Deleting != graph.False {
			d.Announce(&walk.Test{Form: graph.IsDeleting, X: v, Holds: o.Deleting})
		}
	}
	return v
}

// Store implements [walk.Domain]. It sets a field of an object's metadata.
func (d *domain) Store(owner *walk.Value, field *ir.Node, v *walk.Value, assign *ir.Node) {
	switch o := d.objectOf(owner); field.Text {
	case library.FinalizersField:
		d.setFinalizers(o, v, isParam(d.Place().Func, assign))
	case library.VersionField:
		d.version(o)
		d.Set(o.value, versionSlot, &otherNode, v)
		o.stamped = d.Place()
	default:
		d.meta(o, field.Text)
		d.Set(o.value, field.Text, field, v)
		d.note(o, changedSpec)
	}
}

// isParam reports whether the statement stores a parameter of its function.
func isParam(fn *ir.Func, assign *ir.Node) bool {
	return assign.Op == ir.Assign && assign.Value().Op == ir.Local &&
		ir.Any(fn.Params, func(param ir.Node) bool { return param.N == assign.Value().N })
}

func (d *domain) version(o *object) *walk.Value {
	d.Init(o.value, versionSlot, d.Nil)
	return d.Get(o.value, versionSlot, &otherNode)
}

func (d *domain) copyObject(source *object, n *ir.Node) *object {
	typed := ir.Node{Op: ir.Literal, Class: source.value.Class, Type: source.value.Type, Syntax: n.Syntax}
	v := d.Fresh(&typed)
	if source.built {
		v = d.NewStruct(&typed)
		for _, name := range source.value.Fields() {
			d.Init(v, name, d.Get(source.value, name, &otherNode))
		}
		if source.value.Has(versionSlot) {
			d.Init(v, versionSlot, d.version(source))
		}
	}
	v.From |= source.value.From & graph.FromOld
	v.Hint, v.NonZero = cmp.Or(n.Type, source.kind()), true
	o := d.objectOf(v)
	if o.at, o.stamped, o.adopted = d.PlaceOf(n.Syntax), source.stamped, source.adopted; n.Has(ir.ByValue) {
		o.sharesWith = source
	}
	d.copyState(o, source)
	return o
}

// Overwrite implements [walk.Domain].
func (d *domain) Overwrite(target, source *walk.Value, _ *ir.Node) {
	switch to, from := d.objectOf(target), d.objectOf(source); {
	case to == from:
	case from.built && to.built:
		d.ShareFields(to.value, from.value)
	case from.built:
		d.note(to, changedSpec)
		d.setFinalizers(to, d.finalizers(from), false)
	default:
		if to.built {
			to.value.Refill()
		}
		to.at = d.Place()
		d.copyState(to, from)
	}
}

// copyState makes target a copy of a source that is not built.
func (d *domain) copyState(target, source *object) {
	if source.built {
		return
	}
	if target.self() != d.subject {
		target.becomeCopyOf(source)
	}
	target.built, target.Fetched, target.Item = false, source.Fetched, source.Item
	target.mayBeFetched, target.adopted, target.merged = source.mayBeFetched, source.adopted, source.merged
	target.filledAt, target.madeAt = source.filledAt, d.Here
	target.Shared = target.Shared || source.Fetched == nil && source.self() != d.subject
	d.setList(target, d.finalizers(source))
	d.version(target)
	d.Set(target.value, versionSlot, &otherNode, d.version(source))
	d.dropPending(target)
	for _, edit := range d.possibleEdits(source) {
		target.pending = append(target.pending, graph.Carried{Event: edit.Event, When: d.And(edit.When, d.Passed(d.Here))})
	}
	d.inheritHistory(target, source)
}

// setKind recognises a Node that is read as metadata only, or unstructured.
func (d *domain) setKind(v, kind *walk.Value) {
	if kind.Kind == walk.Struct {
		kind = d.field(kind, "Kind", ir.String)
	}
	if kind.Kind == walk.Const && kind.Text == library.KindName(library.NodeKind) && v.Within != nil {
		d.objectOf(v.Within).Type = library.NodeKind
	}
}

// setNested stores into the content of an unstructured object.
func (d *domain) setNested(content, v, path *walk.Value) {
	steps, _ := d.Elements(path)
	if len(steps) == 2 && steps[0].Text == "metadata" && steps[1].Text == "finalizers" && content.Kind == walk.Field && isObject(content.X) {
		d.setFinalizers(d.objectOf(content.X), v, false)
	} else {
		d.disturb(content, false)
	}
}

// Escaped implements [walk.Domain].
func (d *domain) Escaped(v *walk.Value) {
	d.EachHeld(v, func(held *walk.Value) {
		if isObject(held) {
			o := d.objectOf(held)
			o.Shared, o.Kept = true, true
			d.note(o, escaped)
		} else if wired, ok := modelOf[*controller](held); ok {
			wired.lose()
		}
	})
}
