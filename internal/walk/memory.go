package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

func sourceOf(objectField string) Source {
	switch objectField {
	case "Spec":
		return FromSpec
	case "Status":
		return FromStatus
	case "Data":
		return FromData
	case versionField, "CreationTimestamp", "UID":
		return FromNewness
	case "Items":
		return FromItems
	case "Name", "Namespace":
		return FromName
	case "Labels", "Annotations":
		return FromLabels
	case "Generation":
		return FromGeneration
	case "OwnerReferences":
		return FromOwner
	case finalizersField:
		return FromFinalizers
	}
	return FromObject
}

// fieldOf gives the place x.name.
func (w *walker) fieldOf(x *Value, name string, n *ir.Node) *Value {
	v, made := w.intern(valueKey{kind: field, text: name, x: x}, n.Class)
	if !made {
		return v
	}
	v.within = x.within
	switch {
	case x.isObject():
		v.from, v.root = sourceOf(name), x
	case x.kind != literal:
		v.derive(x)
	}
	if v.handed = x.handed; n.Has(ir.Immutable) {
		v.from |= FromImmutable
	}
	return shape(v, n)
}

// selected reads x.name.
func (w *walker) selected(s *state, x *Value, name string, n *ir.Node) *Value {
	switch x.kind {
	case address:
		return w.selected(s, w.deref(s, x, &otherNode), name, n)
	case timestamp:
		return x
	case result:
		if name == library.RequeueAfter {
			return x.x
		}
		return x.y
	default:
	}
	place := w.fieldOf(x, name, n)
	if v := s.load(place); v != nil {
		return v
	}
	if x.kind != literal || x.isObject() && !x.built {
		return place
	}
	v := x.entry(name)
	switch flag := n.Class == library.Bool; {
	case flag && x.shared:
		return place
	case v != nil:
		return v
	case flag && x.class == library.Struct:
		return w.no
	}
	return place
}

func (w *walker) addressOf(s *state, n *ir.Node) *Value {
	key := valueKey{kind: address, text: n.Text}
	if n.Op == ir.Meta {
		key.x = w.eval(s, &n.Kids[0])
	} else {
		key.x = w.cell(n)
	}
	v, made := w.intern(key, library.Other)
	if made && n.Op == ir.Meta {
		v.from, v.root, v.within = sourceOf(n.Text), key.x, key.x
	} else if made {
		v.derive(w.eval(s, n))
	}
	return v
}

func (w *walker) deref(s *state, pointer *Value, n *ir.Node) *Value {
	switch {
	case pointer.kind == address && pointer.text != "":
		return w.meta(s, pointer.x, pointer.text)
	case pointer.kind == address:
		return w.seenAs(s.load(pointer.x), n)
	case pointer.class != library.Other:
		return pointer // the address of a field or a literal is its value
	}
	return w.selected(s, pointer, "*", n)
}

func (w *walker) assign(s *state, n *ir.Node) {
	v := w.eval(s, &n.Kids[1])
	if n.Has(ir.Whole) {
		target := w.asObject(s, w.eval(s, &n.Kids[0]))
		if v.built && !target.built {
			w.dirty(s, target)
			w.setFinalizers(s, target, w.finalizers(s, v), n.Site)
		}
		w.overwrite(s, target, v)
	} else {
		before := s.last
		w.put(s, &n.Kids[0], v, n.Site)
		if source := &n.Kids[1]; s.last != before && s.last.Edit != nil && source.Op == ir.Local {
			s.last.Edit.Given = slices.ContainsFunc(w.frame.fn.Params, func(p ir.Node) bool { return p.Op == ir.Local && p.N == source.N })
		}
	}
}

// put stores v in the place that target denotes.
func (w *walker) put(s *state, target *ir.Node, v *Value, site int32) {
	if v.kind == null && target.Class == library.Slice {
		v = w.slice(nil, false)
	} else if v.kind == literal && target.Class == library.Error {
		v = w.ownFailure(s, v)
	}
	switch target.Op {
	case ir.Local:
		s.locals.set(target.N, v)
	case ir.Cell:
		s.store(w.cell(target), v)
	case ir.Meta:
		w.setMeta(s, w.eval(s, &target.Kids[0]), target.Text, v, site)
	case ir.Deref:
		w.putThrough(s, w.eval(s, &target.Kids[0]), v, site)
	case ir.Field:
		owner := &target.Kids[0]
		switch x := w.eval(s, owner); {
		case owner.Class != library.Result:
			w.setField(s, w.fieldOf(x, target.Text, target), v)
		case x.kind == address:
			w.putThrough(s, x, w.withField(w.deref(s, x, owner), target.Text, v), site)
		default:
			w.put(s, owner, w.withField(x, target.Text, v), site)
		}
	case ir.Index:
		w.setElement(s, target, v)
	default:
		v.shared = true
	}
}

func (w *walker) putThrough(s *state, pointer, v *Value, site int32) {
	switch {
	case pointer.kind == address && pointer.text != "":
		w.setMeta(s, pointer.x, pointer.text, v, site)
	case pointer.kind == address:
		s.store(pointer.x, v)
	case pointer.kind == field:
		w.setField(s, pointer, v)
	default:
		w.setField(s, w.fieldOf(pointer, "*", &otherNode), v)
	}
}

func (w *walker) setField(s *state, place, v *Value) {
	if object := place.x.within; object != nil {
		w.dirty(s, place)
		if v.weight == 0 && w.graph.Subject != nil && object.self() != w.graph.Subject && !object.built &&
			!place.from.Has(FromStatus|FromData) && s.load(place) == nil {
			return // of another object, only what can be awaited is asked about
		}
		if v.within != object {
			v = w.changed(place, v)
		}
	} else if v.weight == 0 && place.x.kind == unknown && !place.handed && s.load(place) == nil {
		return // nothing will ask
	}
	s.store(place, v)
}

// changed gives what a field of an object holds after v was stored to it.
func (w *walker) changed(place, v *Value) *Value {
	if v.kind == constant || v.root != nil || v.weight&1 == 1 {
		return v
	}
	now, made := w.intern(valueKey{text: "changed", x: place, y: v}, v.class)
	if made {
		now.from, now.within = FromChange|place.from&FromStatus, place.within
	}
	return now
}

func (w *walker) setElement(s *state, target *ir.Node, v *Value) {
	container, index := w.eval(s, &target.Kids[0]), w.eval(s, &target.Kids[1])
	if (container.from|index.from|v.from)&FromFinalizers != 0 && v.kind != list {
		s.unsure = true
	}
	if container.class == library.Map && index.kind == constant {
		w.setField(s, w.fieldOf(container, index.text, target), v)
		return
	}
	v.shared = true
	if container.within != nil {
		w.dirty(s, container)
	} else if container.class == library.Map {
		container.open = true
	} else if owner := &target.Kids[0]; owner.Op == ir.Local || owner.Op == ir.Cell {
		w.put(s, owner, w.here(target, container, v), 0)
	}
}
