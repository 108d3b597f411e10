package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// maxUnrolled is the longest literal slice whose elements are visited one by one.
const maxUnrolled = 32

// loop runs the body once, as any iteration.
func (w *walker) loop(n *ir.Node, states []*state) []*state {
	var done []*state
	if !n.Has(ir.Endless) {
		states, done = w.condition(&n.Kids[0], states)
	}
	again := append(w.run(n.Kids[1].Kids, states), w.landed(ir.Continue, n)...)
	if n.Has(ir.Endless) {
		w.lose(n, again)
		again = nil
	}
	return slices.Concat(done, again, w.landed(ir.Break, n))
}

func (w *walker) ranging(n *ir.Node, states []*state) []*state {
	var operands []*Value
	groups := map[*Value][]*state{}
	for _, s := range states {
		operand := w.eval(s, &n.Kids[0])
		if groups[operand] == nil {
			operands = append(operands, operand)
		}
		groups[operand] = append(groups[operand], s)
	}
	var done []*state
	for _, operand := range operands {
		group := groups[operand]
		if elements, known := w.elements(operand); known {
			for _, s := range group {
				s.sought = nil
			}
			for _, element := range elements {
				group = w.iterate(n, group, operand, element)
			}
			done = append(done, group...)
		} else {
			done = append(done, w.anyElement(n, group, operand)...)
		}
	}
	return append(done, w.landed(ir.Break, n)...)
}

// elements gives the values that a loop over v must visit in turn. Two entries
// stand for a finalizer list: somebody else's, and the one that the code looks for.
func (w *walker) elements(v *Value) ([]*Value, bool) {
	switch {
	case v.kind == list:
		return []*Value{w.entryOf(v, stranger), w.entryOf(v, candidate)}, true
	case v.kind == null:
		return nil, true
	case v.kind != literal || v.class != library.Slice || v.open || len(v.elems) > maxUnrolled:
		return nil, false
	}
	return v.elems, len(v.elems) <= 4 || v.weight != 0
}

// anyElement runs the body for one unknown element, or not at all.
func (w *walker) anyElement(n *ir.Node, states []*state, operand *Value) []*state {
	var entered, done []*state
	for _, s := range states {
		none, some := w.split(s, w.isZero(s, operand), n.Site)
		if none != nil {
			done = append(done, none)
		}
		if some != nil {
			entered = append(entered, some)
		}
	}
	element := w.element(&n.Kids[2], operand, w.here(&n.Kids[1]))
	entered = w.iterate(n, entered, operand, element)
	for _, s := range entered {
		if !slices.ContainsFunc(s.locals.slots, func(v slot) bool { return holdsFailure(v.value) }) {
			w.emit(s, &Event{At: w.place(0), Kind: Repeats})
		}
		s.facts = without(s.facts, func(f fact) bool { return f.test.root == element })
	}
	return append(done, entered...)
}

func holdsFailure(v *Value) bool {
	return v.kind == failure || slices.ContainsFunc(v.elems, holdsFailure)
}

func (w *walker) iterate(n *ir.Node, states []*state, operand, element *Value) []*state {
	index, _ := w.intern(valueKey{kind: iteration, x: element, y: operand}, n.Kids[1].Class)
	index.from, index.root = operand.from, operand.root
	if operand.kind == list {
		index.from = 0 // it only numbers the entries
	}
	for _, s := range states {
		s.locals.set(n.Kids[1].N, index)
		s.locals.set(n.Kids[2].N, element)
	}
	return w.merge(append(w.run(n.Kids[3].Kids, states), w.landed(ir.Continue, n)...), n.End-1)
}

// element gives the unknown element of a slice or map at an index.
func (w *walker) element(node *ir.Node, container, index *Value) *Value {
	v, made := w.intern(valueKey{kind: field, text: "[]", x: container, y: index}, node.Class)
	if !made {
		return v
	}
	v.within = container.within
	shape(v.derive(container, index), node)
	if v.isObject() || node.Class == library.Other {
		v.item = true
		if container.root != nil {
			v.read = container.root.read
		}
	}
	return v
}
