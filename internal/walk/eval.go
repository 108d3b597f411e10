package walk

import (
	"slices"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

func (w *walker) evalAll(s *state, nodes []ir.Node) []*Value {
	values := make([]*Value, len(nodes))
	for i := range nodes {
		values[i] = w.eval(s, &nodes[i])
	}
	return values
}

func (w *walker) eval(s *state, n *ir.Node) *Value {
	switch n.Op {
	case ir.Const:
		return w.written(n)
	case ir.Zero:
		return w.zeroOf(n)
	case ir.Local:
		return w.seenAs(s.locals.get(n.N), n)
	case ir.Cell:
		place := w.cell(n)
		if v := s.load(place); v != nil {
			return w.seenAs(v, n)
		}
		captured := w.computed("captured", n, place)
		captured.handed = true
		return captured
	case ir.Global:
		return w.global(s, n)
	case ir.FuncRef, ir.Closure:
		return w.function(s, n)
	case ir.Literal:
		return w.literal(s, n)
	case ir.Address:
		return w.addressOf(s, &n.Kids[0])
	default:
		return w.operation(s, n, w.evalAll(s, n.Kids))
	}
}

func (w *walker) operation(s *state, n *ir.Node, args []*Value) *Value {
	switch n.Op {
	case ir.Field:
		return w.selected(s, args[0], n.Text, n)
	case ir.Meta:
		return w.meta(s, args[0], n.Text)
	case ir.Index:
		return w.index(s, n, args[0], args[1])
	case ir.Deref:
		return w.deref(s, args[0], n)
	case ir.Reslice:
		return w.reslice(n, args[0])
	case ir.Copy:
		return w.copyObject(s, n, args[0])
	case ir.Append:
		return w.appended(s, n, args[0], args[1:])
	case ir.Len:
		return w.length(args[0])
	case ir.Concat:
		return w.concat(n, args[0], args[1])
	case ir.Not:
		return w.not(args[0])
	case ir.Equal:
		return w.equal(s, args[0], args[1])
	case ir.Less:
		return w.less(s, args[0], args[1])
	case ir.Is:
		if args[0].named != "" && n.Named != "" || args[0].solid && args[0].isObject() && n.Class == library.Object && n.Named == "" {
			return w.boolean(n.Named == "" || args[0].named == n.Named)
		}
		verdict := w.computed("is "+n.Named, &boolNode, args[0])
		verdict.from = verdict.from&^ObjectSources | FromParam
		return verdict
	default:
		if n.Text == "" {
			return w.here(n, args...)
		}
		return w.computed(n.Text, n, args...)
	}
}

// Types for the values that no node describes.
var (
	boolNode   = ir.Node{Class: library.Bool}
	errorNode  = ir.Node{Class: library.Error}
	objectNode = ir.Node{Class: library.Object}
	otherNode  = ir.Node{}
)

// seenAs notes the kind of an object that is read through a variable of a concrete type.
func (w *walker) seenAs(v *Value, n *ir.Node) *Value {
	if v == nil {
		return w.here(n)
	}
	if n.Class == library.Object && v.hint == "" && v.kind != null {
		v.hint = n.Named
	}
	return v
}

func (w *walker) zeroOf(n *ir.Node) *Value {
	switch n.Class {
	case library.Bool:
		return w.no
	case library.String:
		return w.constant("", library.String)
	case library.Number:
		return w.constant("0", library.Number)
	case library.Slice:
		return w.slice(nil, false)
	default:
		return w.null
	}
}

func (w *walker) cell(n *ir.Node) *Value {
	owner, depth := w.frame, n.Depth
	for ; depth > 0 && owner.outer != nil; depth-- {
		owner = owner.outer
	}
	v, _ := w.intern(valueKey{kind: cell, text: strconv.Itoa(int(n.N)<<8 | int(depth)), frame: owner}, library.Other)
	return v
}

// global gives a package variable's first value if it keeps it, and otherwise treats it as configuration.
func (w *walker) global(s *state, n *ir.Node) *Value {
	if v := w.globals[n.Text]; v != nil {
		return v
	}
	v := w.computed(n.Text, n)
	v.from |= FromConfig
	if n.Class == library.Error {
		v = w.sentinel(v)
	}
	w.globals[n.Text] = v
	if fn := w.program[n.Text]; fn != nil && fn.Body != nil && n.Class != library.Error && n.Class != library.Map {
		probing := w.probing
		w.probing = true
		ends := w.inline(&frame{fn: fn, call: w.place(0)}, []outcome{{state: &state{last: &Event{}, heap: s.heap}}})
		w.probing = probing
		if len(ends) == 1 && ends[0].values[0].kind != unknown && !ends[0].values[0].isObject() {
			v = ends[0].values[0]
			w.globals[n.Text] = v
		}
	}
	return v
}

func (w *walker) function(s *state, n *ir.Node) *Value {
	key := valueKey{kind: function, text: n.Text, x: w.tuple(w.evalAll(s, n.Kids))}
	if n.Op == ir.Closure || n.Has(ir.Dynamic) {
		key.node, key.frame = n, w.frame
	}
	v, made := w.intern(key, library.Func)
	if made {
		v.node, v.meaning, v.weight = n, n.Meaning, identityWeight(v)
		if fn := w.program[n.Text]; fn != nil && !fn.Is(ir.Relevant) {
			v.weight = minor(v.weight)
		}
		if n.Op == ir.Closure {
			v.at = w.place(n.Site)
		}
	}
	return v
}

func (w *walker) literal(s *state, n *ir.Node) *Value {
	if n.Class == library.Slice {
		return w.slice(w.evalAll(s, n.Kids), false)
	}
	entries := make([]entry, len(n.Kids))
	values := make([]*Value, len(n.Kids))
	for i := range n.Kids {
		values[i] = w.eval(s, &n.Kids[i].Kids[0])
		entries[i] = entry{&n.Kids[i], values[i]}
	}
	if n.Class == library.Result {
		v := w.result(w.constant("0", library.Number), w.no)
		for _, e := range entries {
			v = w.withField(v, e.node.Text, e.value)
		}
		return v
	}
	v, made := w.intern(valueKey{kind: literal, node: n, frame: w.frame, x: w.tuple(values)}, n.Class)
	if made {
		v.entries, v.at = entries, w.place(n.Site)
		shape(v.derive(values...), n)
		site := uint64(n.Site) //nolint:gosec // Sites are not negative.
		switch {
		case v.isObject():
			v.built = v.entry("ObjectMeta") == nil && v.entry("Object") == nil
		case weighty(values) || n.Named == library.LockType:
			v.weight = jointWeight(site, values)
		case n.Class == library.Struct && slices.ContainsFunc(values, func(e *Value) bool { return e.kind == constant && e.weight != 0 }):
			v.weight = minor(jointWeight(site, values)) // flags, as in the outcome of a step
		}
	}
	return v
}

// jointWeight is the same for containers that differ only in what does not matter.
func jointWeight(h uint64, values []*Value) uint64 {
	for _, v := range values {
		if h = mix(h, coarse.weigh(v)); v.kind == constant {
			h = mix(h, v.weight)
		}
	}
	return major(h)
}

// weighty reports whether a container of the values is worth a path of its own.
func weighty(values []*Value) bool {
	return slices.ContainsFunc(values, func(v *Value) bool { return v.weight&1 == 1 })
}

func (v *Value) entry(name string) *Value {
	for _, e := range v.entries {
		if e.node.Text == name {
			return e.value
		}
	}
	return nil
}

func (w *walker) slice(elems []*Value, open bool) *Value {
	v, made := w.intern(valueKey{kind: literal, text: strconv.FormatBool(open), x: w.tuple(elems)}, library.Slice)
	if made {
		v.elems, v.open = elems, open
		v.derive(elems...)
		if weighty(elems) {
			v.weight = jointWeight(hashText(v.text), elems)
		} else if slices.ContainsFunc(elems, func(e *Value) bool { return e.kind == function }) {
			v.weight = minor(identityWeight(v))
		}
		if len(elems) > 0 && !slices.ContainsFunc(elems, func(e *Value) bool { return e.class != library.Error && e.kind != null }) && v.weight != 0 {
			v.weight = major(uint64(failure)) // any errors will do
		}
	}
	return v
}

func (w *walker) appended(s *state, n *ir.Node, to *Value, added []*Value) *Value {
	if n.Has(ir.Spread) {
		tail := added[0]
		if v := w.spliced(s, to, tail); v != nil {
			return v
		}
		if tail.kind == null {
			return to
		}
		if tail.kind != literal || tail.open {
			for _, e := range to.elems {
				e.shared = true
			}
			if to.weight != 0 && to.kind == literal {
				return w.slice(to.elems, true)
			}
			return w.here(n, to, tail)
		}
		added = tail.elems
	}
	for _, v := range added {
		if v.isObject() {
			// Whoever takes it out of the slice does not know what was tested before it went in.
			v.shared = true
			s.unsure = s.unsure || slices.ContainsFunc(s.facts, func(f fact) bool { return f.test.kind == present && f.test.x == v.self() && v.item })
		}
		switch grown := w.grown(s, to, v); {
		case grown != nil:
			to = grown
		case len(to.elems) >= maxUnrolled:
			to = w.slice(to.elems, true)
		default:
			to = w.slice(append(slices.Clip(to.elems), v), to.open || to.kind != literal && to.kind != null)
		}
	}
	return to
}

func (w *walker) reslice(n *ir.Node, of *Value) *Value {
	switch {
	case n.Has(ir.Emptied):
		return w.slice(nil, false)
	case of.kind == list:
		part, _ := w.intern(valueKey{kind: listPart, x: of}, library.Slice)
		return part.derive(of)
	}
	return w.here(n, of)
}

func (w *walker) length(of *Value) *Value {
	if of.kind == null || of.kind == literal && of.class == library.Slice && !of.open {
		return w.constant(strconv.Itoa(len(of.elems)), library.Number)
	}
	v, made := w.intern(valueKey{kind: length, x: of}, library.Number)
	if made {
		v.derive(of)
		if of.kind == list {
			v.weight = identityWeight(v)
		}
	}
	return v
}

func (w *walker) index(s *state, n *ir.Node, of, index *Value) *Value {
	switch {
	case index.kind == iteration && (index.y == of || of.kind == list && index.y.kind == list):
		if element := index.x; element.class == library.Other && n.Class != library.Other {
			shape(element, n) // a loop over indices alone did not know the type
		}
		return index.x
	case index.kind == constant && of.class == library.Map:
		return w.selected(s, of, index.text, n)
	case index.kind == constant && of.kind == literal:
		if i, err := strconv.Atoi(index.text); err == nil && 0 <= i && i < len(of.elems) && !of.open {
			return of.elems[i]
		}
	}
	return w.element(n, of, index)
}

func (w *walker) result(delay, requeue *Value) *Value {
	v, made := w.intern(valueKey{kind: result, x: delay, y: requeue}, library.Result)
	if made {
		delays, requeues := w.requeues(v)
		v.weight = major(uint64(result)<<8 | uint64(delays)<<4 | uint64(requeues))
	}
	return v
}

// withField gives the result r with one field set.
func (w *walker) withField(r *Value, name string, v *Value) *Value {
	delay, requeue := r.x, r.y
	if r.kind != result {
		delay, requeue = w.fieldOf(r, library.RequeueAfter, &otherNode), w.fieldOf(r, library.Requeue, &boolNode)
	}
	switch name {
	case library.RequeueAfter:
		delay = v
	case library.Requeue:
		requeue = v
	}
	return w.result(delay, requeue)
}

// requeues says whether a result sets RequeueAfter and Requeue. A delay that
// the code computes counts as set, and one copied from another result as unknown.
func (w *walker) requeues(r *Value) (delay, requeue Answer) {
	if r.kind != result {
		return Maybe, Maybe
	}
	switch {
	case r.x.kind == constant:
		delay = answer(r.x.text != "0")
	case r.x.text != joinedName && (r.x.kind != field || r.x.text != library.RequeueAfter):
		delay = Yes
	}
	if r.y.kind == constant {
		requeue = answer(r.y == w.yes)
	}
	return delay, requeue
}
