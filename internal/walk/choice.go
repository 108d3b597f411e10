package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/bdd"
	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/scratch"
)

// maxCases is the most things that one value is followed as. Past it the value is unknown, and says so in its sources.
const maxCases = 96

// Case is one thing that a value can be.
type Case struct {
	When  graph.Cond
	Value *Value
}

// choiceCache is what has been worked out of a Choice.
type choiceCache struct {
	// cases are those that were possible at node, and resolved the value made of them.
	node     *graph.Node
	cases    []Case
	resolved *Value

	zero    graph.Cond
	hasZero bool
	items   []Item
	// unknown stands for the Choice where it is not followed.
	unknown *Value
}

func (w *Walker) cacheOf(v *Value) *choiceCache {
	if v.choice == nil {
		v.choice = w.caches.New()
	}
	return v.choice
}

// Choose gives the value that is x when cond holds, and else y.
func (w *Walker) Choose(cond graph.Cond, x, y *Value) *Value {
	switch {
	case cond == graph.True || x == y:
		return x
	case cond == graph.False:
		return y
	}
	v, _ := w.intern(valueKey{kind: Choice, cond: cond, x: x, y: y}, max(x.Class, y.Class))
	return v.inherit()
}

// choiceAt gives the value that is x on the paths through the node, and else y.
func (w *Walker) choiceAt(node *graph.Node, x, y *Value) *Value {
	if y.Kind == Choice && y.node == node {
		y = y.Y
	}
	if x == y {
		return x
	}
	v := w.newValue(Choice, max(x.Class, y.Class))
	v.Cond, v.X, v.Y, v.node = w.Passed(node), x, y, node
	return v.inherit()
}

func (v *Value) inherit() *Value {
	v.Active, v.plain, v.NonZero = v.X.Active || v.Y.Active, v.X.isPlain() && v.Y.isPlain(), v.X.NonZero && v.Y.NonZero
	v.hasKnownSide = v.X.isKnown() || v.Y.isKnown()
	if v.Within = v.X.Within; v.Within == nil {
		v.Within = v.Y.Within
	}
	return v.Derive(v.X, v.Y)
}

// isPlain reports whether v is data of which nothing is known but where it comes from.
func (v *Value) isPlain() bool {
	return v.plain || (v.Kind == Unknown || v.Kind == Field || v.Kind == Length) && !v.Active && v.Class != ir.Error && v.Within != v &&
		!v.From.Has(graph.FromFinalizers|graph.FromDeletion|graph.FromError)
}

func (v *Value) isKnown() bool {
	return v.hasKnownSide || v.Kind == Const || v.Kind == Bool || v.Class == ir.Error || v.Kind == Struct && v.Class != ir.Map || v.Within == v
}

// IsCompound reports whether a test of v must look at each thing that it can be.
func (v *Value) IsCompound() bool { return v.Kind == Choice && !v.plain }

// current drops from a variable's value what a store on every path to here has replaced.
func (w *Walker) current(v *Value) *Value {
	const depth = 8
	return w.currentWithin(v, depth)
}

func (w *Walker) currentWithin(v *Value, depth int) *Value {
	if v.Kind != Choice || v.node == nil || depth == 0 {
		return v
	}
	if v.node.Dominates(w.Here) {
		return v.X
	}
	earlier := w.currentWithin(v.Y, depth-1)
	if earlier == v.Y {
		return v
	}
	chosen := w.Choose(v.Cond, v.X, earlier)
	if chosen != v.X {
		chosen.node = v.node
	}
	return chosen
}

// Cases gives the things that v can be here. Their conditions exclude each other.
func (w *Walker) Cases(v *Value) []Case {
	if v.Kind != Choice {
		return []Case{{graph.True, v}}
	}
	c := w.cacheOf(v)
	switch {
	case c.node == w.Here:
		return c.cases
	case c.node == nil || !c.node.Dominates(w.Here):
		c.cases, c.resolved = w.allCases(v), nil
	case len(c.cases) == 1:
		return c.cases
	}
	possible := slices.DeleteFunc(slices.Clone(c.cases), func(each Case) bool { return !w.Possible(each.When) })
	if len(possible) == 0 {
		possible = c.cases[:1]
	}
	if len(possible) != len(c.cases) {
		c.resolved = nil
	}
	c.node, c.cases = w.Here, possible
	return possible
}

func (w *Walker) allCases(v *Value) []Case {
	var leaves []*Value
	w.marks++
	var collect func(v *Value)
	collect = func(v *Value) {
		for ; v.mark != w.marks && len(leaves) <= maxCases; v = v.Y {
			if v.mark = w.marks; v.Kind != Choice {
				leaves = append(leaves, v)
				return
			}
			if collect(v.X); v.node != nil && v.node.Dominates(w.Here) {
				return
			}
		}
	}
	if collect(v); len(leaves) > maxCases {
		lost := w.newValue(Unknown, v.Class).Derive(v)
		if lost.Within = v.Within; v.Active {
			lost.From |= graph.FromLimit
		}
		return []Case{{graph.True, lost}}
	}
	cases := make([]Case, len(leaves))
	for i, leaf := range leaves {
		if cases[i] = (Case{graph.True, leaf}); len(leaves) > 1 {
			w.marks++
			cases[i].When = w.isLeaf(v, leaf)
		}
	}
	return cases
}

// isLeaf gives the condition that v is the leaf. It keeps its answers in the values that it marks.
func (w *Walker) isLeaf(v, leaf *Value) graph.Cond {
	switch {
	case v.Kind != Choice || v.seq < leaf.seq: // a Choice cannot hold a value that was made after it
		return bdd.Const(v == leaf)
	case v.mark != w.marks:
		test := func(side *Value) graph.Cond { return w.isLeaf(side, leaf) }
		otherwise := w.ask(test, v.Y)
		v.mark, v.answer = w.marks, w.either(v, w.ask(test, v.X), otherwise)
	}
	return v.answer
}

// Resolve gives v without the things that it cannot be here.
func (w *Walker) Resolve(v *Value) *Value {
	if v.Kind != Choice {
		return v
	}
	cases := w.Cases(v)
	if v.choice.resolved == nil {
		v.choice.resolved = w.combine(cases, func(leaf *Value) *Value { return leaf })
	}
	return v.choice.resolved
}

// Pointees is as Cases, but leaves out nil, on which the code would panic.
func (w *Walker) Pointees(v *Value) []Case {
	if v.Kind == Choice && (v.X.Kind == Nil || v.Y.Kind == Nil) && v.X.Kind != Choice && v.Y.Kind != Choice {
		if v.X.Kind == Nil {
			return []Case{{graph.True, v.Y}}
		}
		return []Case{{graph.True, v.X}}
	}
	cases := w.Cases(v)
	if i := slices.IndexFunc(cases, func(c Case) bool { return c.Value.Kind == Nil }); i >= 0 && len(cases) > 1 {
		cases = slices.Concat(cases[:i], cases[i+1:])
	}
	if len(cases) == 1 && cases[0].When != graph.True {
		return []Case{{graph.True, cases[0].Value}}
	}
	return cases
}

// Map gives the result of an operation, which must not branch, on whatever v points to.
func (w *Walker) Map(v *Value, operation func(*Value) *Value) *Value {
	if v.Kind != Choice {
		return operation(v)
	}
	return w.combine(w.Pointees(v), func(leaf *Value) *Value {
		made := w.made
		result := operation(leaf)
		if w.made > made && result.Kind == Field {
			result.born = leaf.born // it was there all along
		}
		return result
	})
}

// EachPointee is as Each, but leaves out nil.
func (w *Walker) EachPointee(v *Value, then func(*Value) []*Value) []*Value {
	if v.Kind != Choice {
		return then(v)
	}
	return w.eachCase(w.Pointees(v), then)
}

func (w *Walker) combine(cases []Case, operation func(*Value) *Value) *Value {
	result := operation(cases[len(cases)-1].Value)
	for _, c := range slices.Backward(cases[:len(cases)-1]) {
		result = w.Choose(c.When, operation(c.Value), result)
	}
	return result
}

// Fold gives the condition that holds, which is put to each thing that v may be, is true of v.
func (w *Walker) Fold(v *Value, holds func(*Value) graph.Cond) graph.Cond {
	p := Predicate{Holds: holds}
	answer := w.Test(&p, v)
	p.Free()
	return answer
}

// Predicate is a question that is put to many values. It keeps its answers.
type Predicate struct {
	Holds   func(*Value) graph.Cond
	answers scratch.Memo[graph.Cond]
}

// Free forgets the answers.
func (p *Predicate) Free() { p.answers.Free() }

// Test gives the condition that the predicate is true of v.
func (w *Walker) Test(p *Predicate, v *Value) graph.Cond {
	if v.Kind != Choice || v.plain {
		return p.Holds(v)
	}
	if v.X.Kind != Choice && v.Y.Kind != Choice {
		return w.If(v.Cond, w.ask(p.Holds, v.X), w.ask(p.Holds, v.Y))
	}
	test := func(v *Value) graph.Cond { return w.Test(p, v) }
	answer, ok := p.answers.Get(v.Key())
	if !ok {
		otherwise := w.ask(test, v.Y)
		answer = w.either(v, w.ask(test, v.X), otherwise)
		p.answers.Set(v.Key(), answer)
	}
	return answer
}

// maxGrowth is how many nodes of the formula table one Choice may add to the answer of a test.
const maxGrowth = 600

// either gives the answer about a Choice from those about its sides. If that
// formula grows too fast, the answer is unknown, and in doubt unless v is only data.
func (w *Walker) either(v *Value, ofX, ofY graph.Cond) graph.Cond {
	before := w.Nodes()
	switch answer := w.If(v.Cond, ofX, ofY); {
	case w.Nodes()-before <= maxGrowth:
		return answer
	case v.Active || v.Class == ir.Error || v.From.Has(graph.FromFinalizers|graph.FromDeletion):
		return w.tooComplex()
	}
	return w.Unknown()
}

// ask puts a question to one side of a Choice. The unknowns that it raises belong where that side was made.
func (w *Walker) ask(question func(*Value) graph.Cond, side *Value) graph.Cond {
	outer := w.backdated
	if side.Kind != Const && side.Kind != Nil && !side.IsCompound() {
		w.backdated = side.born
	}
	answer := question(side)
	w.backdated = outer
	return answer
}

// noteType records that v was read through a variable of the node's type. A function gets its methods that way.
func (w *Walker) noteType(v *Value, n *ir.Node, depth int) *Value {
	switch {
	case n.Type == "" || v.Type != "" || ir.IsScalar(n.Class):
	case v.Kind == Choice && n.Class != ir.Function:
		if depth > 0 {
			w.noteType(v.X, n, depth-1)
			w.noteType(v.Y, n, depth-1)
		}
	case n.Class == ir.Function || n.Class == ir.Slice:
		if w.Program.Types[n.Type] != nil {
			return w.convert(v, n)
		}
	case v.Hint == "" && v.Kind != Nil:
		v.Hint = n.Type
	}
	return v
}

func (w *Walker) convert(v *Value, n *ir.Node) *Value {
	return w.Map(v, func(leaf *Value) *Value {
		if leaf.Kind != Func && leaf.Kind != List {
			return leaf
		}
		named := w.newValue(leaf.Kind, leaf.Class)
		seq := named.seq
		*named = *leaf
		named.Type, named.seq = n.Type, seq
		return named
	})
}
