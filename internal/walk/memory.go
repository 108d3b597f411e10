package walk

import (
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
)

// slot is a field of a value. Names that start with "$" are the domain's, and no code can change them.
type slot struct {
	name  string
	value *Value
	// changed is what the field holds once code out of view has set it.
	changed *Value
}

const (
	// pointee is the slot that a pointer to anything but a field points to.
	pointee = "*"
	// contents is the slot of a map or a channel that holds its List.
	contents = "[]"
)

func (v *Value) slot(name string) *slot {
	for i := range v.slots {
		if v.slots[i].name == name {
			return &v.slots[i]
		}
	}
	return nil
}

// Fields gives the names of the fields that have been read or set.
func (v *Value) Fields() []string {
	var names []string
	for _, s := range v.slots {
		if s.name != contents && !strings.HasPrefix(s.name, "$") {
			names = append(names, s.name)
		}
	}
	return names
}

// NewStruct gives a struct of the node's type whose fields are all zero.
func (w *Walker) NewStruct(n *ir.Node) *Value {
	v := w.newValue(Struct, n.Class)
	v.Node, v.At, v.Escaped = n, w.PlaceOf(n.Syntax), w.initial
	if t := w.Program.Types[n.Type]; t != nil {
		v.Active = slices.ContainsFunc(t.Methods, func(id string) bool {
			method := w.Program.Funcs[id]
			return method != nil && method.Is(ir.Relevant)
		})
	}
	return w.describe(v, nil, n)
}

// Init gives a field its value on every path, unless it has one.
func (w *Walker) Init(owner *Value, name string, v *Value) {
	if owner.slot(name) == nil {
		if len(owner.slots) == cap(owner.slots) {
			owner.slots = append(w.slots.Make(2*len(owner.slots) + 1)[:0], owner.slots...)
		}
		owner.slots = append(owner.slots, slot{name: name, value: v})
		owner.Active = owner.Active || v.Active && owner.Kind == Struct && name[0] != '$'
	}
}

// Has reports whether the field has been read or set.
func (v *Value) Has(name string) bool { return v.slot(name) != nil }

// Get reads a field of a value that is no Choice. The node gives the field's type.
func (w *Walker) Get(owner *Value, name string, n *ir.Node) *Value {
	v := w.current(w.ensure(owner, name, n).value)
	if v.Kind != Choice || name[0] == '$' || v.Active || owner.Within == nil && (owner.IsBox() || v.hasKnownSide) {
		return v
	}
	return w.simplify(v, owner)
}

// maxStores is how many stores to a field of data, each on some paths, make it unknown.
const maxStores = 3

// simplify gives the value of a field of data that was set on some paths. Such fields are set all over
// a program, and knowing just when would tie each test of them to all that code.
func (w *Walker) simplify(v, owner *Value) *Value {
	c := w.cacheOf(v)
	if c.unknown != nil {
		return c.unknown
	}
	stores := 0
	for chain := v; chain.Kind == Choice && stores < maxStores; chain = chain.Y {
		if chain.node == nil || w.Possible(chain.Cond) {
			stores++
		}
		if chain.node != nil && chain.node.Dominates(w.Here) {
			break
		}
	}
	if stores < maxStores && !v.X.IsCompound() {
		return w.Resolve(v)
	}
	c.unknown = w.newValue(Unknown, v.Class).Derive(owner, v)
	c.unknown.From |= graph.FromChange
	c.unknown.Within = owner.Within
	return c.unknown
}

func (w *Walker) ensure(owner *Value, name string, n *ir.Node) *slot {
	if s := owner.slot(name); s != nil {
		return s
	}
	if owner.Kind == Nil || owner.Kind == Const { // these are shared
		return &slot{value: w.Fresh(n)}
	}
	var first *Value
	switch {
	case owner.Kind != Struct || owner.Escaped:
		if first = w.fieldOf(owner, name, n); n.Op == ir.Field && len(w.Program.StoresTo(n)) > 0 {
			w.initialiseField(owner, n, first)
		} else if owner.lentAt != graph.False && n.Class == ir.Struct && !n.Has(ir.ByValue) {
			first = w.Choose(owner.lentAt, first, w.Nil)
		}
	case n.Has(ir.ByValue):
		first = w.NewStruct(n)
	default:
		first = w.Zero(n.Class)
	}
	w.Init(owner, name, first)
	return owner.slot(name)
}

// fieldOf gives the unknown value that a field held before the walk.
func (w *Walker) fieldOf(owner *Value, name string, n *ir.Node) *Value {
	v := w.newValue(Field, n.Class)
	v.X, v.Text, v.Within, v.Given, v.NonZero = owner, name, owner.Within, owner.Given, n.Has(ir.ByValue)
	if owner.Kind != Struct {
		v.Derive(owner)
	}
	return w.describe(v, owner, n)
}

// Set stores to a field of a value that is no Choice, on the paths through here.
func (w *Walker) Set(owner *Value, name string, n *ir.Node, v *Value) {
	w.setWhen(graph.True, owner, name, n, v)
}

func (w *Walker) setWhen(cond graph.Cond, owner *Value, name string, n *ir.Node, v *Value) {
	s := w.ensure(owner, name, n)
	switch {
	case w.initial || owner.Kind == Struct && owner.born == w.Here && cond == graph.True:
		s.value = v
	case cond == graph.True:
		s.value = w.choiceAt(w.Here, v, s.value)
	default:
		s.value = w.Choose(w.And(w.Passed(w.Here), cond), v, s.value)
	}
	owner.Active = owner.Active || v.Active && owner.Kind == Struct && name[0] != '$'
}

// Load reads the field that a Field node names.
func (w *Walker) Load(owner *Value, field *ir.Node) *Value {
	return w.Map(owner, func(owner *Value) *Value {
		switch {
		case field.Has(ir.Metadata):
			return w.domain.Load(owner, field)
		case owner.Kind == Modelled:
			return w.Computed(field.Text, field, owner)
		}
		return w.Get(owner, field.Text, field)
	})
}

// store sets the field that a Field node names.
func (w *Walker) store(owner *Value, field *ir.Node, v *Value, assign *ir.Node) {
	if field.Has(ir.Metadata) {
		w.EachPointee(owner, func(owner *Value) []*Value {
			w.domain.Store(owner, field, v, assign)
			return nil
		})
		return
	}
	for _, c := range w.Pointees(owner) {
		if c.Value.Within != nil {
			w.domain.Changed(w.ensure(c.Value, field.Text, field).original(c.Value))
		}
		w.setWhen(c.When, c.Value, field.Text, field, v)
	}
	w.domain.Stored(field, v)
}

// original gives the value that the field first held, if that tells which part of its owner it is, or else the owner.
func (s *slot) original(owner *Value) *Value {
	v := s.value
	for v.Kind == Choice {
		v = v.Y
	}
	if v.Kind == Field && v.X == owner && v.Within == owner.Within {
		return v
	}
	return owner
}

// Deref reads what a pointer points to.
func (w *Walker) Deref(pointer *Value, n *ir.Node) *Value {
	return w.Map(pointer, func(pointer *Value) *Value {
		if pointer.Kind == Pointer {
			return w.Load(pointer.X, pointer.Node)
		}
		return w.Get(pointer, pointee, n)
	})
}

// IsBox reports whether v points to a variable.
func (v *Value) IsBox() bool { return v.Kind == Struct && v.Node.Op == ir.Box }

// StoreThrough sets what a pointer points to.
func (w *Walker) StoreThrough(pointer, v *Value, assign *ir.Node) {
	w.EachPointee(pointer, func(pointer *Value) []*Value {
		if pointer.Kind == Pointer {
			w.store(pointer.X, pointer.Node, v, assign)
		} else {
			w.store(pointer, &ir.Node{Text: pointee, Class: v.Class}, v, assign)
		}
		return nil
	})
}

// EachHeld calls visit for v and for what v may hold in its fields, elements and captured variables.
// It does not look inside a thing of the domain's, or a part of one.
func (w *Walker) EachHeld(v *Value, visit func(*Value)) {
	const maxDepth = 5
	if ir.IsScalar(v.Class) && !v.Active {
		return
	}
	w.marks++
	var held []*Value
	var descend func(v *Value, depth int)
	descend = func(v *Value, depth int) {
		for v.Kind == Choice && v.mark != w.marks {
			v.mark = w.marks
			descend(v.X, depth)
			v = v.Y
		}
		if v.mark == w.marks || ir.IsScalar(v.Class) && !v.Active || v.Kind == Nil {
			return
		}
		v.mark, held = w.marks, append(held, v)
		if depth == maxDepth || v.Within != nil && v.Kind != Struct && v.Kind != List || v.Within == v {
			return
		}
		if v.X != nil && (v.Kind == Func || v.Kind == Pointer && v.Within == nil) {
			descend(v.X, depth+1)
		}
		for i := range v.Items {
			descend(v.Items[i].Value, depth+1)
		}
		for i := range v.slots {
			descend(w.current(v.slots[i].value), depth+1)
		}
	}
	descend(v, 0)
	for _, each := range held {
		visit(each)
	}
}

// Forget records that code out of view may have set what v itself points to. It is taken to
// leave alone the fields that refer to other things, of which the walk would else lose sight.
func (w *Walker) Forget(v *Value, from graph.Source) {
	switch {
	case v.Kind == Pointer && !v.Node.Has(ir.Metadata):
		for _, owner := range w.Pointees(v.X) {
			w.ForgetField(owner.Value, v.Node.Text, v.Node, from)
		}
	case v.Kind == Struct || len(v.slots) > 0:
		for i := range v.slots {
			s := &v.slots[i]
			now := w.current(s.value)
			if s.name == contents && now.Active && v.Class == ir.Map {
				w.Set(v, contents, &otherNode, w.With(now, Item{When: graph.True, Value: w.changedValue(v, s, from), Spread: true}))
			} else if s.name[0] != '$' && (!now.Active || now.Class == ir.Error) && !refersToSomething(now) {
				w.ForgetField(v, s.name, &otherNode, from)
			}
		}
		if v.Kind == Struct && (!v.Escaped || v.lentAt != graph.False) && (v.node == nil || !v.node.Dominates(w.Here)) {
			v.lentAt, v.node = w.Or(v.lentAt, w.Passed(w.Here)), w.Here
		}
		v.Escaped = true
	}
}

func refersToSomething(v *Value) bool {
	return v.Within == v || v.Kind == Struct || v.Kind == Func || v.Class == ir.Struct || v.Class == ir.Interface || v.Class == ir.Function
}

// ForgetField records that code out of view may have set one field.
func (w *Walker) ForgetField(owner *Value, name string, n *ir.Node, from graph.Source) {
	s := w.ensure(owner, name, n)
	switch changed, now := w.changedValue(owner, s, from), w.current(s.value); {
	case now == changed:
	case owner.Within == nil && !s.value.isKnown() && !s.value.Active && s.value.Class != ir.Struct && s.value.Kind != Nil:
		s.value = changed // one unknown for another, so the paths that this is on do not matter
	default:
		w.Set(owner, name, n, changed)
	}
}

func (w *Walker) changedValue(owner *Value, s *slot, from graph.Source) *Value {
	if s.changed == nil {
		typed := s.value
		for typed.Kind == Choice && typed.X.Kind != Nil {
			typed = typed.X
		}
		s.changed = w.fieldOf(owner, s.name, &ir.Node{Class: typed.Class, Type: typed.Type})
		s.changed.From |= from
	}
	return s.changed
}

// Refill makes every field of a Struct unknown, on all paths, as when a response is decoded into it.
func (v *Value) Refill() {
	v.slots = slices.DeleteFunc(v.slots, func(s slot) bool { return s.name[0] != '$' })
	v.Escaped, v.lentAt = true, graph.False
}

// ShareFields gives v the fields that source has here, but for the domain's own.
func (w *Walker) ShareFields(v, source *Value) {
	for _, name := range source.Fields() {
		w.Set(v, name, &otherNode, w.Get(source, name, &otherNode))
	}
}
