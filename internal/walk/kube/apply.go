package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/patchbody"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// Server-side apply sends only the sender's own finalizers. One that it names is added, and one that it named before is removed.

// config is an apply configuration. Its value has the names in the slot of an object's list.
type config struct {
	kind string // without its package
	name *walk.Value
	// named says where each finalizer was put in.
	named map[*walk.Value]graph.Place
}

func (c *config) Signature() uint64 { return walk.Hash(c.kind) }

// configCall runs a call that makes or fills an apply configuration.
func (d *domain) configCall(c *walk.Call) []*walk.Value {
	if c.Ref.Meaning == library.NewConfig {
		v := d.NewModel(&config{library.KindName(c.Ref.Text), c.Arg(0), map[*walk.Value]graph.Place{}}, ir.Struct)
		d.Init(v, listSlot, d.NewList(nil))
		v.Active = false // until it has finalizers
		return values(v)
	}
	d.EachPointee(c.Arg(0), func(v *walk.Value) []*walk.Value {
		known, ok := modelOf[*config](v)
		switch {
		case c.Ref.Meaning != library.ConfigFinalizers:
		case ok:
			v.Active = true
			d.Set(v, listSlot, &sliceNode, d.Append(d.Get(v, listSlot, &sliceNode), c.Arg(1)))
			for _, item := range d.Items(c.Arg(1)) {
				known.named[item.Value] = d.Place()
			}
		default:
			d.Emit(&graph.Event{Call: &graph.Call{Site: true, Doubt: &graph.Doubt{Reason: "it is not known which object the configuration is for", At: d.Place()}}})
		}
		return nil
	})
	return values(c.Arg(0))
}

// apply sends an apply configuration, or an unstructured object as one.
func (d *domain) apply(c *walk.Call) []*walk.Value {
	status := c.Ref.Meaning == library.StatusApply || c.Ref.Meaning == library.TypedApplyStatus || d.isStatusClient(c.Arg(0))
	sent := c.Arg(2)
	if sent.Class == ir.String { // a dynamic client takes the name first
		sent = c.Arg(3)
	}
	return d.EachPointee(sent, func(sent *walk.Value) []*walk.Value {
		write := &graph.Write{Verb: graph.Patch, Style: graph.Applied, Status: status, Locked: graph.True, Mixed: graph.True}
		var o *object
		switch known, ok := modelOf[*config](sent); {
		case isObject(sent):
			o = d.objectOf(sent)
			write.Saves = d.possibleEdits(o)
		case ok:
			if o = d.configured(known); o != nil && !status {
				o = d.applyFinalizers(o, known, d.Get(sent, listSlot, &sliceNode), write)
			}
		default:
			kind := library.ConfiguredKind(sent.Type)
			write.Style, write.Saves = graph.Unreadable, d.editsOfAnyCopy(nil).Where(func(e *graph.Event) bool {
				return kind == "" || library.KindName(e.Edit.Target.Kind()) == kind
			})
		}
		return d.sendBy(c, write, o)
	})
}

// configured gives the object that the configuration is for, if the walk has seen it.
func (d *domain) configured(c *config) *object {
	name, o := d.Resolve(c.name), d.subject
	if name.Kind == walk.Field && name.Text == "Name" && isObject(name.X) {
		o = d.objectOf(name.X).self()
	} else if !d.isRequested(name) {
		return nil
	}
	if o == nil || o.built || library.KindName(o.kind()) != c.kind {
		return nil
	}
	return o
}

// applyFinalizers records what an apply does to the object's list, and gives the copy that stands for what is sent.
func (d *domain) applyFinalizers(o *object, c *config, names *walk.Value, write *graph.Write) *object {
	sent := d.copyObject(o, &ir.Node{})
	d.dropPending(sent)
	d.setList(sent, d.storedList(o))
	for _, item := range d.LiveItems(names) {
		if item.Spread || item.GroupOf() != nil { // the object's own list, as it has been edited
			write.Body.Effect = patchbody.Resends
			continue
		}
		d.When(item.When, func() {
			events := len(d.Events)
			d.edit(sent.value, item.Value, graph.Add, true)
			for _, e := range d.Events[events:] {
				e.At = c.named[item.Value]
			}
		})
	}
	write.Saves = d.editsOfAnyCopy(o)
	d.applies = append(d.applies, application{write, len(d.Items(names)) > 0, d.Possible(d.IsZero(names))})
	return sent
}

// application is an apply of a known object, and whether it can name finalizers, and can name none.
type application struct {
	write      *graph.Write
	some, none bool
}

// markRemovals takes an apply with no finalizers for a removal, if another of the same object has some.
func (d *domain) markRemovals() {
	for _, a := range d.applies {
		if a.none && slices.ContainsFunc(d.applies, func(other application) bool { return other.some && other.write.Object == a.write.Object }) {
			a.write.Body.Effect = patchbody.Removes
		}
	}
}
