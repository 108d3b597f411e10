package kube

import (
	"cmp"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/graph"
	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/walk"
)

// statusClient is what Status() and SubResource() return.
type statusClient struct{}

func (statusClient) Signature() uint64 { return walk.Hash("status") }

// clientCall runs a call that talks to the API server or reads a cache.
func (d *domain) clientCall(c *walk.Call) []*walk.Value {
	switch c.Ref.Meaning {
	case library.Get:
		return d.eachObject(c.Arg(3), func(o *object) []*walk.Value { return values(d.get(d.nameIn(c.Arg(2)), o)) })
	case library.TypedGet:
		o := d.response(c)
		if resource := c.Arg(0); resource.Text == library.NodeResource || resource.Has("Resource") && d.field(resource, "Resource", ir.String).Text == library.NodeResource {
			o.Type = library.NodeKind // a dynamic client
		}
		err := d.get(c.Arg(2), o)
		if o.emptyOnError = c.Ref.Type != ""; o.emptyOnError {
			return values(o.value, err)
		}
		return d.respond(o, err)
	case library.ListerGet:
		o := d.response(c)
		return d.respond(o, d.get(c.Arg(len(c.Args)-1), o))
	case library.StoreGet:
		return d.getFromStore(c)
	case library.GetRelated:
		o := d.response(c)
		return d.respond(o, d.get(d.Computed("related", &stringNode, c.Arg(2)), o))
	case library.GetParent:
		o := d.response(c)
		return d.respond(o, d.get(d.meta(d.objectOf(d.Nil), "OwnerReferences"), o))
	case library.GetOwner:
		return d.getOwner(c)
	case library.List:
		return d.eachObject(c.Arg(2), func(o *object) []*walk.Value { return values(d.list(o)) })
	case library.TypedList, library.ListerList:
		o := d.response(c)
		return d.respond(o, d.list(o))
	case library.Delete:
		return d.delete(c.Arg(2))
	case library.SubResourceCreate:
		if library.IsEviction(d.Resolve(c.Arg(3)).Type) {
			return d.delete(c.Arg(2))
		}
		return values(d.send(&graph.Write{Verb: graph.Create, Style: graph.WholeObject}, nil))
	case library.Evict:
		name := d.Map(c.Arg(2), func(eviction *walk.Value) *walk.Value { return d.meta(d.objectOf(eviction), "Name") })
		return d.deleteByName(name, library.PodKind)
	case library.DeleteAll:
		read := &graph.Read{Verb: graph.Delete, Kind: c.Ref.Type, Failed: d.Failure()}
		d.Emit(&graph.Event{Read: read})
		return values(d.Choose(read.Failed, d.newFailure(&failure{fromServer: true}), d.Nil))
	case library.TypedDelete:
		return d.deleteByName(c.Arg(2), c.Ref.Type)
	case library.SubResource:
		return values(d.NewModel(statusClient{}, ir.Interface))
	default:
		return d.writeCall(c)
	}
}

func (d *domain) delete(target *walk.Value) []*walk.Value {
	return d.eachObject(target, func(o *object) []*walk.Value {
		d.outdate(o)
		return values(d.read(&graph.Read{Verb: graph.Delete, Object: o.self().Object, Kind: o.kind(), Again: !o.built}))
	})
}

func (d *domain) deleteByName(name *walk.Value, kind string) []*walk.Value {
	read := &graph.Read{Verb: graph.Delete, Kind: kind}
	if o := d.bearer(d.Resolve(name), kind); o != nil {
		read.Object, read.Again = o.Object, true
	} else if o := d.foundBefore(d.Resolve(name), kind); o != nil {
		read.Object, read.Again = o.self().Object, true
	}
	return values(d.read(read))
}

// getFromStore looks up a key in an informer's store. A store can hold anything, so only the request's own key is taken for that of an object.
func (d *domain) getFromStore(c *walk.Call) []*walk.Value {
	if d.subject != nil || !d.isRequested(d.Resolve(c.Arg(1))) {
		return d.results(c, false)
	}
	o := d.objectOf(d.Fresh(&objectNode))
	o.Cached, o.value.NonZero = true, true
	d.get(c.Arg(1), o)
	read := d.lastRead.Read
	found := d.Or(read.Missing, read.Failed).Not()
	return values(d.Choose(found, o.value, d.Nil), d.Boolean(found), d.Choose(read.Failed, d.newFailure(&failure{fromServer: true}), d.Nil))
}

// nameIn gives the name in an object key.
func (d *domain) nameIn(key *walk.Value) *walk.Value {
	name := d.Resolve(d.field(key, "Name", ir.String))
	if key = d.Resolve(key); key.Kind == walk.Struct && d.isRequested(name) {
		if namespace := d.field(key, "Namespace", ir.String); !namespace.From.Has(graph.FromRequest) && !namespace.IsZeroConstant() {
			return d.Computed("elsewhere", &stringNode, name) // a namesake in another namespace
		}
	}
	return name
}

func (d *domain) objectKey(of *walk.Value) *walk.Value {
	key := d.NewStruct(&ir.Node{Op: ir.Literal, Class: ir.Struct})
	for _, name := range []string{"Name", "Namespace"} {
		part := d.Map(of, func(v *walk.Value) *walk.Value { return d.meta(d.objectOf(v), name) })
		d.Init(key.Derive(part), name, part)
	}
	return key
}

// response gives the new object that a typed client returns.
func (d *domain) response(c *walk.Call) *object {
	typed := &objectNode
	if len(c.Results) > 0 {
		typed = &c.Results[0]
	}
	v := d.Fresh(typed)
	if v.NonZero = isObject(v); !isObject(v) { // a lister's slice
		v.Root, v.From = v, graph.FromItems
	}
	o := d.objectOf(v)
	o.Type, o.Cached = c.Ref.Type, c.Ref.Meaning == library.ListerGet || c.Ref.Meaning == library.ListerList
	return o
}

// respond gives the results of a call that returns the object, or nil and an error.
func (d *domain) respond(o *object, err *walk.Value) []*walk.Value {
	return values(d.Choose(d.IsZero(err), o.value, d.Nil), err)
}

// bearer gives the object of the kind whose name this is, if it is known.
func (d *domain) bearer(name *walk.Value, kind string) *object {
	if name.Kind == walk.Field && name.Text == "Name" && isObject(name.X) {
		if o := d.objectOf(name.X); !o.built && o.kind() == kind {
			return o.self()
		}
	}
	return nil
}

// isRequested reports whether the name is the request's own.
func (d *domain) isRequested(name *walk.Value) bool {
	if name.IsElement() && name.From == graph.FromRequest && d.request != nil && d.request.Class == ir.String {
		return true // a key that is split by hand
	}
	if name != d.request && (name.Kind != walk.Field || name.Text != "Name") {
		return false
	}
	for name.Kind == walk.Field {
		name = name.X
	}
	return name == d.request
}

// get reads the named object into a copy, and gives the error.
func (d *domain) get(name *walk.Value, o *object) *walk.Value {
	name = d.Resolve(name)
	read := &graph.Read{Verb: graph.Get, Name: d.operand(name), Kind: o.kind(), Discards: d.possibleEdits(o)}
	switch same := d.bearer(name, read.Kind); {
	case same != nil:
		o.becomeCopyOf(same)
		read.Again = true
	case !d.isRequested(name):
	case d.subject != nil && d.subject.kind() == read.Kind:
		o.becomeCopyOf(d.subject)
		read.Again = d.Possible(d.seen)
	case d.subject == nil && (len(d.Primary) == 0 || read.Kind == "" || slices.Contains(d.Primary, read.Kind)):
		d.subject = o.self()
	}
	if same := d.foundBefore(name, read.Kind); same != nil && !read.Again && o.self() != d.subject {
		if read.Again = true; read.Kind == library.NodeKind { // objects of other kinds may be in two namespaces
			o.becomeCopyOf(same)
		}
	}
	read.Object, read.Requested = o.self().Object, o.self() == d.subject && d.request != nil && !read.Again && !d.Validation
	err := d.read(read)
	d.fill(o)
	key := lookup{d.firstName(name), read.Kind}
	for _, earlier := range d.recentLookups(key) {
		if !read.Requested {
			d.staysMissing(earlier, read)
		}
	}
	d.found[key], o.self().askedAs = append(d.found[key], found{o, d.lastRead, d.And(d.lastRead.Passed(), d.IsZero(err))}), key.name
	if e := d.lastRead; read.Requested {
		d.seen = d.Or(d.seen, d.And(e.Passed(), d.IsZero(err)))
		d.Gone = d.Or(d.Gone, d.And(e.Passed(), read.Missing))
	}
	return err
}

// lookup is what a Get asks for, and found the condition that one was made and succeeded.
type (
	lookup struct {
		name *walk.Value
		kind string
	}
	found struct {
		object *object
		read   *graph.Event
		when   graph.Cond
	}
)

// firstName gives the name by which an object was asked for in place of that object's own name.
func (d *domain) firstName(name *walk.Value) *walk.Value {
	if name.Kind == walk.Field && name.Text == "Name" && isObject(name.X) {
		return cmp.Or(d.objectOf(name.X).self().askedAs, name)
	}
	return name
}

func (d *domain) recentLookups(key lookup) []found {
	const recent = 4
	if key.kind == "" {
		return nil
	}
	return d.found[key][max(0, len(d.found[key])-recent):]
}

// foundBefore gives the object that every path to here has found by the same name, or nil.
func (d *domain) foundBefore(name *walk.Value, kind string) *object {
	for _, f := range d.recentLookups(lookup{d.firstName(name), kind}) {
		if !d.Possible(f.when.Not()) {
			return f.object
		}
	}
	return nil
}

// staysMissing drops the paths on which an object that was missing is found, although nothing was done in between.
func (d *domain) staysMissing(earlier found, read *graph.Read) {
	const maxEvents = 64
	for i, e := range slices.Backward(d.Events) {
		switch {
		case e == earlier.read && e.At != d.lastRead.At:
			d.Assume(d.Or(d.And(e.Passed(), e.Read.Missing).Not(), read.Missing, read.Failed))
			return
		case e == earlier.read, len(d.Events)-i > maxEvents, e.Kind == graph.Outside, e.Call != nil, e.Write != nil && e.Write.Verb == graph.Create:
			return
		}
	}
}

// fill records that the last read's response is in the copy.
func (d *domain) fill(o *object) {
	o.Fetched = cmp.Or(o.Fetched, d.lastRead)
	o.reads++
	o.filledAt = d.Here
	d.refresh(o)
}

// read records a request for one object, and gives its error: nil, NotFound or any other.
// No path splits until the code tests that.
func (d *domain) read(read *graph.Read) *walk.Value {
	read.Missing = d.Unknown()
	read.Failed = d.And(read.Missing.Not(), d.Failure())
	d.lastRead = d.Emit(&graph.Event{Read: read})
	missing := d.newFailure(&failure{notFound: graph.True, fromServer: true})
	missing.From |= graph.FromNotFound
	return d.Choose(read.Missing, missing, d.Choose(read.Failed, d.newFailure(&failure{fromServer: true}), d.Nil))
}

func (d *domain) list(items *object) *walk.Value {
	read := &graph.Read{Verb: graph.List, Object: items.Object, Kind: items.kind(), Failed: d.Failure()}
	items.Fetched, items.built = d.Emit(&graph.Event{Read: read}), false
	items.filledAt = d.Here
	items.value.Refill()
	return d.Choose(read.Failed, d.newFailure(&failure{fromServer: true}), d.Nil)
}

// getOwner is a helper that gives nil, and no error, for an object with no such owner.
func (d *domain) getOwner(c *walk.Call) []*walk.Value {
	references := d.meta(d.objectOf(c.Arg(2)), "OwnerReferences")
	unowned := d.IsZero(d.Computed(c.Ref.Text, &otherNode, references))
	d.Tell(unowned)
	return d.Branch(unowned, func() []*walk.Value { return values(d.Nil, d.Nil) }, func() []*walk.Value {
		o := d.response(c)
		return d.respond(o, d.get(references, o))
	})
}
