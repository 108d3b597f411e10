// Package bdd represents boolean formulas as reduced ordered binary decision diagrams.
//
// Variables are ordered with the highest number on top. The walk numbers them as it meets them,
// so adding a new test to a formula, and taking the newest one out again, cost one step each.
package bdd

// Var is a boolean variable. Variables are positive, and below [MaxVar].
type Var int32

// MaxVar leaves room in a [Cond] for the numbers of the nodes.
const MaxVar = 1<<30 - 2*MaxNodes

// Cond is a formula of one [Table]. Equal formulas are equal values. Its lowest bit negates what the other
// bits number: False, a variable by itself, or from [MaxVar] on a node of the table.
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

// Key gives the key for c in a memo.
func (c Cond) Key() uint64 { return uint64(c) } //nolint:gosec // It is not negative.

// number gives the place of c's node in the table. It is negative for a constant or a variable, which have none.
func (c Cond) number() int { return int(c>>1) - MaxVar }

// Is gives the formula that holds when v does.
func (*Table) Is(v Var) Cond { return Cond(v << 1) }

// Top gives the highest variable of c, and 0 for a constant.
func (t *Table) Top(c Cond) Var {
	if i := c.number(); i >= 0 {
		return t.nodes[i].v
	}
	return Var(c >> 1)
}

// Branches gives what is left of c, which is no constant, when its highest variable is false, and when it is true.
func (t *Table) Branches(c Cond) (low, high Cond) {
	n := t.top(c)
	return n.low, n.high
}

// top gives the first test of c, which is no constant.
func (t *Table) top(c Cond) node {
	if i := c.number(); i >= 0 {
		n := &t.nodes[i]
		return node{n.v, n.low ^ c&1, n.high ^ c&1}
	}
	return node{Var(c >> 1), c & 1, c&1 ^ 1}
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
	if v := t.Top(c); c == t.Is(v) && v > t.Top(then) && v > t.Top(otherwise) {
		return t.make(v, otherwise, then)
	}
	return t.Or(t.and(c, then), t.and(c.Not(), otherwise))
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
	x, y := t.top(a), t.top(b)
	top := max(x.v, y.v)
	if x.v != top {
		x.low, x.high = a, a
	}
	if y.v != top {
		y.low, y.high = b, b
	}
	// Putting a variable on top of a formula takes one step, so it is not worth a place in the cache.
	isCached := max(x.low, x.high) > True && max(y.low, y.high) > True
	if isCached {
		if known := t.current.conjunction(a, b); known.a == a && known.b == b && known.round == t.current.round {
			return known.result
		}
	}
	if t.work++; t.Overrun() {
		return False
	}
	result := t.make(top, t.and(x.low, y.low), t.and(x.high, y.high))
	if isCached && !t.Overrun() {
		*t.current.conjunction(a, b) = conjunction{a, b, result, t.current.round}
	}
	return result
}

// Restrict gives c with v fixed.
func (t *Table) Restrict(c Cond, v Var, holds bool) Cond {
	return t.RestrictAll(c, v, holds, func(other Var) bool { return other == v })
}

// RestrictAll gives c with each chosen variable fixed. Those below floor are not.
func (t *Table) RestrictAll(c Cond, floor Var, holds bool, chosen func(Var) bool) Cond {
	t.seen.Clear()
	return t.restrict(c, max(floor, 1), holds, chosen)
}

func (t *Table) restrict(c Cond, floor Var, holds bool, chosen func(Var) bool) Cond {
	if t.Top(c) < floor {
		return c
	}
	result, ok := t.seen.Get(c.Key())
	if ok {
		return result
	}
	switch n := t.top(c); {
	case !chosen(n.v):
		result = t.make(n.v, t.restrict(n.low, floor, holds, chosen), t.restrict(n.high, floor, holds, chosen))
	case holds:
		result = t.restrict(n.high, floor, holds, chosen)
	default:
		result = t.restrict(n.low, floor, holds, chosen)
	}
	t.seen.Set(c.Key(), result)
	return result
}

// Support calls visit for each variable that c depends on, in no particular order, and perhaps more than once.
func (t *Table) Support(c Cond, visit func(Var)) {
	t.each(c, func(v Var) bool { visit(v); return true })
}

// Exceeds reports whether c has more than so many nodes.
func (t *Table) Exceeds(c Cond, nodes int) bool {
	return c.number() >= 0 && !t.each(c, func(Var) bool { nodes--; return nodes >= 0 })
}

// each calls visit with the variable of each node of c while it returns true, and reports whether it always did.
func (t *Table) each(c Cond, visit func(Var) bool) bool {
	t.seen.Clear()
	return t.eachUnseen(c, visit)
}

func (t *Table) eachUnseen(c Cond, visit func(Var) bool) bool {
	if c &^= 1; c == False {
		return true
	}
	if _, seen := t.seen.Get(c.Key()); seen {
		return true
	}
	t.seen.Set(c.Key(), True)
	n := t.top(c)
	return visit(n.v) && t.eachUnseen(n.low, visit) && t.eachUnseen(n.high, visit)
}
