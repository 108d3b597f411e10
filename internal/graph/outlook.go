package graph

import "github.com/finalizerlint/finalizerlint/internal/scratch"

// outlook holds for each node the condition under which some path from it does any of some things.
// It is one sweep from the end, which takes no shortcuts, and goes only as far back as it has been asked.
type outlook struct {
	sweep
	// conds is by the nodes' indices. Those from done on are complete.
	conds []Cond
	done  int
}

// prospect is what an outlook is of. If sure is true, the path must exist whichever way the doubts on it go.
type prospect struct {
	things Action
	sure   bool
}

func (g *Graph) newOutlook(of prospect) *outlook {
	o := &outlook{sweep{Flow: g.Flow, since: never}, scratch.Make[Cond](len(g.nodes))[:len(g.nodes)], len(g.nodes)}
	if of.sure {
		o.since = 0
	}
	for _, e := range g.Doers(of.things) {
		o.conds[e.node.index] = e.Does(of.things)
	}
	return o
}

func (o *outlook) at(from *Node) Cond {
	for ; o.done > int(from.index); o.done-- {
		if o.conds[o.done-1] == False {
			continue
		}
		n := o.nodes[o.done-1]
		cond := o.arrive(n, o.conds[n.index])
		o.conds[n.index] = cond
		for _, before := range n.joined {
			o.conds[before.index] = o.Or(o.conds[before.index], cond)
		}
		if before := n.dominator.parent; n.joined == nil && before != nil {
			o.conds[before.index] = o.Or(o.conds[before.index], o.And(cond, n.cond))
		}
	}
	return o.conds[from.index]
}

// outlookAt gives the condition under which some path from the node has the prospect.
func (g *Graph) outlookAt(n *Node, of prospect) Cond {
	doers := g.Doers(of.things)
	if len(doers) == 0 || doers[len(doers)-1].node.Before(n) {
		return False
	}
	if g.outlooks[of] == nil {
		g.outlooks[of] = g.newOutlook(of)
	}
	return g.outlooks[of].at(n)
}
