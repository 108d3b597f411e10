package kube

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// collectionCall runs a function of the slices, maps or sets packages, or one like it.
func (d *domain) collectionCall(c *walk.Call) []*walk.Value {
	of := c.Arg(0)
	switch c.Ref.Meaning {
	case library.Len:
		return values(d.Len(of))
	case library.Clone:
		return values(d.NewList(d.members(of, false)))
	case library.Compact, library.Keys:
		if c.Ref.Meaning == library.Compact {
			d.Changed(of)
		}
		return values(d.NewList(d.members(of, true)))
	case library.Concat:
		return d.concatLists(c)
	case library.Sort:
		d.Changed(of)
		return nil
	case library.NewSet:
		set := d.NewStruct(&ir.Node{Op: ir.Literal, Class: ir.Map})
		return d.changeSet(set, of, false)
	case library.SetInsert, library.SetDelete:
		return d.changeSet(of, c.Arg(1), c.Ref.Meaning == library.SetDelete)
	case library.Contains, library.SetHas:
		has := d.Contains(d.Items(of), c.Arg(1))
		return values(d.Boolean(has, of, c.Arg(1)))
	default:
	}
	if !of.Active || of.Class == ir.Error {
		return d.plainListCall(c)
	}
	return d.searchCall(c)
}

// members gives the elements of a slice, or the keys of a map, as the items of a slice.
func (d *domain) members(of *walk.Value, unique bool) []walk.Item {
	items := slices.Clone(d.Items(of))
	for i := range items {
		item := &items[i]
		if item.Value, item.Key, item.Unique = item.Member(), nil, item.Unique || unique; item.Spread {
			copied := d.Computed("clone", &sliceNode, item.Value) // it points into nothing
			copied.Given, item.Value = item.Value.Given, copied
		}
	}
	return items
}

func (d *domain) concatLists(c *walk.Call) []*walk.Value {
	parts, known := d.Elements(c.Arg(0))
	if !known {
		return d.results(c, false)
	}
	all := d.NewList(nil)
	for _, part := range parts {
		all = d.Append(all, part)
	}
	return values(all)
}

func (d *domain) changeSet(set, members *walk.Value, removes bool) []*walk.Value {
	for _, item := range d.Items(members) {
		added := walk.Item{When: item.When, Key: item.Value, Value: d.Boolean(graph.True), Removes: item.Removes != removes, Unique: true}
		if item.Spread {
			added = walk.Item{When: item.When, Value: item.Value, Spread: true}
		}
		d.AddItem(set, added)
	}
	return values(set)
}

// plainListCall runs a search or a filter of a list that is only data.
func (d *domain) plainListCall(c *walk.Call) []*walk.Value {
	if c.Ref.Meaning.MayChange(0) {
		d.Changed(c.Arg(0))
	}
	d.runCallbacks(c)
	results := d.results(c, false)
	if len(results) > 0 && results[0].Class == ir.Slice {
		results[0].Within = c.Arg(0).Within
	}
	return results
}

// searchCall runs a search or a filter of a list whose elements matter.
func (d *domain) searchCall(c *walk.Call) []*walk.Value {
	list, meaning := c.Arg(0), c.Ref.Meaning
	switch meaning {
	case library.Index:
		return values(d.Choose(d.Contains(d.Items(list), c.Arg(1)), d.PositionOf(d.Resolve(c.Arg(1)), list), d.Constant("-1", ir.Number)))
	case library.DeleteAt:
		return values(d.WithoutPosition(list, c.Arg(1)))
	case library.Without:
		names := values(c.Arg(1))
		if c.Arg(1).Class == ir.Slice {
			if names, _ = d.Elements(c.Arg(1)); names == nil {
				return d.results(c, false)
			}
		}
		for _, name := range names {
			list = d.With(list, walk.Item{When: graph.True, Value: name, Removes: true})
		}
		return values(list)
	default:
	}

	var kept []walk.Item
	index := d.Constant("-1", ir.Number)
	d.Range(list, func(element *walk.Value) {
		verdict := d.Nth(d.Invoke(c.Arg(1), element), 0)
		if d.Here == nil {
			return
		}
		matches := d.Truth(verdict)
		if meaning == library.DeleteFunc {
			matches = matches.Not()
		}
		d.When(matches, func() {
			kept = append(kept, walk.Item{When: d.Passed(d.Here), Value: element})
			index = d.Choose(d.Passed(d.Here), d.PositionOf(element, list), index)
		})
	})
	switch meaning {
	case library.ContainsFunc:
		return values(d.Boolean(d.Less(index, d.Zero(ir.Number)).Not(), list))
	case library.IndexFunc:
		return values(index)
	default:
		return values(d.NewList(kept))
	}
}

// guessListCall gives the meaning that its signature alone suggests for a
// function out of view that takes a finalizer list and a name, or nil.
func (d *domain) guessListCall(c *walk.Call) []*walk.Value {
	if len(c.Args) != 2 || len(c.Results) != 1 {
		return nil
	}
	list, name := c.Args[0], c.Args[1]
	if name.Class == ir.Slice {
		list, name = name, list
	}
	if list.Class != ir.Slice || name.Class != ir.String || len(groupsIn(d.Items(list))) == 0 {
		return nil
	}
	switch has := d.Contains(d.Items(list), name); {
	case c.Results[0].Class == ir.Bool:
		return values(d.Boolean(has, list))
	case c.Results[0].Class != ir.Slice:
		return nil
	case !d.Possible(has.Not()):
		return values(d.With(list, walk.Item{When: graph.True, Value: name, Removes: true}))
	case !d.Possible(has):
		return values(d.With(list, walk.Item{When: graph.True, Value: name}))
	}
	return nil
}
