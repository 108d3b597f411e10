package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

func callNode(results, args []ir.Node) ir.Node {
	return ir.Node{Op: ir.Call, Kids: []ir.Node{{Op: ir.Seq, Kids: results}, {Op: ir.Seq, Kids: args}}}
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
	if f.Info.Types[call.Fun].IsType() {
		return []ir.Node{f.expr(call.Args[0])}
	}
	if name := f.builtin(call); name != "" {
		return []ir.Node{f.builtinCall(name, call)}
	}
	results := f.resultTypes(call)
	var sig *types.Signature
	if t := f.Info.TypeOf(call.Fun); t != nil {
		sig, _ = t.Underlying().(*types.Signature)
	}
	if sig == nil { // a C function, or a type parameter
		return f.unknowns(results)
	}

	node, value, args := f.callee(call)
	args = append(args, f.arguments(call, sig)...)
	node.Site = f.site(call)
	if direct, ok := f.inPlace(node, args, results); ok {
		return direct
	}

	slots := make([]ir.Node, len(results))
	for i, t := range results {
		slots[i] = f.temporary(t)
	}
	node.Op, node.Kids = ir.Call, slices.Concat(callNode(slots, args).Kids, value)
	node.Flags |= flags
	if node.Meaning == library.Remote {
		node.Meaning, node.Flags = library.Unknown, node.Flags|ir.Outside
	}
	if node.Meaning == library.Unknown && len(slots) > 0 && slots[len(slots)-1].Class == library.Error &&
		slices.ContainsFunc(args, func(arg ir.Node) bool { return arg.Class == library.Context }) {
		node.Flags |= ir.Outside
	}
	f.emit(node)
	return slices.Clone(slots)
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

// callee says what is called: target names it, or value computes it. The receiver, if any, is the first argument.
func (f *funcLowerer) callee(call *ast.CallExpr) (target ir.Node, value, receiver []ir.Node) {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if selection := f.Info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			target, self := f.method(selector, selection)
			return target, nil, []ir.Node{self}
		}
	}
	obj := typeutil.Callee(f.Info, call)
	if obj != nil {
		target.Meaning = library.Lookup(obj)
		if index, ok := library.ChangesOnly(obj); ok {
			target.Flags, target.N = ir.OneTarget, int32(index) //nolint:gosec // An argument's index.
			return target, nil, nil
		}
	}
	if _, isFunc := obj.(*types.Func); isFunc || target.Meaning != library.Unknown {
		target.Text = symbolID(obj)
		return target, nil, nil
	}
	return ir.Node{}, []ir.Node{f.expr(call.Fun)}, nil
}

func (f *funcLowerer) method(e *ast.SelectorExpr, selection *types.Selection) (target, receiver ir.Node) {
	method := selection.Obj().(*types.Func)
	path := selection.Index()
	receiver, t := f.follow(f.expr(e.X), selection.Recv(), path[:len(path)-1])
	target = ir.Node{Text: symbolID(method), Meaning: library.Lookup(method)}
	if target.Meaning == library.Unknown {
		onObject := f.types.Of(t).Class == library.Object || f.types.Of(selection.Recv()).Class == library.Object
		if target.Meaning = library.Accessor(method, onObject); target.Meaning != library.Unknown {
			target.Text = method.Name()
		}
	}
	if target.Meaning == library.Unknown && !f.hasBody(method) {
		target.Meaning, target.Named = f.types.ClientMethod(method, t)
	}
	if target.Meaning == library.Unknown && types.IsInterface(t) {
		target.Flags, target.Named, target.Text = ir.Dynamic, method.Name(), f.implementation(t, method)
	}
	return target, receiver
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
		rest := ir.Node{Op: ir.Literal, Class: library.Slice, Kids: slices.Clone(args[fixed:])}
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
func (f *funcLowerer) inPlace(target ir.Node, args []ir.Node, results []types.Type) ([]ir.Node, bool) {
	one := func(node ir.Node) ([]ir.Node, bool) { return []ir.Node{f.typed(node, results[0])}, true }
	switch target.Meaning {
	case library.Log:
		return f.unknowns(results), true
	case library.NoReturn:
		f.emit(ir.Node{Op: ir.Stop})
		return nil, true
	case library.Pure:
		if len(results) == 1 {
			return one(ir.Node{Op: ir.Opaque, Text: target.Text, Kids: args})
		}
	case library.GetMeta:
		if len(results) == 1 {
			return one(ir.Node{Op: ir.Meta, Text: target.Text[len("Get"):], Kids: args})
		}
	case library.SetMeta:
		field := ir.Node{Op: ir.Meta, Text: target.Text[len("Set"):], Kids: args[:1]}
		f.emit(ir.Node{Op: ir.Assign, Site: target.Site, Kids: []ir.Node{field, args[1]}})
		return f.unknowns(results), true
	case library.DeepCopy:
		if len(results) == 1 {
			return one(ir.Node{Op: ir.Copy, Site: target.Site, Kids: args})
		}
	case library.DeepCopyInto:
		f.emit(ir.Node{Op: ir.Assign, Flags: ir.Whole, Site: target.Site, Kids: []ir.Node{args[1], args[0]}})
		return f.unknowns(results), true
	case library.OwnerOf:
		return one(ir.Node{Op: ir.Opaque, Text: target.Text, Kids: []ir.Node{{Op: ir.Meta, Text: "OwnerReferences", Kids: args}}})
	case library.Second:
		return args[1:2], true
	case library.IsDeleting:
		timestamp := ir.Node{Op: ir.Meta, Text: "DeletionTimestamp", Kids: args}
		return one(boolean(ir.Not, boolean(ir.Equal, timestamp, ir.Node{Op: ir.Zero})))
	case library.IsZero:
		zero := ir.Node{Op: ir.Zero}
		if args[0].Class == library.Result {
			zero = ir.Node{Op: ir.Literal, Class: library.Result}
		}
		return one(boolean(ir.Equal, args[0], zero))
	default:
	}
	return nil, false
}

func (f *funcLowerer) builtinCall(name string, call *ast.CallExpr) ir.Node {
	node := f.typed(ir.Node{Op: ir.Opaque}, f.Info.TypeOf(call))
	switch name {
	case "len":
		node.Op, node.Kids = ir.Len, f.exprs(call.Args)
	case "append":
		node.Op, node.Kids = ir.Append, f.exprs(call.Args)
		if call.Ellipsis.IsValid() {
			node.Flags = ir.Spread
		}
	case "new":
		if !f.Info.Types[call.Args[0]].IsType() {
			f.expr(call.Args[0])
		} else if t := f.Info.TypeOf(call.Args[0]); f.isAggregate(t) {
			return f.zero(t, call)
		}
	case "make":
		if node.Class == library.Map || node.Class == library.Slice && f.expr(call.Args[1]).Text == "0" {
			node.Op, node.Site = ir.Literal, f.site(call)
		}
	case "delete":
		entry := ir.Node{Op: ir.Index, Kids: f.exprs(call.Args)}
		f.assign(entry, ir.Node{Op: ir.Opaque})
	case "panic":
		f.emit(ir.Node{Op: ir.Stop})
	case "recover":
		node.Op = ir.Zero // the walk follows no panic
	case "min", "max":
		node.Text, node.Kids = name, f.exprs(call.Args)
	}
	return node
}
