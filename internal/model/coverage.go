package model

import (
	"go/ast"
	"maps"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Controller is what the walk of one reconcile entry saw.
type Controller struct {
	Node ast.Node
	// Kind is that of the reconciled object, without its package. It is "" if not known.
	Kind       string
	Framework  string
	Finalizers []Finalizer
	// DeletionTests are where the object's deletion timestamp is tested.
	DeletionTests []ast.Node
	// Wiring is where the controller is set up. It is empty if that is not in the package.
	Wiring []ast.Node
	// Watches are kinds, without their packages. MoreWatches is true if there may be others.
	Watches     []string
	MoreWatches bool
	// Periodic is true if a timer reconciles the objects too.
	Periodic bool
}

// Finalizer is one name on one kind of object, and where it is added and removed.
type Finalizer struct {
	// Name is "" if it is not constant.
	Name, Kind     string
	Added, Removed []ast.Node
	// Implicit is true if the framework adds and removes it. Removed is then the entry that must succeed first.
	Implicit bool
}

// sitesOf gives the package's sites, and lists as unjudged those that no path reached.
// They are counted in the summaries, so one is listed even if no walk came near it.
func sitesOf(pkg *rule.Package, reached map[graph.Site]bool) []ast.Node {
	sites := map[ast.Node]bool{}
	for _, fn := range pkg.Lowered.Funcs {
		for _, site := range fn.Sites {
			node := pkg.Syntax(graph.Place{Frame: &graph.Frame{Func: fn}, Syntax: site.Syntax})
			if node == nil {
				continue
			}
			if sites[node] = true; !reached[graph.Site{Func: fn, Syntax: site.Syntax}] {
				pkg.List(unreached(pkg, fn, node))
			}
		}
	}
	for _, site := range pkg.Unjudged {
		sites[site.Node] = true // such as a call that completes another package's site
	}
	return slices.Collect(maps.Keys(sites))
}

func unreached(pkg *rule.Package, fn *ir.Func, node ast.Node) rule.Unjudged {
	site := rule.Unjudged{Node: node, Reason: "no path that the walk followed gets here"}
	if i := slices.IndexFunc(pkg.Unjudged, func(other rule.Unjudged) bool {
		return other.Limit && other.Rule == "" && other.Node == pkg.Declaration(fn)
	}); i >= 0 {
		if site = pkg.Unjudged[i]; site.Node != node {
			site.Node, site.Fatal = node, false
		}
	}
	return site
}

func describeControllers(pkg *rule.Package) []Controller {
	var controllers []Controller
	for _, g := range pkg.Graphs {
		if g.Root.IsEntry() {
			controllers = append(controllers, describeController(pkg, g))
		}
	}
	return controllers
}

func describeController(pkg *rule.Package, g *graph.Graph) Controller {
	c := Controller{Node: pkg.Declaration(g.Root), Framework: g.Root.Contract.Framework}
	add := func(nodes *[]ast.Node, at graph.Place) {
		if node := pkg.Syntax(pkg.Local(at)); node != nil && !slices.Contains(*nodes, node) {
			*nodes = append(*nodes, node)
		}
	}
	if g.Subject != nil {
		c.Kind = library.KindName(g.Subject.Kind())
	}
	for _, test := range g.DeletionTests {
		add(&c.DeletionTests, test.At)
	}
	for _, e := range g.Events {
		switch {
		case e.Edit != nil && e.Edit.Op == graph.Add:
			add(&c.finalizer(e.Edit.Name, e.Edit.Target.Kind()).Added, e.At)
		case e.Edit != nil && e.Edit.Op == graph.Remove:
			removed := c.finalizer(e.Edit.Name, e.Edit.Target.Kind())
			removed.Implicit = removed.Implicit || e.Edit.Implicit
			add(&removed.Removed, e.At)
		case e.Write == nil || len(e.Write.Saves) > 0 || e.Write.Body.Effect <= patchbody.Unclear:
		case e.Does(graph.OwnRemoval) != graph.False && e.When(e.Does(graph.OwnRemoval)).Exist():
			add(&c.finalizer(nil, e.Write.Kind).Removed, e.At)
		default:
			add(&c.finalizer(nil, e.Write.Kind).Added, e.At)
		}
	}
	for _, e := range g.Events {
		for i := range c.Finalizers {
			if e.Edit != nil && e.Edit.Op == graph.Wipe && c.Finalizers[i].Kind == library.KindName(e.Edit.Target.Kind()) {
				add(&c.Finalizers[i].Removed, e.At)
			}
		}
	}
	for _, wired := range pkg.ControllersOf(g.Root) {
		add(&c.Wiring, wired.At)
		c.MoreWatches = c.MoreWatches || wired.Unreadable || wired.Shared
		for _, watch := range wired.Watches {
			kind := library.KindName(watch.Kind)
			if kind == "" && watch.Primary {
				kind = c.Kind
			}
			if c.Periodic = c.Periodic || watch.Periodic; kind != "" && !slices.Contains(c.Watches, kind) {
				c.Watches = append(c.Watches, kind)
			}
			if watch.Primary && c.Kind == "" {
				c.Kind = kind
			}
		}
	}
	return c
}

func (c *Controller) finalizer(name *graph.Operand, kind string) *Finalizer {
	wanted := Finalizer{Kind: library.KindName(kind)}
	if name.IsConst() {
		wanted.Name = name.Text
	}
	i := slices.IndexFunc(c.Finalizers, func(f Finalizer) bool { return f.Name == wanted.Name && f.Kind == wanted.Kind })
	if i < 0 {
		i, c.Finalizers = len(c.Finalizers), append(c.Finalizers, wanted)
	}
	return &c.Finalizers[i]
}

func editsOf(pkg *rule.Package) map[string]ast.Node {
	edits := map[string]ast.Node{}
	for _, fn := range pkg.Lowered.Funcs {
		for _, site := range fn.Sites {
			if site.Kind == ir.EditSite {
				edits[graph.Site{Func: fn, Syntax: site.Syntax}.Key()] = pkg.Lowered.Syntax[site.Syntax]
			}
		}
	}
	return edits
}
