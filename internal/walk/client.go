package walk

import (
	"cmp"
	"maps"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// clientCall runs a call that talks to the API server or reads a cache.
func (w *walker) clientCall(c *call) []outcome {
	s := c.state
	switch c.meaning {
	case library.Get:
		name := w.selected(s, c.arg(2), "Name", &otherNode)
		if namespace := c.arg(2).entry("Namespace"); namespace != nil && w.isRequested(name) && !namespace.from.Has(FromRequest) && namespace != w.constant("", library.String) {
			name = w.computed("elsewhere", &otherNode, name) // a namesake in another namespace
		}
		return w.get(c, name, w.asObject(s, c.arg(3)), false)
	case library.TypedGet:
		if resource := w.selected(s, c.arg(0), "Resource", &otherNode); resource.text == library.NodeResource || c.arg(0).text == library.NodeResource {
			c.kind = library.NodeKind // a dynamic client
		}
		return w.get(c, c.arg(2), w.response(c), true)
	case library.ListerGet:
		return w.get(c, c.arg(1), w.response(c), true)
	case library.GetRelated:
		return w.get(c, w.computed("related", &otherNode, c.arg(2)), w.response(c), true)
	case library.GetParent:
		return w.get(c, w.meta(s, w.null, "OwnerReferences"), w.response(c), true)
	case library.GetOwner:
		return w.getOwner(c)
	case library.List:
		return w.list(c, w.asObject(s, c.arg(2)), false)
	case library.TypedList, library.ListerList:
		return w.list(c, w.response(c), true)
	case library.Delete:
		object := w.asObject(s, c.arg(2))
		w.advance(s, object)
		return w.read(c, &Read{Verb: Delete, Object: object.self(), Kind: object.Kind(), Again: !object.built}, nil)
	case library.TypedDelete:
		name := c.arg(2)
		return w.read(c, &Read{Verb: Delete, Object: w.bearer(name, c.kind), Kind: c.kind, Again: w.bearer(name, c.kind) != nil}, nil)
	case library.SubResource:
		client, _ := w.intern(valueKey{kind: statusClient}, library.Interface)
		return yield(s, client)
	default:
		return w.writeCall(c)
	}
}

// response gives the object that a typed client returns.
func (w *walker) response(c *call) *Value {
	slots := c.node.Kids[0].Kids
	if len(slots) == 0 {
		return w.asObject(c.state, w.null)
	}
	v := w.here(&slots[0])
	if !v.isObject() { // a lister's slice
		v.root, v.from = v, FromItems
	}
	if v.hint == "" {
		v.hint = c.kind
	}
	return v
}

var nameEntry = ir.Node{Op: ir.Entry, Text: "Name"}

func (w *walker) objectKey(s *state, object *Value) *Value {
	name := w.meta(s, object, "Name")
	key, made := w.intern(valueKey{kind: literal, text: "key", x: name}, library.Struct)
	if made {
		key.entries = []entry{{&nameEntry, name}}
		key.derive(name)
	}
	return key
}

// record gives a struct with the fields.
func (w *walker) record(fields map[string]*Value) *Value {
	v := w.fresh(literal, library.Struct)
	v.weight = identityWeight(v)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		v.entries = append(v.entries, entry{&ir.Node{Op: ir.Entry, Text: name}, fields[name]})
	}
	return v
}

// bearer gives the object of the kind whose name this is, if it is known.
func (w *walker) bearer(name *Value, kind string) *Value {
	if name.kind == field && name.text == "Name" && name.x.isObject() && !name.x.built && name.x.Kind() == kind {
		return name.x.self()
	}
	return nil
}

// isRequested reports whether the name is the request's own.
func (w *walker) isRequested(name *Value) bool {
	if name.kind != field || name.text != "Name" {
		return false
	}
	for name.kind == field {
		name = name.x
	}
	return name == w.request
}

func (w *walker) get(c *call, name, object *Value, returned bool) []outcome {
	read := &Read{Verb: Get, Name: name, Kind: object.Kind()}
	subject := w.graph.Subject
	switch same := w.bearer(name, read.Kind); {
	case same != nil:
		read.Object, read.Again = same, true
	case w.isRequested(name) && subject != nil && subject.Kind() == read.Kind:
		read.Object, read.Again = subject, w.subjectSeen(c.state)
	case w.isRequested(name) && subject == nil && (w.Primary == "" || read.Kind == "" || read.Kind == w.Primary):
		read.Object = object
		w.graph.Subject, object.birth = object, 0
	default:
		read.Object = object.self()
	}
	if read.Object != object {
		object.identity = read.Object
	}
	read.Requested = read.Object == w.graph.Subject && w.request != nil && !read.Again
	if !returned && !object.built {
		read.Discards = editsIn(w.finalizers(c.state, object))
	}

	ends := w.read(c, read, func(s *state, found *Event) {
		w.refresh(s, object)
		if object.solid = true; object.read == nil {
			object.read = found
		}
		if read.Requested {
			s.store(w.part(w.request, seenField), w.yes)
		}
	})
	if returned {
		w.respond(ends, object)
	}
	return ends
}

// seenField is set on the request once a path has fetched its object.
const seenField = "$seen"

func (w *walker) subjectSeen(s *state) bool {
	return w.request == nil || s.load(w.part(w.request, seenField)) != nil
}

// respond puts the object, or nil on failure, before each outcome's error.
func (w *walker) respond(ends []outcome, object *Value) {
	for i, end := range ends {
		if err := end.values[0]; err.kind == null {
			ends[i].values = []*Value{object, err}
		} else {
			ends[i].values = []*Value{w.null, err}
		}
	}
}

// read forks into the outcomes of a request for one object: found, NotFound, and any other error.
func (w *walker) read(c *call, read *Read, onFound func(*state, *Event)) []outcome {
	s, at := c.state, w.place(c.node.Site)
	missing, failed := s.fork(), s.fork()
	missing.gone = missing.gone || read.Requested
	read.Failed = w.emit(failed, &Event{At: at})
	gone := *read
	gone.Missing, gone.Discards = true, nil
	found := w.emit(s, &Event{At: at, Read: read})
	found.Twin = w.emit(missing, &Event{At: at, Read: &gone, Twin: found})
	if onFound != nil {
		onFound(s, found)
	}
	return []outcome{
		{s, []*Value{w.null}},
		{missing, []*Value{w.failure(notFound, nil)}},
		{failed, []*Value{w.failure(otherReason, nil)}},
	}
}

func (w *walker) list(c *call, items *Value, returned bool) []outcome {
	s, failed := c.state, c.state.fork()
	items.built = false
	items.read = w.emit(s, &Event{At: w.place(c.node.Site), Read: &Read{Verb: List, Object: items, Kind: items.Kind()}})
	s.facts = without(s.facts, func(f fact) bool { return f.test.root == items })
	ends := []outcome{{s, []*Value{w.null}}, {failed, []*Value{w.failure(otherReason, nil)}}}
	if returned {
		w.respond(ends, items)
	}
	return ends
}

func (w *walker) getOwner(c *call) []outcome {
	references := w.meta(c.state, c.arg(2), "OwnerReferences")
	return w.each(c.state, w.isZero(c.state, w.computed(c.name, &otherNode, references)), c.node.Site, func(s *state, unset bool) []outcome {
		if unset {
			return yield(s, w.null, w.null)
		}
		owned := *c
		owned.state = s
		return w.get(&owned, references, w.response(c), true)
	})
}

func (w *walker) writeCall(c *call) []outcome {
	s := c.state
	switch c.meaning {
	case library.Create, library.TypedCreate:
		return w.whole(c, Create, false)
	case library.Update, library.TypedUpdate, library.StatusUpdate, library.TypedUpdateStatus:
		status := c.meaning == library.StatusUpdate || c.meaning == library.TypedUpdateStatus || c.arg(0).kind == statusClient
		return w.whole(c, Update, status || c.meaning == library.TypedUpdate && len(c.arg(4).elems) > 0)
	case library.Patch, library.StatusPatch, library.TypedPatch, library.HelperPatch:
		return w.sendPatch(c)
	case library.CreateOrUpdate, library.CreateOrPatch:
		return w.mutate(c)
	case library.EnsureFinalizer:
		return w.ensure(c)
	case library.SavedAdd:
		return w.editAndSave(c, c.arg(2), w.computed("own", &otherNode, c.arg(0)), Add, MutateUpdate)
	case library.SavedRemove:
		return w.editAndSave(c, c.arg(2), w.computed("own", &otherNode, c.arg(0)), Remove, MutateUpdate)
	default:
		return w.send(s, c.node.Site, &Write{Verb: Patch}, nil)
	}
}

func isTyped(m library.Meaning) bool { return library.TypedGet <= m && m <= library.TypedDelete }

// whole sends the whole object, as Create and Update do.
func (w *walker) whole(c *call, verb Verb, status bool) []outcome {
	s, object := c.state, w.asObject(c.state, c.arg(2))
	write := &Write{
		Verb: verb, Style: WholeObject, Status: status, Lock: Yes,
		Saves: editsIn(w.finalizers(s, object)), Mixed: s.load(w.part(object, dirtyField)) != nil,
		MixedStatus: s.load(w.part(object, dirtyStatusField)) != nil,
	}
	return w.sendBy(c, write, object)
}

// sendBy sends a write with the client of c. A typed client returns a new object and leaves its argument alone.
func (w *walker) sendBy(c *call, write *Write, object *Value) []outcome {
	if !isTyped(c.meaning) {
		return w.send(c.state, c.node.Site, write, object)
	}
	write.Kind, write.Typed = c.kind, true
	var kept *Value
	if object != nil && write.Status {
		kept = c.state.load(w.part(object, finalizersField))
	}
	ends := w.send(c.state, c.node.Site, write, object)
	response := w.response(c)
	if object != nil {
		response.identity, response.read = object.self(), object.read
		if len(write.Loses) > 0 && kept != nil {
			write.Loses = nil
			for _, end := range ends {
				end.state.store(w.part(object, finalizersField), kept)
			}
		}
	}
	w.respond(ends, response)
	return ends
}

// send records a write of the object, which may be nil, and forks into success and failure.
func (w *walker) send(s *state, site int32, write *Write, object *Value) []outcome {
	if object != nil {
		if write.Object = object.self(); write.Kind == "" {
			write.Kind = object.Kind()
		}
	}
	custom := write.Kind != "" && !write.BuiltIn()
	if len(write.Saves) > 0 && custom && (write.Status || write.Style == StrategicDiff) {
		write.Saves, write.Loses, write.Loss = nil, write.Saves, StrategicOnCustom
		if write.Status {
			write.Loss = StatusOnly
		}
	}
	w.emit(s, &Event{At: w.place(site), Write: write})
	if object != nil {
		if len(write.Saves) > 0 {
			w.commit(s, object)
		}
		if write.Style == PatchHelper {
			s.store(w.part(object, finalizersField), nil)
		} else if !object.built || write.Verb == Create {
			w.refresh(s, object)
		}
	}
	return []outcome{{s.fork(), []*Value{w.null}}, {s, []*Value{w.failure(maybeNotFound|otherReason, nil)}}}
}

// mutate is CreateOrUpdate and CreateOrPatch: (ctx, client, object, function).
func (w *walker) mutate(c *call) []outcome {
	object := w.asObject(c.state, c.arg(2))
	earlier := editsIn(w.finalizers(c.state, object))
	name := w.meta(c.state, object, "Name")
	if same := w.bearer(name, object.Kind()); same != nil && same != object {
		object.identity = same
	}
	read := w.emit(c.state, &Event{At: w.place(c.node.Site), Read: &Read{Verb: Get, Object: object.self(), Name: name, Kind: object.Kind(), Again: true, Discards: earlier}})
	object.read = cmp.Or(object.read, read)
	w.refresh(c.state, object)
	status := w.part(object, "Status")
	style, lock := MutateUpdate, Yes
	if c.meaning == library.CreateOrPatch {
		style, lock = MutatePatch, No
	}
	var ends []outcome
	for _, end := range w.invoke(c.state, c.arg(3), nil, c.node) {
		if err := end.result(w, 0); err.kind == failure {
			ends = append(ends, outcome{end.state, []*Value{nil, err}})
			continue
		}
		end.state.store(status, nil) // whatever the function was lent, the response has the server's
		write := &Write{Verb: Create, Style: style, Lock: lock, Saves: editsIn(w.finalizers(end.state, object)), Mixed: true}
		if object.self() == w.graph.Subject {
			write.Verb = Patch
		}
		for _, sent := range w.send(end.state, c.node.Site, write, object) {
			ends = append(ends, outcome{sent.state, []*Value{nil, sent.values[0]}})
		}
	}
	return ends
}

func (w *walker) editAndSave(c *call, object, name *Value, op Op, style Style) []outcome {
	object = w.asObject(c.state, object)
	return w.edit(c.state, object, name, op, c.node.Site, func(s *state, changed bool) []outcome {
		if !changed {
			return yield(s, w.null)
		}
		write := &Write{Verb: Patch, Style: style, Lock: answer(style == MutateUpdate), Saves: editsIn(w.finalizers(s, object))}
		return w.send(s, c.node.Site, write, object)
	})
}

// ensure is cluster-api's EnsureFinalizer, which leaves a deleting object alone.
func (w *walker) ensure(c *call) []outcome {
	object, name := w.asObject(c.state, c.arg(2)), c.arg(3)
	return w.each(c.state, w.test(deleting, object.self(), nil), c.node.Site, func(s *state, isDeleting bool) []outcome {
		if isDeleting {
			return yield(s, w.no, w.null)
		}
		return w.each(s, w.holds(s, w.finalizers(s, object), name), c.node.Site, func(s *state, had bool) []outcome {
			if had {
				return yield(s, w.no, w.null)
			}
			adding := *c
			adding.state = s
			ends := w.editAndSave(&adding, object, name, Add, PatchHelper)
			for i, end := range ends {
				ends[i].values = []*Value{w.boolean(end.values[0].kind == null), end.values[0]}
			}
			return ends
		})
	})
}
