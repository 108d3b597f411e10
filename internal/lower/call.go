package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

func callNode(results, args []ir.Node, callee ir.Node) ir.Node {
	return operation(ir.Call, operation(ir.Seq, results...), operation(ir.Seq, args...), callee)
}

// unknownCall gives a call of code out of view, which may keep and change its arguments.
func unknownCall(name string, args ...ir.Node) ir.Node {
	return callNode(nil, args, ir.Node{Op: ir.FuncRef, Text: name})
}

func (f *funcLowerer) builtin(call *ast.CallExpr) string {
	if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok {
		if builtin, ok := f.Info.Uses[id].(*types.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

// call lowers a call and returns its results.
func (f *funcLowerer) call(call *ast.CallExpr, flags ir.Flag) []ir.Node {
	fun := f.Info.Types[call.Fun]
	if fun.IsType() {
		return []ir.Node{f.conversion(f.expr(call.Args[0]), fun.Type)}
	}
	if name := f.builtin(call); name != "" {
		return []ir.Node{f.builtinCall(name, call)}
	}
	results := f.resultTypes(call)
	var sig *types.Signature
	if fun.Type != nil {
		sig, _ = fun.Type.Underlying().(*types.Signature)
	}
	if sig == nil { // a C function, or a type parameter
		f.emit(unknownCall("", f.exprs(call.Args)...))
		return f.unknowns(results)
	}

	callee, args := f.callee(call)
	args = append(args, f.arguments(call, sig)...)
	if callee.Meaning == library.WatchRelated {
		args = f.kindsOf(call.Args)
	}
	syntax := f.syntax(call)
	if flags&ir.Deferred == 0 || callee.Meaning == library.Log {
		if direct, ok := f.inPlace(callee, args, results, syntax); ok {
			return direct
		}
	}

	slots := make([]ir.Node, len(results))
	for i, t := range results {
		slots[i] = f.temporary(t)
	}
	if callee.Meaning == library.Remote {
		callee.Meaning, flags = library.Unknown, flags|ir.Outside
	}
	if callee.Meaning == library.Unknown && len(slots) > 0 && slots[len(slots)-1].Class == library.Error &&
		slices.ContainsFunc(args, func(arg ir.Node) bool { return arg.Class == library.Context }) {
		flags |= ir.Outside
	}
	if callee.Meaning == library.Unknown && slices.ContainsFunc(call.Args, f.isClient) {
		flags |= ir.GivesClient
	}
	node := callNode(slots, args, callee)
	node.Flags, node.Syntax = flags, syntax
	if f.emit(node); len(slots) > 0 {
		f.noteWrapped(node, slots[0], args)
	}
	return slices.Clone(slots)
}

func (f *funcLowerer) isClient(arg ast.Expr) bool {
	t := f.Info.TypeOf(arg)
	return f.types.Of(t).Class == library.Interface && library.IsClient(t)
}

// conversion keeps the type of a function or a list that gets methods by it.
func (f *funcLowerer) conversion(value ir.Node, to types.Type) ir.Node {
	if kind := f.types.Of(to); kind.Named != "" && (kind.Class == library.Func || kind.Class == library.Slice) {
		return f.typed(operation(ir.Convert, value), to)
	}
	return value
}

func (f *funcLowerer) resultTypes(call *ast.CallExpr) []types.Type {
	tuple, ok := f.Info.TypeOf(call).(*types.Tuple)
	if !ok {
		return []types.Type{f.Info.TypeOf(call)}
	}
	var results []types.Type
	for v := range tuple.Variables() {
		results = append(results, v.Type())
	}
	return results
}

func (f *funcLowerer) unknowns(results []types.Type) []ir.Node {
	nodes := make([]ir.Node, len(results))
	for i, t := range results {
		nodes[i] = f.typed(ir.Node{Op: ir.Opaque}, t)
	}
	return nodes
}

// callee gives what is called, and the receiver if there is one.
func (f *funcLowerer) callee(call *ast.CallExpr) (callee ir.Node, receiver []ir.Node) {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if selection := f.Info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			method, self := f.method(selector, selection)
			return method, []ir.Node{self}
		}
	}
	return f.expr(call.Fun), nil
}

func (f *funcLowerer) method(e *ast.SelectorExpr, selection *types.Selection) (method, receiver ir.Node) {
	path := selection.Index()
	receiver, t := f.follow(f.expr(e.X), selection.Recv(), path[:len(path)-1])
	if f.takesAddress(e) {
		receiver = addressOf(receiver, t)
	}
	return f.methodRef(selection.Obj().(*types.Func), t, selection.Recv()), receiver
}

// methodRef gives a FuncRef for a method of t, which may be embedded in outer.
func (f *funcLowerer) methodRef(method *types.Func, t, outer types.Type) ir.Node {
	ref := f.funcRef(method)
	if ref.Meaning == library.Unknown {
		onObject := f.types.Of(t).Class == library.Object || f.types.Of(outer).Class == library.Object
		if meaning := library.Accessor(method, onObject); meaning != library.Unknown && (onObject || !f.isImplemented(method, t)) {
			ref.Meaning, ref.Text = meaning, method.Name()
		}
	}
	if ref.Meaning == library.Unknown && !f.hasBody(method) {
		describeCall(&ref, f.types.Method(method, t))
	}
	if ref.Meaning == library.Unknown && types.IsInterface(t) {
		ref.Flags, ref.Text, ref.N = ir.Dynamic, method.Name(), count(f.fn.Targets)
		f.fn.Targets = append(f.fn.Targets, f.targets(t, method))
		if f.isFirstParty(method.Pkg()) {
			ref.Flags |= ir.FirstParty
		}
	}
	return ref
}

func (p *packageLowerer) funcRef(fn types.Object) ir.Node {
	known := p.symbol(fn)
	return ir.Node{Op: ir.FuncRef, Class: library.Func, Text: known.id, Meaning: known.meaning}
}

func describeCall(ref *ir.Node, call library.Call) {
	if ref.Meaning, ref.Type = call.Meaning, call.Kind; call.NoContext {
		ref.Flags |= ir.NoContext
	}
}

// kindsOf stands for arguments that only their types tell apart: it gives the kind that each serves, or "".
func (f *funcLowerer) kindsOf(args []ast.Expr) []ir.Node {
	kinds := make([]ir.Node, len(args))
	for i, arg := range args {
		kinds[i] = constant(f.types.KindServedBy(f.Info.TypeOf(arg)), library.String)
	}
	return kinds
}

// isImplemented reports whether the body of the method of t, or of some implementation of it, is in view.
func (f *funcLowerer) isImplemented(method *types.Func, t types.Type) bool {
	return f.hasBody(method) || types.IsInterface(t) && len(f.targets(t, method)) > 0
}

// arguments gives one node for each parameter: variadic arguments become a slice.
func (f *funcLowerer) arguments(call *ast.CallExpr, sig *types.Signature) []ir.Node {
	var args []ir.Node
	if inner, ok := soleCall(call.Args); ok && len(f.resultTypes(inner)) > 1 {
		args = f.call(inner, 0)
	} else {
		args = f.exprs(call.Args)
	}
	for i, arg := range args {
		f.notePassed(arg, sig.Params().At(min(i, sig.Params().Len()-1)).Type())
	}
	if fixed := sig.Params().Len() - 1; sig.Variadic() && !call.Ellipsis.IsValid() && len(args) >= fixed {
		rest := ir.Node{Op: ir.Literal, Class: library.Slice, Operands: slices.Clone(args[fixed:])}
		args = append(args[:fixed], rest)
	}
	return args
}

func soleCall(args []ast.Expr) (*ast.CallExpr, bool) {
	if len(args) != 1 {
		return nil, false
	}
	call, ok := ast.Unparen(args[0]).(*ast.CallExpr)
	return call, ok
}

// inPlace lowers the calls that are plain expressions or stores to the walk.
func (f *funcLowerer) inPlace(callee ir.Node, args []ir.Node, results []types.Type, syntax int32) ([]ir.Node, bool) {
	one := func(node ir.Node) ([]ir.Node, bool) {
		if len(results) != 1 {
			return nil, false
		}
		return []ir.Node{f.typed(node, results[0])}, true
	}
	store := func(target, value ir.Node, flags ir.Flag) ([]ir.Node, bool) {
		f.emit(ir.Node{Op: ir.Assign, Flags: flags, Syntax: syntax, Operands: []ir.Node{target, value}})
		return f.unknowns(results), true
	}
	switch callee.Meaning {
	case library.Log:
		return f.unknowns(results), true
	case library.NoReturn:
		f.emit(ir.Node{Op: ir.Stop})
		return nil, true
	case library.Pure:
		return one(ir.Node{Op: ir.Opaque, Text: callee.Text, Operands: args})
	case library.GetMeta:
		return one(metadata(args[0], callee.Text[len("Get"):]))
	case library.SetMeta:
		return store(metadata(args[0], callee.Text[len("Set"):]), args[1], 0)
	case library.DeepCopy:
		return one(ir.Node{Op: ir.Copy, Syntax: syntax, Operands: args})
	case library.DeepCopyInto:
		return store(args[1], args[0], ir.Whole)
	case library.OwnerOf:
		return one(ir.Node{Op: ir.Opaque, Text: callee.Text, Operands: []ir.Node{metadata(args[0], "OwnerReferences")}})
	case library.Second:
		return args[1:2], true
	case library.IsDeleting:
		return one(boolean(ir.Not, boolean(ir.Equal, metadata(args[0], "DeletionTimestamp"), ir.Node{Op: ir.Zero})))
	case library.IsZero:
		if args[0].Class != library.Result {
			return one(boolean(ir.Equal, args[0], ir.Node{Op: ir.Zero}))
		}
	default:
	}
	return nil, false
}

func (f *funcLowerer) builtinCall(name string, call *ast.CallExpr) ir.Node {
	node := f.typed(ir.Node{Op: ir.Opaque}, f.Info.TypeOf(call))
	switch name {
	case "len":
		node.Op, node.Operands = ir.Len, f.exprs(call.Args)
	case "append":
		node.Op, node.Operands = ir.Append, f.exprs(call.Args)
		if call.Ellipsis.IsValid() {
			node.Flags = ir.Spread
		}
	case "new":
		t := f.Info.TypeOf(call.Args[0])
		if !f.Info.Types[call.Args[0]].IsType() {
			return addressOf(f.hold(f.expr(call.Args[0])), t)
		}
		if zero := f.zero(t, call); zero.Op != ir.Opaque {
			return addressOf(zero, t)
		}
	case "make":
		if node.Class == library.Map || node.Class == library.Channel || node.Class == library.Slice && f.expr(call.Args[1]).Text == "0" {
			node.Op, node.Syntax = ir.Literal, f.syntax(call)
		}
	case "delete":
		f.emit(operation(ir.Delete, f.exprs(call.Args)...))
	case "clear":
		f.emit(unknownCall(name, f.expr(call.Args[0])))
	case "copy":
		f.copyElements(call.Args[0], f.expr(call.Args[1]))
	case "panic":
		f.emit(ir.Node{Op: ir.Stop})
	case "recover":
		node.Op = ir.Zero // the walk follows no panic
	case "min", "max":
		node.Text, node.Operands = name, f.exprs(call.Args)
	}
	return node
}

// copyElements lowers copy(to, from). A variable is taken to be as long as what is copied into it.
func (f *funcLowerer) copyElements(to ast.Expr, from ir.Node) {
	target := f.expr(to)
	f.emit(unknownCall("copy", target))
	if f.variable(to) != nil {
		f.assign(target, ir.Node{Op: ir.Append, Class: library.Slice, Flags: ir.Spread, Operands: []ir.Node{{Op: ir.Zero}, from}}, 0)
	}
}
