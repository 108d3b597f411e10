// Package bdd represents boolean formulas as reduced ordered binary decision diagrams.
//
// Variables are ordered with the highest number on top. The walk numbers them as it meets them,
// so adding a new test to a formula, and taking the newest one out again, cost one step each.
package bdd

import (
	"errors"
	"math"
	"math/bits"
	"slices"
)

// Var is a boolean variable. Variables are positive.
type Var int32

// Cond is a formula of one [Table]. Equal formulas are equal values.
// Its lowest bit negates the node that the other bits number.
type Cond int32

// The constants.
const (
	False Cond = iota
	True
)

// Const gives True or False.
func Const(holds bool) Cond {
	if holds {
		return True
	}
	return False
}

// Not gives the negation.
func (c Cond) Not() Cond { return c ^ 1 }

// MaxNodes bounds the memory of one table.
const MaxNodes = 1 << 21

// ErrTooLarge is the value of the panic by which a table refuses to grow past [MaxNodes].
var ErrTooLarge = errors.New("its conditions are too complex")

// node is "if v then high else low". Its low edge is never negated.
type node struct {
	v         Var
	low, high Cond
}

type conjunction struct{ a, b, result Cond }

// Table holds formulas. It is not safe for concurrent use.
type Table struct {
	nodes []node
	// lasting indexes the nodes that stay, and trial those of the running trial. Most work is
	// done in trials, whose index is small enough to stay in the processor's cache.
	lasting, trial index
	work, deadline int
	// kept is how many nodes there were when the running trial began, or else more than there can be.
	kept int
	// cached are the entries of the trial's computed that are set.
	cached []int
	seen   Memo
	// prints holds the fingerprints of the first nodes of the running trial.
	prints []uint64
}

// index is an open hash table of nodes, and a lossy cache of conjunctions.
type index struct {
	unique   []Cond
	computed []conjunction
}

func newIndex(size int) index { return index{make([]Cond, size), make([]conjunction, size)} }

// Most hits in the cache of conjunctions are on recent entries. So it grows with the index only up to smallCache,
// which fits in the processor's cache, and from there on keeps to a sixteenth of the index.
const smallCache = 1 << 13

const noTrial = math.MaxInt

// New returns a table that holds only the constants.
func New() *Table {
	const size = 64
	return &Table{deadline: math.MaxInt, kept: noTrial, nodes: make([]node, 1, size/2), lasting: newIndex(size), trial: newIndex(size)}
}

// Try begins a trial, in which the operations may take so many steps. Once those are spent their results are void.
func (t *Table) Try(steps int) { t.deadline, t.kept = t.work+steps, len(t.nodes) }

// Discard ends the trial, if there is one, and drops the formulas that it made but for those to keep, which it renumbers.
func (t *Table) Discard(keep ...*Cond) {
	if t.kept == noTrial {
		return
	}
	var steps []node
	for _, c := range keep {
		steps = t.spell(steps, *c)
	}
	defer func() {
		for _, c := range keep {
			*c, steps = t.respell(steps)
		}
	}()
	for _, slot := range t.cached {
		t.trial.computed[slot] = conjunction{}
	}
	for _, n := range slices.Backward(t.nodes[t.kept:]) { // the youngest ends any run of probes that it is in
		t.trial.unique[t.find(&t.trial, n)] = False
	}
	t.nodes, t.cached, t.prints, t.kept, t.deadline = t.nodes[:t.kept], t.cached[:0], t.prints[:0], noTrial, math.MaxInt
}

// spell appends c in prefix order. A formula older than the trial stands for itself, as a node with no variable.
func (t *Table) spell(steps []node, c Cond) []node {
	if int(c>>1) < t.kept {
		return append(steps, node{low: c})
	}
	low, high := t.Branches(c)
	return t.spell(t.spell(append(steps, node{v: t.Top(c)}), low), high)
}

// respell makes the first formula that the steps spell, and gives the rest of them.
func (t *Table) respell(steps []node) (Cond, []node) {
	if steps[0].v == 0 {
		return steps[0].low, steps[1:]
	}
	low, rest := t.respell(steps[1:])
	high, rest := t.respell(rest)
	return t.make(steps[0].v, low, high), rest
}

// Fingerprint gives a hash of c that is the same in a later trial, and that is wide enough to stand for it.
func (t *Table) Fingerprint(c Cond) uint64 {
	for i := len(t.prints); i <= int(c>>1)-t.kept; i++ {
		n := t.nodes[t.kept+i]
		t.prints = append(t.prints, mix(mix(uint64(n.v), t.print(n.low)), t.print(n.high)))
	}
	return t.print(c)
}

func (t *Table) print(c Cond) uint64 {
	if i := int(c>>1) - t.kept; i >= 0 {
		return t.prints[i] ^ uint64(c&1)
	}
	return uint64(c)
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9E3779B97F4A7C15, b^0xD6E8FEB86659FD93)
	return high ^ low
}

// Overrun reports whether the trial's steps are spent.
func (t *Table) Overrun() bool { return t.work > t.deadline }

// Nodes counts the nodes of all formulas made so far.
func (t *Table) Nodes() int { return len(t.nodes) }

// Is gives the formula that holds when v does.
func (t *Table) Is(v Var) Cond { return t.make(v, False, True) }

// Top gives the highest variable of c, and 0 for a constant.
func (t *Table) Top(c Cond) Var { return t.nodes[c>>1].v }

// Branches gives what is left of c when its highest variable is false, and when it is true.
func (t *Table) Branches(c Cond) (low, high Cond) {
	n := t.nodes[c>>1]
	return n.low ^ c&1, n.high ^ c&1
}

// And gives the conjunction.
func (t *Table) And(a Cond, others ...Cond) Cond {
	for _, b := range others {
		a = t.and(a, b)
	}
	return a
}

// Or gives the disjunction.
func (t *Table) Or(a Cond, others ...Cond) Cond {
	for _, b := range others {
		a = t.and(a.Not(), b.Not()).Not()
	}
	return a
}

// Xor gives the formula that holds when a and b differ.
func (t *Table) Xor(a, b Cond) Cond { return t.If(a, b.Not(), b) }

// If gives the formula that is then where c holds, and otherwise elsewhere.
func (t *Table) If(c, then, otherwise Cond) Cond {
	if then == otherwise {
		return then
	}
	return t.Or(t.and(c, then), t.and(c.Not(), otherwise))
}

// Restrict gives c with v fixed.
func (t *Table) Restrict(c Cond, v Var, holds bool) Cond {
	return t.RestrictAll(c, v, holds, func(other Var) bool { return other == v })
}

// RestrictAll gives c with each chosen variable fixed. Those below floor are not.
func (t *Table) RestrictAll(c Cond, floor Var, holds bool, chosen func(Var) bool) Cond {
	t.seen.Clear()
	return t.restrict(c, floor, holds, chosen)
}

func (t *Table) restrict(c Cond, floor Var, holds bool, chosen func(Var) bool) Cond {
	top := t.Top(c)
	if top < floor {
		return c
	}
	result, ok := t.seen.Get(c)
	if ok {
		return result
	}
	switch low, high := t.Branches(c); {
	case !chosen(top):
		result = t.make(top, t.restrict(low, floor, holds, chosen), t.restrict(high, floor, holds, chosen))
	case holds:
		result = t.restrict(high, floor, holds, chosen)
	default:
		result = t.restrict(low, floor, holds, chosen)
	}
	t.seen.Set(c, result)
	return result
}

// Support gives the variables that c depends on, in no particular order, and perhaps more than once.
func (t *Table) Support(c Cond) []Var {
	var vars []Var
	t.each(c, func(v Var) bool { vars = append(vars, v); return true })
	return vars
}

// Exceeds reports whether c has more than so many nodes.
func (t *Table) Exceeds(c Cond, nodes int) bool {
	return int(c>>1) > nodes && !t.each(c, func(Var) bool { nodes--; return nodes >= 0 })
}

// each calls visit with the variable of each node of c while it returns true, and reports whether it always did.
func (t *Table) each(c Cond, visit func(Var) bool) bool {
	t.seen.Clear()
	return t.eachUnseen(c, visit)
}

func (t *Table) eachUnseen(c Cond, visit func(Var) bool) bool {
	c &^= 1
	if _, seen := t.seen.Get(c); seen || c == False {
		return true
	}
	t.seen.Set(c, True)
	low, high := t.Branches(c)
	return visit(t.Top(c)) && t.eachUnseen(low, visit) && t.eachUnseen(high, visit)
}

func (t *Table) and(a, b Cond) Cond {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == False || a == b.Not():
		return False
	case a == True || a == b:
		return b
	}
	in := t.current()
	if known := in.computed[hash(0, a, b)&(len(in.computed)-1)]; known.a == a && known.b == b {
		return known.result
	}
	if t.work++; t.Overrun() {
		return False
	}
	top := max(t.Top(a), t.Top(b))
	aLow, aHigh, bLow, bHigh := a, a, b, b
	if t.Top(a) == top {
		aLow, aHigh = t.Branches(a)
	}
	if t.Top(b) == top {
		bLow, bHigh = t.Branches(b)
	}
	result := t.make(top, t.and(aLow, bLow), t.and(aHigh, bHigh))
	if !t.Overrun() {
		slot := hash(0, a, b) & (len(in.computed) - 1)
		if in.computed[slot] = (conjunction{a, b, result}); t.kept != noTrial {
			t.cached = append(t.cached, slot)
		}
	}
	return result
}

func (t *Table) make(v Var, low, high Cond) Cond {
	if low == high {
		return low
	}
	negated := low & 1
	n := node{v, low ^ negated, high ^ negated}
	if int(max(low, high)>>1) < t.kept && t.kept != noTrial { // it may be older than the trial
		if old := t.lasting.unique[t.find(&t.lasting, n)]; old != False {
			return old | negated
		}
	}
	in := t.current()
	slot := t.find(in, n)
	if in.unique[slot] != False {
		return in.unique[slot] | negated
	}
	made := Cond(len(t.nodes) << 1) //nolint:gosec // MaxNodes bounds it.
	t.nodes, in.unique[slot] = append(t.nodes, n), made
	if first := t.first(); (len(t.nodes)-first)*2 >= len(in.unique) {
		t.grow(in, first)
	}
	return made | negated
}

// current gives the index that new nodes go to, and first the number of its oldest node.
func (t *Table) current() *index {
	if t.kept == noTrial {
		return &t.lasting
	}
	return &t.trial
}

func (t *Table) first() int {
	if t.kept == noTrial {
		return 1
	}
	return t.kept
}

// find gives the slot that holds n, or the free one where it belongs.
func (t *Table) find(in *index, n node) int {
	slot := hash(n.v, n.low, n.high) & (len(in.unique) - 1)
	for in.unique[slot] != False && t.nodes[in.unique[slot]>>1] != n {
		slot = (slot + 1) & (len(in.unique) - 1)
	}
	return slot
}

func hash(v Var, a, b Cond) int {
	return int((int64(v)*0x2545F491 + int64(a)*0x4F6CDD1D + int64(b)) * 0x1E3779B97F4A7C15 >> 33)
}

func (t *Table) grow(in *index, first int) {
	if len(t.nodes) > MaxNodes {
		panic(ErrTooLarge)
	}
	t.nodes, in.unique = slices.Grow(t.nodes, len(in.unique)/2), make([]Cond, len(in.unique)*2)
	if size := max(min(len(in.unique), smallCache), len(in.unique)/16); size > len(in.computed) {
		in.computed = make([]conjunction, size)
	}
	for i := first; i < len(t.nodes); i++ {
		in.unique[t.find(in, t.nodes[i])] = Cond(i << 1) //nolint:gosec // MaxNodes bounds it.
	}
}
