package lower

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// funcLowerer lowers one function body.
type funcLowerer struct {
	*packageLowerer
	parent *funcLowerer
	source ast.Node
	fn     *ir.Func
	slots  map[*types.Var]int32
	// captures are the variables of enclosing functions that the body uses.
	captures []*types.Var
	results  []*types.Var
	jumps    jumps
	// inner counts the literals and initialisers inside the function.
	inner int
	last  ast.Stmt
}

func (p *packageLowerer) newFunc(parent *funcLowerer, id string, source ast.Node) *funcLowerer {
	if id == p.Package.Path()+".init" || id == p.Package.Path()+"._" {
		id += "#" + strconv.Itoa(len(p.out.Funcs)) // these may be declared many times
	}
	fn := &ir.Func{ID: id, Package: p.Package.Path(), Syntax: p.syntax(source)}
	if p.inSupport {
		fn.Traits = ir.Support
	}
	p.out.Funcs = append(p.out.Funcs, fn)
	return &funcLowerer{packageLowerer: p, parent: parent, source: source, fn: fn, slots: map[*types.Var]int32{}}
}

func (f *funcLowerer) lower(name string, sig *types.Signature, body *ast.BlockStmt) {
	start := len(f.block)
	role, contract := f.types.RoleOf(name, sig)
	if f.fn.Role = role; contract != nil {
		f.fn.MakeEntry(contract)
	}
	if f.fn.Method = sig.Recv() != nil; f.fn.Method {
		f.parameter(sig.Recv())
	}
	for v := range sig.Params().Variables() {
		f.parameter(v)
	}
	f.results = slices.Collect(sig.Results().Variables())
	for _, v := range f.results {
		if v.Name() != "" {
			f.declare(v, f.zero(v.Type(), body))
		}
		f.fn.Results = append(f.fn.Results, f.local(v))
	}
	if len(body.List) > 0 {
		f.last = body.List[len(body.List)-1]
	}
	f.statements(body.List)
	f.emit(ir.Node{Op: ir.Return, Flags: ir.Final})
	f.fn.Body = f.popBlock(start)
}

func (f *funcLowerer) parameter(v *types.Var) {
	param := f.typed(ir.Node{Op: ir.Local, N: f.slot(v)}, v.Type())
	f.fn.Params = append(f.fn.Params, param)
	switch {
	case f.isObjectValue(v.Type()) && !library.IsObjectMeta(v.Type()):
		f.declare(v, f.shallowCopy(param, f.fn.Syntax))
	case f.isBoxed(v) || f.isMutableStruct(v):
		f.declare(v, param)
	}
}

func (f *funcLowerer) innerID(kind string) string {
	f.inner++
	return f.fn.ID + "$" + kind + strconv.Itoa(f.inner)
}

func (f *funcLowerer) closure(lit *ast.FuncLit) ir.Node {
	inner := f.newFunc(f, f.innerID(""), lit)
	inner.lower("", f.Info.TypeOf(lit).(*types.Signature), lit.Body)
	node := ir.Node{Op: ir.Closure, Class: library.Func, Text: inner.fn.ID, Syntax: inner.fn.Syntax}
	for _, v := range inner.captures {
		inner.fn.Captures = append(inner.fn.Captures, inner.holder(v))
		node.Operands = append(node.Operands, f.holder(v))
	}
	return node
}

func (p *packageLowerer) typed(node ir.Node, t types.Type) ir.Node {
	kind := p.types.Of(t)
	node.Class, node.Type = kind.Class, kind.Named
	return node
}

// local gives the node that reads or sets a variable of this function or of one round it.
func (f *funcLowerer) local(v *types.Var) ir.Node {
	if f.isBoxed(v) {
		return f.typed(operation(ir.Deref, f.holder(v)), v.Type())
	}
	return f.holder(v)
}

// holder gives the slot that holds the variable, or if that is boxed the pointer to it.
func (f *funcLowerer) holder(v *types.Var) ir.Node {
	node := ir.Node{Op: ir.Local, N: f.slot(v)}
	if f.isBoxed(v) {
		return node
	}
	return f.typed(node, v.Type())
}

func (f *funcLowerer) slot(v *types.Var) int32 {
	slot, ok := f.slots[v]
	if !ok {
		slot = f.newSlot()
		f.slots[v] = slot
		if f.parent != nil && (v.Pos() < f.source.Pos() || v.Pos() >= f.source.End()) {
			f.captures = append(f.captures, v)
		}
	}
	return slot
}

func (f *funcLowerer) newSlot() int32 {
	f.fn.Slots++
	return f.fn.Slots - 1
}

func (f *funcLowerer) temporary(t types.Type) ir.Node {
	return f.typed(ir.Node{Op: ir.Local, N: f.newSlot()}, t)
}

func operation(op ir.Op, operands ...ir.Node) ir.Node { return ir.Node{Op: op, Operands: operands} }

func (f *funcLowerer) emit(node ir.Node) { f.block = append(f.block, node) }

// collect runs lower and returns the statements that it emitted.
func (f *funcLowerer) collect(lower func()) ir.Node {
	start := len(f.block)
	lower()
	return operation(ir.Seq, f.popBlock(start)...)
}

// popBlock takes the statements from start on off the stack.
func (p *packageLowerer) popBlock(start int) []ir.Node {
	block := append([]ir.Node(nil), p.block[start:]...)
	p.block = p.block[:start]
	return block
}

func (f *funcLowerer) assign(target, value ir.Node, flags ir.Flag) {
	f.emit(ir.Node{Op: ir.Assign, Flags: flags, Operands: []ir.Node{target, value}})
}

// declare gives a new variable its first value.
func (f *funcLowerer) declare(v *types.Var, value ir.Node) {
	if f.isMutableStruct(v) {
		value = f.structCopy(value, v.Type())
	} else if f.isBoxed(v) {
		value = operation(ir.Box, value)
	}
	f.assign(f.holder(v), value, ir.Declares)
}

// hold evaluates an expression now and returns a local with its value.
func (f *funcLowerer) hold(value ir.Node) ir.Node {
	held := ir.Node{Op: ir.Local, N: f.newSlot(), Class: value.Class, Type: value.Type}
	f.assign(held, value, ir.Declares)
	return held
}
