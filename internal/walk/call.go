package walk

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// call is one state at a call whose target has been worked out.
type call struct {
	state *state
	node  *ir.Node
	args  []*Value
	target
	// kind is that of a typed client.
	kind string
	null *Value
}

type target struct {
	meaning library.Meaning
	name    string
	fn      *ir.Func
	closure *Value
	// indirect is true for a function value or an interface method that is not known.
	indirect bool
}

func (c *call) arg(i int) *Value {
	if i < len(c.args) {
		return c.args[i]
	}
	return c.null
}

func (o outcome) result(w *walker, i int) *Value {
	if i < len(o.values) && o.values[i] != nil {
		return o.values[i]
	}
	return w.fresh(unknown, library.Other)
}

// call runs a Call statement.
func (w *walker) call(n *ir.Node, states []*state) []*state {
	calls := make([]*call, len(states))
	for i, s := range states {
		args := w.evalAll(s, n.Kids[1].Kids)
		if len(n.Kids) > 2 {
			calls[i] = w.resolveValue(s, w.eval(s, &n.Kids[2]), args, n)
		} else {
			calls[i] = w.resolve(s, n, args, n)
		}
	}
	ends := w.perform(calls)
	states = make([]*state, len(ends))
	for i, end := range ends {
		for j := range n.Kids[0].Kids {
			slot := &n.Kids[0].Kids[j]
			if j < len(end.values) && end.values[j] != nil {
				w.put(end.state, slot, w.seenAs(end.values[j], slot), n.Site)
			} else {
				w.put(end.state, slot, w.here(slot), n.Site)
			}
		}
		states[i] = end.state
	}
	return states
}

// resolve works out the target that a Call or FuncRef node names.
func (w *walker) resolve(s *state, named *ir.Node, args []*Value, at *ir.Node) *call {
	c := &call{state: s, node: at, args: args, null: w.null, kind: named.Named, target: target{meaning: named.Meaning, name: named.Text}}
	if named.Has(ir.Dynamic) {
		if receiver := c.arg(0); receiver.named != "" {
			c.name = receiver.named + "." + named.Named
		}
		if w.program[c.name] == nil {
			c.name, c.indirect = named.Named, true
		}
	}
	if c.meaning == library.Unknown {
		c.fn = w.program[c.name]
	}
	return c
}

func (w *walker) resolveValue(s *state, f *Value, args []*Value, at *ir.Node) *call {
	if f.kind != function {
		return &call{state: s, node: at, args: append([]*Value{f}, args...), null: w.null, target: target{indirect: true}}
	}
	if f.x != nil {
		args = append([]*Value{f.x}, args...)
	}
	c := w.resolve(s, f.node, args, at)
	if f.node.Op == ir.Closure {
		c.closure = f
	}
	return c
}

// invoke calls a function value on behalf of the library function called at n.
func (w *walker) invoke(s *state, f *Value, args []*Value, n *ir.Node) []outcome {
	return w.perform([]*call{w.resolveValue(s, f, args, n)})
}

// perform makes the calls. Those that enter the same function enter it together.
func (w *walker) perform(calls []*call) []outcome {
	var (
		ends    []outcome
		targets []target
		groups  [][]outcome
	)
	detour := !slices.ContainsFunc(calls, func(c *call) bool { return !w.isDetour(c) })
	for _, c := range calls {
		switch {
		case c.meaning != library.Unknown:
			ends = append(ends, w.libraryCall(c)...)
		case detour || !w.follows(c):
			ends = append(ends, w.opaque(c)...)
		default:
			if c.node.Has(ir.Dynamic) && c.fn.Package != w.frame.fn.Package {
				// A client library of the project's own takes a patch apart long before it sends it.
				for _, arg := range c.args {
					if arg.kind == literal {
						w.handOverBody(c.state, arg, w.place(c.node.Site))
					}
				}
			}
			i := slices.Index(targets, c.target)
			if i < 0 {
				i, targets, groups = len(targets), append(targets, c.target), append(groups, nil)
			}
			groups[i] = append(groups[i], outcome{c.state, c.args})
		}
	}
	for i, t := range targets {
		callee := &frame{fn: t.fn, call: w.place(calls[0].node.Site)}
		if t.closure != nil {
			callee.outer, callee.definer = t.closure.frame, t.closure.at
		}
		ends = append(ends, w.inline(callee, groups[i])...)
	}
	return ends
}

// libraryCall runs a call whose meaning the library table gives.
func (w *walker) libraryCall(c *call) []outcome {
	switch m := c.meaning; {
	case m.CallsAPI():
		return w.clientCall(c)
	case m.HandlesErrors():
		return w.errorCall(c)
	case m.Patches() || m == library.Marshal || m == library.Sprintf || m == library.Appendf:
		return w.patchCall(c)
	case m.Wires():
		return w.wiringCall(c)
	case library.Contains <= m && m <= library.Without && c.arg(0).kind == list:
		return w.sliceCall(c)
	}
	return w.simpleCall(c)
}

func (w *walker) simpleCall(c *call) []outcome {
	s, site := c.state, c.node.Site
	changed := func(s *state, changed bool) []outcome {
		if edit := s.last.Edit; edit != nil {
			edit.Heeded = !c.node.Has(ir.Unused)
		}
		return yield(s, w.boolean(changed))
	}
	switch c.meaning {
	case library.AddFinalizer:
		return w.edit(s, c.arg(0), c.arg(1), Add, site, changed)
	case library.RemoveFinalizer:
		return w.edit(s, c.arg(0), c.arg(1), Remove, site, changed)
	case library.ContainsFinalizer:
		return w.settled(s, w.holds(s, w.meta(s, c.arg(0), finalizersField), c.arg(1)), site)
	case library.RunFinalizers:
		return w.runFinalizers(c)
	case library.Same:
		return yield(s, c.arg(0), w.null)
	case library.SetKind:
		w.setKind(s, c.arg(0), c.arg(1))
		return yield(s)
	case library.SetNested:
		w.setNested(s, c.arg(0), c.arg(1), c.arg(2), site)
		return yield(s, w.null)
	case library.RemoveNested:
		w.setNested(s, c.arg(0), w.null, c.arg(1), site)
		return yield(s)
	case library.ObjectKey:
		return yield(s, w.objectKey(s, c.arg(0)))
	case library.Equal:
		return yield(s, w.deepEqual(s, c))
	case library.Retry:
		return w.invoke(s, c.args[len(c.args)-1], nil, c.node)
	case library.ConditionHolds, library.ConditionFails:
		return yield(s, w.conditionTest(c))
	case library.Setting, library.Paused:
		return yield(s, w.marked(c)...)
	case library.QueueAdd:
		w.emit(s, &Event{At: w.place(site), Kind: Requeued})
		return yield(s)
	default:
		ends := w.runCallbacks(c)
		for i := range ends {
			ends[i].values = w.opaqueResults(c, false)
		}
		return ends
	}
}

// marked gives results that come from the call's own source, and not from its arguments.
func (w *walker) marked(c *call) []*Value {
	slots := c.node.Kids[0].Kids
	results := make([]*Value, len(slots))
	for i := range slots {
		results[i] = w.here(&slots[i])
		if results[i].from = FromPause; c.meaning == library.Setting {
			results[i].from = FromConfig
		}
	}
	return results
}

func (w *walker) conditionTest(c *call) *Value {
	conditions := c.arg(0)
	if conditions.isObject() {
		conditions = w.selected(c.state, conditions, "Status", &otherNode)
	}
	slots := c.node.Kids[0].Kids
	if len(slots) == 0 {
		return nil
	}
	v := w.computed(c.name, &slots[0], conditions, c.arg(1))
	if c.meaning == library.ConditionFails {
		return w.not(v)
	}
	return v
}

// deepEqual compares two values, which for an object and its copy tells whether an edit changed anything.
func (w *walker) deepEqual(s *state, c *call) *Value {
	args := slices.DeleteFunc(slices.Clone(c.args), func(v *Value) bool { return v.kind == literal && v.class == library.Slice && len(v.elems) == 0 })
	if len(args) < 2 {
		return w.computed(c.name, &boolNode, c.args...)
	}
	a, b := args[len(args)-2], args[len(args)-1]
	switch {
	case a == b && w.probing:
		return w.yes
	case a.kind == list && b.kind == list && a.x == b.x && (a.weight == b.weight || !hasUnknownSteps(a, b)):
		return w.boolean(a.weight == b.weight)
	case a.isObject() && b.isObject() && !w.probing:
		before, after := w.finalizers(s, a), w.finalizers(s, b)
		switch {
		case a.self() != b.self() || hasUnknownSteps(before, after):
			s.unsure = s.unsure || before.weight != after.weight && len(before.steps)+len(after.steps) > 0 || a.self() != b.self() && a.read == nil
		case before.weight != after.weight:
			return w.no
		case s.load(w.part(a, dirtyField)) == s.load(w.part(b, dirtyField)) && s.load(w.part(a, dirtyStatusField)) == s.load(w.part(b, dirtyStatusField)):
			return w.yes
		}
	}
	verdict := w.here(&c.node.Kids[0], a, b)
	verdict.class, verdict.from = library.Bool, verdict.from|FromChange
	return verdict
}

func hasUnknownSteps(lists ...*Value) bool {
	return slices.ContainsFunc(lists, func(l *Value) bool {
		return slices.ContainsFunc(l.steps, func(st step) bool { return st.op > Remove })
	})
}

// runFinalizers models controller-runtime's registry, which adds its names to
// a live object and takes them off a deleting one, in memory.
func (w *walker) runFinalizers(c *call) []outcome {
	object, site := w.asObject(c.state, c.arg(2)), c.node.Site
	name := w.computed("registered", &otherNode, c.arg(0))
	return w.each(c.state, w.test(deleting, object.self(), nil), site, func(s *state, isDeleting bool) []outcome {
		op := Add
		if isDeleting {
			op = Remove
		}
		failed := s.fork()
		return append(w.edit(s, object, name, op, site, func(s *state, changed bool) []outcome {
			report := w.record(map[string]*Value{"Updated": w.boolean(changed), "StatusUpdated": w.no})
			return yield(s, report, w.null)
		}), yield(failed, nil, w.failure(foreign, nil))...)
	})
}
