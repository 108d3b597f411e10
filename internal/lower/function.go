package lower

import (
	"go/ast"
	"go/types"
	"math"
	"slices"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// funcLowerer lowers one function body.
type funcLowerer struct {
	*packageLowerer
	parent *funcLowerer
	fn     *ir.Func
	slots  map[*types.Var]int32
	// clock orders statements, for [ir.Func.LastUse].
	clock    int32
	block    []ir.Node
	targets  []jumpTarget
	closures int
	last     ast.Stmt
}

func (p *packageLowerer) newFunc(parent *funcLowerer, id string, syntax ast.Node) *funcLowerer {
	if id == p.Package.Path()+".init" || id == p.Package.Path()+"._" {
		id += "#" + strconv.Itoa(len(p.out.Funcs)) // these may be declared many times
	}
	fn := &ir.Func{ID: id, Package: p.Package.Path(), Site: p.site(syntax)}
	p.out.Funcs = append(p.out.Funcs, fn)
	return &funcLowerer{packageLowerer: p, parent: parent, fn: fn, slots: map[*types.Var]int32{}, clock: 1}
}

func (f *funcLowerer) lower(name string, sig *types.Signature, body *ast.BlockStmt) {
	f.fn.Role = f.types.RoleOf(name, sig)
	if sig.Recv() != nil {
		f.fn.Method = true
		f.fn.Params = append(f.fn.Params, f.local(sig.Recv()))
	}
	for v := range sig.Params().Variables() {
		f.fn.Params = append(f.fn.Params, f.local(v))
	}
	for _, v := range slices.Insert(slices.Collect(sig.Params().Variables()), 0, sig.Recv()) {
		if v != nil && f.types.Of(v.Type()).Class == library.Object && f.isAggregate(v.Type()) && !library.IsObjectMeta(v.Type()) {
			param := f.local(v) // passed by value
			f.assign(param, f.typed(ir.Node{Op: ir.Copy, Site: f.fn.Site, Kids: []ir.Node{param}}, v.Type()))
		}
	}
	for v := range sig.Results().Variables() {
		f.fn.Results = append(f.fn.Results, f.local(v))
		if v.Name() != "" {
			f.assign(f.local(v), f.zero(v.Type(), body))
		}
	}
	if len(body.List) > 0 {
		f.last = body.List[len(body.List)-1]
	}
	f.statements(body.List)
	f.block = append(f.block, ir.Node{Op: ir.Return, Flags: ir.Final})
	f.fn.Body = f.block
	for i := range f.fn.Results {
		f.pin(&f.fn.Results[i])
	}
}

func (f *funcLowerer) closure(lit *ast.FuncLit) ir.Node {
	f.closures++
	inner := f.newFunc(f, f.fn.ID+"$"+strconv.Itoa(f.closures), lit)
	inner.lower("", f.Info.TypeOf(lit).(*types.Signature), lit.Body)
	return ir.Node{Op: ir.Closure, Class: library.Func, Text: inner.fn.ID, Site: inner.fn.Site}
}

func (f *funcLowerer) typed(node ir.Node, t types.Type) ir.Node {
	kind := f.types.Of(t)
	node.Class, node.Named = kind.Class, kind.Named
	return node
}

// local gives the node for a variable of this function or of one around it.
func (f *funcLowerer) local(v *types.Var) ir.Node {
	if !f.cells[v] {
		return f.typed(f.use(f.slot(v)), v.Type())
	}
	var depth uint8
	for owner := f; owner != nil; owner = owner.parent {
		if slot, ok := owner.slots[v]; ok {
			return f.typed(ir.Node{Op: ir.Cell, N: slot, Depth: depth}, v.Type())
		}
		depth++
	}
	return f.typed(ir.Node{Op: ir.Cell, N: f.slot(v)}, v.Type())
}

func (f *funcLowerer) slot(v *types.Var) int32 {
	slot, ok := f.slots[v]
	if !ok {
		slot = f.newSlot()
		f.slots[v] = slot
	}
	return slot
}

func (f *funcLowerer) newSlot() int32 {
	f.fn.LastUse = append(f.fn.LastUse, f.clock)
	return count(f.fn.LastUse) - 1
}

func (f *funcLowerer) use(slot int32) ir.Node { return ir.Node{Op: ir.Local, N: slot} }

func (f *funcLowerer) temporary(t types.Type) ir.Node { return f.typed(f.use(f.newSlot()), t) }

// touch keeps the locals that an expression reads alive until the next statement has run.
func (f *funcLowerer) touch(node *ir.Node, until int32) {
	if node.Op == ir.Local {
		f.fn.LastUse[node.N] = max(f.fn.LastUse[node.N], until)
	}
	for i := range node.Kids {
		f.touch(&node.Kids[i], until)
	}
}

// pin keeps an expression's locals alive until the function returns.
func (f *funcLowerer) pin(node *ir.Node) { f.touch(node, math.MaxInt32) }

func (f *funcLowerer) tick() int32 {
	f.clock++
	return f.clock - 1
}

// emit appends a statement that holds no other statement.
func (f *funcLowerer) emit(node ir.Node) {
	f.touch(&node, f.clock)
	f.emitCompound(node)
}

func (f *funcLowerer) emitCompound(node ir.Node) {
	node.End = f.tick()
	f.block = append(f.block, node)
}

// collect runs lower and returns the statements that it emitted.
func (f *funcLowerer) collect(lower func()) ir.Node {
	outer := f.block
	f.block = nil
	lower()
	seq := ir.Node{Op: ir.Seq, Kids: f.block}
	f.block = outer
	return seq
}

// outlive keeps the locals that a loop begun at start reads alive through all of it.
func (f *funcLowerer) outlive(start, slots int32) {
	for slot, last := range f.fn.LastUse[:slots] {
		if last >= start {
			f.fn.LastUse[slot] = max(last, f.clock)
		}
	}
}

func (f *funcLowerer) assign(target, value ir.Node) {
	f.emit(ir.Node{Op: ir.Assign, Kids: []ir.Node{target, value}})
}

// hold evaluates an expression now and returns a local with its value.
func (f *funcLowerer) hold(value ir.Node) ir.Node {
	held := f.use(f.newSlot())
	held.Class, held.Named = value.Class, value.Named
	f.assign(held, value)
	return held
}
