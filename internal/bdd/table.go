package bdd

import (
	"errors"
	"math"

	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// MaxNodes bounds the memory of one table.
const MaxNodes = 1 << 21

// ErrTooLarge is the value of the panic by which a table refuses to grow past [MaxNodes].
var ErrTooLarge = errors.New("its conditions are too complex")

// node is "if v then high else low". In the table, its low edge is never negated.
type node struct {
	v         Var
	low, high Cond
}

// Table holds formulas. It is not safe for concurrent use.
type Table struct {
	nodes []node
	// lasting indexes the nodes that stay, and trial those of the running trial. Most work is
	// done in trials, whose index is small enough to stay in the processor's cache.
	lasting, trial index
	// current is the one that new nodes go to.
	current        *index
	work, deadline int
	seen           scratch.Memo[Cond]
	// prints holds the fingerprints of the first nodes of the running trial.
	prints []uint64
}

// New returns a table that holds only the constants.
func New() *Table {
	t := &Table{deadline: math.MaxInt}
	t.current = &t.lasting
	t.lasting.begin(0)
	return t
}

// Free takes back the table's memory. It may not be used again.
func (t *Table) Free() {
	scratch.Free(t.nodes[:cap(t.nodes)])
	t.lasting.free()
	t.trial.free()
	t.seen.Free()
	*t = Table{}
}

// Nodes counts the nodes of all formulas made so far.
func (t *Table) Nodes() int { return len(t.nodes) }

// index is an open hash table of the nodes from first on, and a lossy cache of conjunctions.
// An entry of an earlier round counts as free, so that emptying it costs nothing.
type index struct {
	unique   []entry
	computed []conjunction
	first    int
	round    uint32
}

type entry struct {
	round uint32
	// number is that of a node, in its lowest bits, and above them some bits of the node's hash.
	number uint32
}

const numberMask = 2*MaxNodes - 1

type conjunction struct {
	a, b, result Cond
	round        uint32
}

// The sizes of an index. A package may have thousands of tables, so it begins at firstSize. Most hits in the cache of conjunctions
// are on recent entries. So that grows only to smallCache, which fits in the processor's cache, until it is a sixteenth of the hash table.
const (
	firstSize  = 1 << 6
	smallIndex = 1 << 10
	smallCache = 1 << 11
)

// begin empties the index, and makes it small again.
func (in *index) begin(first int) {
	if in.round++; in.round == 0 || in.unique == nil {
		in.free()
		*in = index{unique: scratch.Make[entry](firstSize), computed: scratch.Make[conjunction](firstSize), round: 1}
	}
	in.first, in.unique, in.computed = first, in.unique[:min(len(in.unique), smallIndex)], in.computed[:min(len(in.computed), smallCache)]
}

func (in *index) free() {
	scratch.Free(in.unique[:cap(in.unique)])
	scratch.Free(in.computed[:cap(in.computed)])
}

// resized gives s at the size, or if it has no room for that a new slice in its place.
func resized[T any](s []T, size int) []T {
	if size > cap(s) {
		scratch.Free(s[:cap(s)])
		return scratch.Make[T](size)
	}
	return s[:size]
}

func (in *index) conjunction(a, b Cond) *conjunction {
	return &in.computed[hash(0, a, b)&uint32(len(in.computed)-1)] //nolint:gosec // MaxNodes bounds it.
}

func (t *Table) make(v Var, low, high Cond) Cond {
	switch {
	case low == high:
		return low
	case max(low, high) == True:
		return t.Is(v) | low
	}
	negated := low & 1
	n := node{v, low ^ negated, high ^ negated}
	in := t.current
	if in == &t.trial && max(low, high).number() < in.first { // it may be older than the trial
		if old, _ := t.find(&t.lasting, n); old.round == t.lasting.round {
			return old.cond() | negated
		}
	}
	slot, tag := t.find(in, n)
	if slot.round == in.round {
		return slot.cond() | negated
	}
	*slot, t.nodes = entry{in.round, tag | uint32(len(t.nodes))}, scratch.Append(t.nodes, n) //nolint:gosec // MaxNodes bounds it.
	made := slot.cond()
	if (len(t.nodes)-in.first)*2 >= len(in.unique) {
		t.grow(in)
	}
	return made | negated
}

func (e *entry) cond() Cond { return Cond(e.number&numberMask+MaxVar) << 1 }

// find gives the entry for n, or the free one where it belongs, and the bits of its hash that an entry holds.
func (t *Table) find(in *index, n node) (*entry, uint32) {
	sum := hash(n.v, n.low, n.high)
	for slot, tag := int(sum), sum&^numberMask; ; slot++ {
		e := &in.unique[slot&(len(in.unique)-1)]
		if e.round != in.round || e.number&^numberMask == tag && t.nodes[e.number&numberMask] == n {
			return e, tag
		}
	}
}

func hash(v Var, a, b Cond) uint32 {
	return uint32((int64(v)*0x2545F491 + int64(a)*0x4F6CDD1D + int64(b)) * 0x1E3779B97F4A7C15 >> 32) //nolint:gosec // Any bits will do.
}

func (t *Table) grow(in *index) {
	if len(t.nodes) >= MaxNodes {
		panic(ErrTooLarge)
	}
	clear(in.unique)
	size := 2 * len(in.unique)
	if size < 1<<16 {
		size *= 2
	}
	in.unique, in.computed = resized(in.unique, size), resized(in.computed, max(min(2*size, smallCache), size/16))
	for i := in.first; i < len(t.nodes); i++ {
		slot, tag := t.find(in, t.nodes[i])
		*slot = entry{in.round, tag | uint32(i)} //nolint:gosec // MaxNodes bounds it.
	}
}
