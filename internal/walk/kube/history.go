package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// change is one entry of the history of a copy of an object.
type change struct {
	what  happening
	clock int
	node  *graph.Node
	// when is what must hold besides the path's passing the node.
	when graph.Cond
	// editor is the code out of view that made the change, if it may have edited the finalizers too.
	editor *graph.Doubt
}

// happening is a set of things that can happen to a copy.
type happening uint8

const (
	changedSpec   happening = 1 << iota // anything but the status and the finalizers may have changed
	altered                             // with changedSpec: the walk saw the change being made
	changedStatus                       // the status may have
	outdated                            // a request through another copy may have moved the resourceVersion on
	escaped                             // it went where the walk cannot follow it
	refreshed                           // a response replaced its contents, which undoes all of the above
)

func (d *domain) note(o *object, what happening) {
	if o.built {
		return
	}
	if what&changedSpec != 0 && !d.lending {
		what |= altered
	}
	if last := len(o.history) - 1; last >= 0 && o.history[last].what == what && o.history[last].node == d.Here && o.history[last].clock == d.clock {
		return
	}
	d.record(o, change{what: what, when: graph.True})
	if o.sharesWith != nil && what&(changedSpec|changedStatus) != 0 {
		d.note(o.sharesWith, what)
	}
}

func (d *domain) record(o *object, c change) {
	d.clock++
	c.clock, c.node = d.clock, d.Here
	o.history = append(o.history, c)
}

// Changed implements [walk.Domain].
func (d *domain) Changed(v *walk.Value) {
	switch {
	case v.Within == nil:
	case v.From.Has(graph.FromStatus):
		d.note(d.objectOf(v.Within), changedStatus)
	default:
		d.note(d.objectOf(v.Within), changedSpec)
	}
}

// happened gives the condition that any of the things has happened to the copy after the time, and since it was last refreshed.
func (d *domain) happened(o *object, since int, things happening) graph.Cond {
	const maxCauses = 3 // with more it is taken to have happened, which no rule counts as proof of a defect
	cond, undone, causes := graph.False, graph.False, 0
	for _, c := range slices.Backward(o.history) {
		if c.clock <= since {
			break
		}
		if c.what&(things|refreshed) == 0 {
			continue
		}
		passed := c.when
		if !c.node.Dominates(d.Here) {
			passed = d.And(passed, d.Passed(c.node))
		}
		switch lasts := d.And(passed, undone.Not()); {
		case !d.Possible(lasts):
			continue
		case c.what&things == 0:
			undone = d.Or(undone, passed)
		default:
			cond = d.Or(cond, lasts)
		}
		if passed == graph.True {
			break
		}
		if causes++; causes > maxCauses && cond != graph.False {
			return graph.True
		}
	}
	return cond
}

// inheritHistory gives a new copy what has happened to its source.
func (d *domain) inheritHistory(target, source *object) {
	d.note(target, refreshed)
	for _, what := range [...]happening{changedSpec, altered, changedStatus, outdated} {
		if when := d.happened(source, 0, what); when != graph.False {
			d.record(target, change{what: what, when: when})
		}
	}
	d.clock++
	target.copied = d.clock
}

// outdate records that the server may now hold a newer version than any copy of the object.
func (d *domain) outdate(o *object) {
	for _, each := range o.self().copies {
		d.note(each, outdated)
	}
}

// refresh records that a response has replaced the copy's contents.
func (d *domain) refresh(o *object) {
	if o.built {
		o.built = false
		o.value.Refill()
	}
	d.outdate(o)
	d.note(o, refreshed)
	d.dropPending(o)
	d.setList(o, d.storedList(o))
	if o.value.Has(versionSlot) {
		d.Set(o.value, versionSlot, &otherNode, d.Nil)
	}
}

// editorOf gives code out of view that may have edited the copy's finalizers after the time, or nil.
func (d *domain) editorOf(o *object, since int) *graph.Doubt {
	for _, c := range slices.Backward(o.history) {
		if c.clock <= since || c.what == refreshed && c.node.Dominates(d.Here) {
			break
		}
		if c.editor != nil && d.Possible(d.Passed(c.node)) {
			return c.editor
		}
	}
	return nil
}
