package bdd

import (
	"math"

	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// Try begins a trial, in which the operations may take so many steps. Once those are spent their results are void.
func (t *Table) Try(steps int) {
	t.deadline, t.current = t.work+steps, &t.trial
	t.trial.begin(len(t.nodes))
}

// Overrun reports whether the trial's steps are spent.
func (t *Table) Overrun() bool { return t.work > t.deadline }

// Discard ends the trial, if there is one, and drops the formulas that it made but for those to keep, which it renumbers.
func (t *Table) Discard(keep ...*Cond) {
	if t.current != &t.trial {
		return
	}
	steps := make([]node, 0, 64)
	for _, c := range keep {
		steps = t.spell(steps, *c)
	}
	t.nodes, t.prints, t.current, t.deadline = t.nodes[:t.trial.first], t.prints[:0], &t.lasting, math.MaxInt
	for _, c := range keep {
		*c, steps = t.respell(steps)
	}
}

// spell appends c in prefix order. A formula older than the trial stands for itself, as a node with no variable.
func (t *Table) spell(steps []node, c Cond) []node {
	if c.number() < t.trial.first {
		return append(steps, node{low: c})
	}
	n := t.top(c)
	return t.spell(t.spell(append(steps, node{v: n.v}), n.low), n.high)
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

// Fingerprint gives, in a trial, a hash of c that is the same in a later one. It is wide enough to stand for c.
func (t *Table) Fingerprint(c Cond) uint64 {
	for i := t.trial.first + len(t.prints); i <= c.number(); i++ {
		n := t.nodes[i]
		t.prints = append(t.prints, scratch.Mix(scratch.Mix(t.Is(n.v).Key(), t.print(n.low)), t.print(n.high)))
	}
	return t.print(c)
}

func (t *Table) print(c Cond) uint64 {
	if i := c.number() - t.trial.first; i >= 0 {
		return t.prints[i] ^ (c & 1).Key()
	}
	return c.Key()
}
