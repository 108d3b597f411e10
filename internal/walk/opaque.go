package walk

import (
	"slices"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// opaque models a call of code that is out of view, or not worth entering.
func (w *walker) opaque(c *call) []outcome {
	if ends := w.guessListCall(c); ends != nil {
		return ends
	}
	s, n, fn := c.state, c.node, c.fn
	outside := n.Has(ir.Outside) && fn == nil || fn != nil && fn.Is(ir.CallsOutside|ir.API)
	switch {
	case fn != nil && fn.Is(ir.Finalizers), c.indirect && c.name == "" && outside:
		w.emit(s, &Event{At: w.place(n.Site), Kind: Unseen})
	case outside:
		w.emit(s, &Event{At: w.place(n.Site), Kind: Outside})
	}

	results := n.Kids[0].Kids
	fails := slices.ContainsFunc(results, func(r ir.Node) bool { return r.Class == library.Error })
	if outside || c.indirect && !n.Has(ir.Dynamic) || fn == nil && !n.Has(ir.OneTarget) && (fails || c.name == "") {
		w.handOver(s, c.args, w.place(n.Site))
	}
	if n.Has(ir.OneTarget) {
		w.dirty(s, w.asObject(s, c.arg(int(n.N))))
	} else if fn == nil || fn.Is(ir.Mutates) {
		w.lend(c, fn == nil || fn.Is(ir.Relevant|ir.CallsOutside))
	}

	ends := w.runCallbacks(c)
	for i := range ends {
		ends[i].values = w.opaqueResults(c, outside)
	}
	return ends
}

// lend records that the callee may change its arguments and, if it is unknown, fill or keep them.
func (w *walker) lend(c *call, unknownCode bool) {
	keeps := slices.ContainsFunc(c.node.Kids[0].Kids, func(r ir.Node) bool {
		return r.Class == library.Struct || r.Class == library.Interface || r.Class == library.Func
	})
	for _, arg := range c.args {
		w.eachHeld(c.state, arg, func(v *Value) {
			if v.isObject() && unknownCode {
				v.built = v.built && v == c.arg(0) && len(c.node.Kids[0].Kids) == 0 // its own setter
			}
			v.shared = v.shared || v.isObject() && keeps
			if v.isObject() && (c.fn != nil && c.fn.Is(ir.API) || c.node.Has(ir.Outside) && slices.ContainsFunc(c.args[1:], isClient)) {
				w.advance(c.state, v)
			}
			if !v.isObject() || !keeps || c.node.Has(ir.Outside) || c.fn != nil { // a library's constructor only keeps it
				w.disturb(c.state, v)
			}
		})
	}
}

// runCallbacks runs the function literals that are given to code out of view.
func (w *walker) runCallbacks(c *call) []outcome {
	ends := yield(c.state)
	for _, arg := range c.args {
		fn := w.program[arg.text]
		if arg.kind != function || arg.node.Op != ir.Closure || fn == nil || fn.Role == library.Reconciler || !fn.Is(ir.Relevant|ir.SetsCaptured) {
			continue
		}
		var next []outcome
		for _, end := range ends {
			if !fn.Is(ir.Relevant) {
				next = append(next, outcome{state: end.state.fork()})
			}
			next = append(next, w.invoke(end.state, arg, nil, c.node)...)
		}
		ends = next
	}
	return ends
}

func (w *walker) opaqueResults(c *call, outside bool) []*Value {
	slots := c.node.Kids[0].Kids
	results := make([]*Value, len(slots))
	hasContext := slices.ContainsFunc(c.args, func(v *Value) bool { return v.class == library.Context })
	for i := range slots {
		slot := &slots[i]
		var v *Value
		switch {
		case outside:
			// What is handed a client most likely asks the cluster.
			if v = w.here(slot); !v.isObject() && !slices.ContainsFunc(c.args[min(1, len(c.args)):], isClient) {
				v.from = FromOutside
			}
		case hasContext || c.name == "" || len(c.args) == 0 && slot.Class != library.String || slot.Class == library.Object && len(c.args) > 1:
			v = w.here(slot, c.args...)
		default:
			v = w.computed(c.name+strconv.Itoa(i), slot, c.args...)
			if len(c.args) == 1 && !v.isObject() {
				v.within = c.args[0].within // a getter
			}
		}
		switch {
		case c.fn != nil && c.fn.Is(ir.API):
			v.from |= FromChange // whatever it read, the walk did not see
		case slot.Class == library.Bool && len(c.args) > 1 && !outside && (c.fn != nil && c.fn.Is(ir.Mutates) || c.fn == nil && !library.IsQuestion(c.name)):
			v.from |= FromChange // it may say whether it changed something
		case isVerdict(*slot) && !outside && v.root != nil && !slices.ContainsFunc(c.args, w.steers) && (c.fn != nil || !v.from.Has(FromConfig)):
			v.from |= FromCheck
		}
		if slot.Class == library.Error {
			v.from |= FromError
		}
		results[i] = v
	}
	return results
}

func isClient(v *Value) bool { return v.class == library.Interface }
