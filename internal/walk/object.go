package walk

import (
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// The parts of an object's state. The last three are stamps: two copies that hold
// the same one have not changed, or been refreshed, since one was made from the other.
const (
	finalizersField  = "Finalizers"
	versionField     = "ResourceVersion"
	dirtyField       = "$dirty"
	dirtyStatusField = "$dirtyStatus"
	refreshedField   = "$refreshed"
)

// latestField, on an identity, is the stamp of the last request for the object.
const latestField = "$latest"

var trackedFields = [...]string{finalizersField, versionField, dirtyField, dirtyStatusField, refreshedField}

// asObject makes an object of a value whose static type did not say so.
func (w *walker) asObject(s *state, v *Value) *Value {
	if v.kind == address && v.text == "" {
		v = w.deref(s, v, &objectNode)
	}
	if v.kind == null || v.kind == constant {
		return shape(w.fresh(unknown, library.Object), &objectNode)
	}
	if !v.isObject() {
		v.class, v.root, v.within, v.from = library.Object, v, v, 0
	}
	return v
}

func (w *walker) part(object *Value, name string) *Value { return w.fieldOf(object, name, &otherNode) }

// meta reads a field of an object's metadata.
func (w *walker) meta(s *state, object *Value, name string) *Value {
	object = w.asObject(s, object)
	switch name {
	case finalizersField:
		return w.finalizers(s, object)
	case "DeletionTimestamp":
		v, _ := w.intern(valueKey{kind: timestamp, x: object.self()}, library.Other)
		v.from, v.root = FromDeletion, object.self()
		return v
	case "Name", "Namespace", "UID":
		if !object.built {
			object = object.self()
		}
	case "Labels", "Annotations":
		return w.selected(s, object, name, &mapNode)
	}
	return w.selected(s, object, name, &otherNode)
}

var mapNode = ir.Node{Class: library.Map}

func (w *walker) setMeta(s *state, object *Value, name string, v *Value, site int32) {
	object = w.asObject(s, object)
	switch {
	case name == finalizersField:
		w.setFinalizers(s, object, v, site)
	case name == versionField && v == w.constant("", library.String):
		s.store(w.part(object, name), w.blank)
	case object.built:
		s.store(w.part(object, name), v)
	default:
		w.setField(s, w.part(object, name), v)
	}
}

// setKind recognises a Node that is read as metadata only, or unstructured.
func (w *walker) setKind(s *state, object, kind *Value) {
	if kind.kind == literal {
		kind = w.selected(s, kind, "Kind", &otherNode)
	}
	if text, _ := kind.Const(); text == library.KindName(library.NodeKind) && object.within != nil {
		object.within.hint = library.NodeKind
	}
}

// setNested stores into the content of an unstructured object.
func (w *walker) setNested(s *state, content, v, path *Value, site int32) {
	if len(path.elems) == 2 && path.elems[0].text == "metadata" && path.elems[1].text == "finalizers" && content.kind == field && content.x.isObject() {
		w.setFinalizers(s, content.x, v, site)
	} else {
		w.disturb(s, content)
	}
}

// dirty notes that v, an object or a part of one other than its finalizers, may have changed.
func (w *walker) dirty(s *state, v *Value) {
	stamp := dirtyField
	if v.from.Has(FromStatus) {
		stamp = dirtyStatusField
	}
	if object := v.within; object != nil && !object.built {
		s.store(w.part(object, stamp), w.stamp())
	}
}

// stamp is the same for all the states at one step, so that they can still be joined for free.
func (w *walker) stamp() *Value {
	if w.stamped != w.steps || w.lastStamp == nil {
		w.stamped, w.lastStamp = w.steps, w.fresh(unknown, library.Other)
	}
	return w.lastStamp
}

func (w *walker) copyObject(s *state, n *ir.Node, source *Value) *Value {
	source = w.asObject(s, source)
	v, made := w.intern(valueKey{node: n, frame: w.frame, x: source}, source.class)
	if made {
		shape(v, &ir.Node{Class: source.class, Named: source.named})
		v.hint, v.solid, v.at = n.Named, true, w.place(n.Site)
		v.kind, v.entries, v.built = source.kind, source.entries, source.built
		if !source.built {
			v.kind = unknown
		}
	}
	w.overwrite(s, v, source)
	return v
}

// overwrite makes target a copy of source.
func (w *walker) overwrite(s *state, target, source *Value) {
	target, source = w.asObject(s, target), w.asObject(s, source)
	if target == source || source.built && !target.built {
		return
	}
	if !source.built {
		if target.self() != w.graph.Subject && source.self() != target {
			target.identity = source.self()
		}
		target.built, target.read, target.item = false, source.read, source.item
		target.shared = target.shared || source.read == nil
	}
	for _, name := range trackedFields {
		s.store(w.part(target, name), s.load(w.part(source, name)))
	}
}

// refresh records that a response has replaced the object's contents.
func (w *walker) refresh(s *state, object *Value) {
	object.built = false
	s.heap = without(s.heap, func(e stored) bool { return e.place.within == object && e.place.from&FromStatus == 0 })
	s.store(w.part(object, refreshedField), w.stamp())
	w.advance(s, object)
}

// advance records that the server may now hold a newer version than any copy of the object but a refreshed one.
func (w *walker) advance(s *state, object *Value) {
	s.store(w.part(object.self(), latestField), w.stamp())
}

// eachHeld calls visit for v and for what v holds in its fields and elements.
func (w *walker) eachHeld(s *state, v *Value, visit func(*Value)) {
	const depth = 3
	var descend func(v *Value, left int)
	descend = func(v *Value, left int) {
		visit(v)
		if left == 0 || v.isObject() || v.class == library.Context || v.kind == constant {
			return
		}
		for _, e := range v.entries {
			descend(e.value, left-1)
		}
		for _, e := range v.elems {
			descend(e, left-1)
		}
		if v.kind == function && v.x != nil {
			descend(v.x, left-1)
		}
		for _, e := range s.heap {
			if e.place.kind == field && e.place.x == v || v.kind == address && e.place == v.x {
				descend(e.value, left-1)
			}
		}
	}
	descend(v, depth)
}

// disturb records that code out of view may have changed v or what it points to.
func (w *walker) disturb(s *state, v *Value) {
	switch {
	case v.kind == address && v.text == "":
		s.store(v.x, w.computed("disturbed", &otherNode, v, w.stamp()))
	case v.kind == builder:
		v.controller.Unreadable = true
	case v.kind == stranger || v.kind == candidate || v.kind == address && v.text == finalizersField:
		s.unsure = true
	case v.within != nil && v.class != library.String && v.class != library.Bool && v.class != library.Number && v.from&FromName == 0:
		object := v.within
		w.dirty(s, v)
		s.facts = without(s.facts, func(f fact) bool { return f.test.root == object && f.test.kind < deleting })
		if v == object && !object.built {
			v = w.fieldOf(object, "Status", &otherNode)
		}
		if v.kind == field && v.from&FromStatus != 0 {
			s.store(v, w.changed(v, w.null))
		}
	case v.kind == literal && v.class != library.Slice:
		v.shared = true
		s.heap = without(s.heap, func(e stored) bool { return e.place.x == v && e.value.class == library.Bool })
	}
}
