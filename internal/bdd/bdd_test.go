package bdd_test

import (
	"math/rand/v2"
	"testing"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
)

// A formula over six variables has a truth table of 64 bits.
const variables = 6

type formula struct {
	cond  bdd.Cond
	truth uint64
}

func truthTable(t *bdd.Table, c bdd.Cond) (truth uint64) {
	for row := range 1 << variables {
		rest := c
		for rest > bdd.True {
			low, high := t.Branches(rest)
			if row>>(t.Top(rest)-1)&1 == 1 {
				low = high
			}
			rest = low
		}
		if rest == bdd.True {
			truth |= 1 << row
		}
	}
	return truth
}

func atoms(t *bdd.Table) []formula {
	var pool []formula
	for v := range bdd.Var(variables) {
		f := formula{cond: t.Is(v + 1)}
		for row := range 1 << variables {
			if row>>v&1 == 1 {
				f.truth |= 1 << row
			}
		}
		pool = append(pool, f)
	}
	return pool
}

func combine(t *bdd.Table, random *rand.Rand, pool []formula) formula {
	a, b, c := pool[random.IntN(len(pool))], pool[random.IntN(len(pool))], pool[random.IntN(len(pool))]
	switch random.IntN(5) {
	case 0:
		return formula{t.And(a.cond, b.cond.Not()), a.truth &^ b.truth}
	case 1:
		return formula{t.Or(a.cond, b.cond), a.truth | b.truth}
	case 2:
		return formula{t.Xor(a.cond, b.cond), a.truth ^ b.truth}
	case 3:
		return formula{t.If(a.cond, b.cond, c.cond), a.truth&b.truth | ^a.truth&c.truth}
	}
	v := bdd.Var(random.Int32N(variables))
	set := a.truth & pool[v].truth
	return formula{t.Restrict(a.cond, v+1, true), set | set>>(1<<v)}
}

// Trials come between the operations, and must leave the table as if they had not been.
func TestFormulasMatchTheirTruthTables(t *testing.T) {
	table, random := bdd.New(), rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A repeatable sample.
	pool, canonical := atoms(table), map[uint64]bdd.Cond{}
	for range 3000 {
		nodes := table.Nodes()
		table.Try(random.IntN(200) + 1)
		for range 5 {
			combine(table, random, pool)
		}
		if table.Discard(); table.Nodes() != nodes {
			t.Fatalf("a trial left %d nodes", table.Nodes()-nodes)
		}
		f := combine(table, random, pool)
		if got := truthTable(table, f.cond); got != f.truth {
			t.Fatalf("truth table %x, want %x", got, f.truth)
		}
		if known, ok := canonical[f.truth]; ok && known != f.cond {
			t.Fatalf("%d and %d are the same formula", known, f.cond)
		}
		canonical[f.truth], pool = f.cond, append(pool, f)
	}
}

func TestRestrictByTheTopOfAConstant(t *testing.T) {
	table := bdd.New()
	if c := table.Is(1); table.Restrict(c, table.Top(bdd.False), true) != c {
		t.Error("the formula has changed")
	}
}

func TestTrialRunsOutOfSteps(t *testing.T) {
	table := bdd.New()
	parity := func() {
		odd := bdd.False
		for v := bdd.Var(20); v > 0; v-- {
			odd = table.Xor(odd, table.Is(v))
		}
	}
	table.Try(10)
	if parity(); !table.Overrun() {
		t.Error("ten steps were enough")
	}
	table.Discard()
	if parity(); table.Overrun() {
		t.Error("the limit outlasts the trial")
	}
}

func TestDiscardKeepsWhatIsAsked(t *testing.T) {
	table, random := bdd.New(), rand.New(rand.NewPCG(3, 4)) //nolint:gosec // A repeatable sample.
	pool := atoms(table)
	for range 500 {
		table.Try(100_000)
		first := combine(table, random, pool)
		combine(table, random, pool)
		second := combine(table, random, append(pool[:variables:variables], first))
		table.Discard(&first.cond, &second.cond)
		for _, f := range []formula{first, second} {
			if got := truthTable(table, f.cond); got != f.truth {
				t.Fatalf("truth table %x, want %x", got, f.truth)
			}
		}
		pool = append(pool, second)
	}
}

// The parity of n variables has n nodes and 2ⁿ paths, so this ends only if each node is met once.
func TestSizeOfASharedFormula(t *testing.T) {
	const n = 100
	table, odd := bdd.New(), bdd.False
	for v := range bdd.Var(n) {
		odd = table.Xor(odd, table.Is(v+1))
	}
	got := 0
	if table.Support(odd, func(bdd.Var) { got++ }); got != n || table.Exceeds(odd, n) || !table.Exceeds(odd, n-1) {
		t.Errorf("it has %d variables, and exceeds %d nodes: %t", got, n, table.Exceeds(odd, n))
	}
}
