package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

func (f *funcLowerer) statements(list []ast.Stmt) {
	for i, stmt := range list {
		if labelled, ok := stmt.(*ast.LabeledStmt); ok && f.backward[labelled.Pos()] {
			f.gotoLoop(labelled, list[i+1:])
			return
		}
		f.statement(stmt, "")
	}
}

func (f *funcLowerer) statement(stmt ast.Stmt, label string) {
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		f.statements(stmt.List)
	case *ast.LabeledStmt:
		f.land(f.namedLabel(stmt.Label.Name))
		f.statement(stmt.Stmt, stmt.Label.Name)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(stmt.X).(*ast.CallExpr); ok {
			f.call(call, ir.Unused)
		} else {
			f.expr(stmt.X)
		}
	case *ast.GoStmt:
		f.call(stmt.Call, ir.Unused|ir.Started)
	case *ast.DeferStmt:
		f.call(stmt.Call, ir.Unused|ir.Deferred)
	case *ast.SendStmt:
		f.emit(ir.Node{Op: ir.Send, Syntax: f.syntax(stmt), Operands: []ir.Node{f.expr(stmt.Chan), f.expr(stmt.Value)}})
	case *ast.IncDecStmt:
		f.update(stmt.X, ir.Node{Op: ir.Opaque, Class: library.Number})
	case *ast.AssignStmt:
		f.assignment(stmt)
	case *ast.DeclStmt:
		f.variables(stmt.Decl.(*ast.GenDecl))
	case *ast.ReturnStmt:
		f.returned(stmt)
	case *ast.BranchStmt:
		f.branchStatement(stmt)
	case *ast.IfStmt:
		f.statement(stmt.Init, "")
		f.branch(f.condition(stmt.Cond), func() { f.statements(stmt.Body.List) }, func() { f.statement(stmt.Else, "") })
	case *ast.SwitchStmt:
		f.valueSwitch(stmt, label)
	case *ast.TypeSwitchStmt:
		f.typeSwitch(stmt, label)
	case *ast.SelectStmt:
		f.selection(stmt, label)
	case *ast.ForStmt:
		f.forLoop(stmt, label)
	case *ast.RangeStmt:
		f.rangeStatement(stmt, label)
	}
}

func (f *funcLowerer) branch(condition ir.Node, then, otherwise func()) {
	f.emit(operation(ir.If, condition, f.collect(then), f.collect(otherwise)))
}

func (f *funcLowerer) assignment(stmt *ast.AssignStmt) {
	switch stmt.Tok {
	case token.ASSIGN, token.DEFINE:
		start := len(f.block)
		if f.assignAll(stmt.Lhs, stmt.Rhs); len(stmt.Lhs) == 1 {
			f.noteAssignedSteps(stmt.Lhs[0], start)
		}
	default:
		op := ir.Opaque
		if stmt.Tok == token.ADD_ASSIGN {
			op = ir.Concat
		}
		f.update(stmt.Lhs[0], f.typed(operation(op, f.expr(stmt.Rhs[0])), f.Info.TypeOf(stmt.Lhs[0])))
	}
}

// update stores an operation whose first operand is the target itself.
func (f *funcLowerer) update(target ast.Expr, result ir.Node) {
	place := f.expr(target)
	result.Operands = append([]ir.Node{place}, result.Operands...)
	f.assign(place, result, 0)
}

func (f *funcLowerer) assignAll(targets, sources []ast.Expr) {
	values := f.values(sources, len(targets))
	for i := range values {
		if len(targets) == len(sources) {
			values[i] = f.copied(values[i], sources[i], targets[i])
		}
		if len(sources) > 1 {
			values[i] = f.hold(values[i])
		}
	}
	for i, target := range targets {
		f.store(target, values[i])
	}
}

// copied gives the value of source as the target gets it, which for some structs is a copy.
func (f *funcLowerer) copied(value ir.Node, source, target ast.Expr) ir.Node {
	_, isVariable := target.(*ast.Ident)
	_, throughPointer := ast.Unparen(source).(*ast.StarExpr)
	switch v := f.variable(source); {
	case v != nil && f.isMutableStruct(v):
		return f.structCopy(value, v.Type())
	case isVariable && (v != nil || throughPointer) && f.isObjectValue(f.Info.TypeOf(source)):
		return f.shallowCopy(value, f.syntax(target))
	}
	return value
}

func (f *funcLowerer) store(target ast.Expr, value ir.Node) {
	id, isVariable := target.(*ast.Ident)
	if target == nil || isVariable && id.Name == "_" {
		return
	}
	if v, ok := f.Info.Defs[id].(*types.Var); ok {
		f.declare(v, value)
		return
	}
	place, t := f.expr(target), f.Info.TypeOf(target)
	if !isVariable {
		f.notePassed(value, t)
	}
	node := ir.Node{Op: ir.Assign, Syntax: f.syntax(target), Operands: []ir.Node{place, value}}
	_, throughPointer := ast.Unparen(target).(*ast.StarExpr)
	switch v := f.variable(target); {
	case v != nil && !isGlobal(v) && f.isMutableStruct(v), throughPointer && f.isSmallStruct(t):
		f.overwrite(place, value, t)
		return
	case !isVariable && f.isObjectValue(t) && (throughPointer || library.IsObjectMeta(t)):
		node.Flags = ir.Whole
	case throughPointer && isStruct(t):
		node = unknownCall("", place, value)
	}
	f.emit(node)
}

// values lowers the right-hand side of an assignment to n values.
func (f *funcLowerer) values(sources []ast.Expr, n int) []ir.Node {
	if len(sources) == n {
		return f.exprs(sources)
	}
	switch source := ast.Unparen(sources[0]).(type) {
	case *ast.CallExpr:
		return f.call(source, 0)
	case *ast.TypeAssertExpr:
		operand := f.hold(f.expr(source.X))
		return []ir.Node{f.narrow(operand, f.Info.TypeOf(source.Type)), f.isType(operand, source.Type)}
	}
	value := f.expr(sources[0])
	if value.Op == ir.Index {
		found := f.hold(boolean(ir.HasKey, value.Operands...))
		return []ir.Node{value, found}
	}
	return []ir.Node{value, {Op: ir.Opaque, Class: library.Bool}}
}

func (f *funcLowerer) isType(operand ir.Node, typ ast.Expr) ir.Node {
	if f.Info.Types[typ].IsNil() {
		return boolean(ir.Equal, operand, ir.Node{Op: ir.Zero})
	}
	t := f.Info.TypeOf(typ)
	node := f.typed(operation(ir.Is, operand), t)
	if iface, ok := t.Underlying().(*types.Interface); ok && node.Class != library.Object {
		node.Text = t.String()
		for method := range iface.Methods() {
			node.Operands = append(node.Operands, constant(method.Name(), library.String))
		}
	}
	return node
}

func (f *funcLowerer) variables(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		targets := make([]ast.Expr, len(spec.Names))
		for i, name := range spec.Names {
			targets[i] = name
			if len(spec.Values) == 0 && name.Name != "_" {
				f.store(name, f.zero(f.Info.TypeOf(name), name))
			}
		}
		if len(spec.Values) > 0 {
			f.assignAll(targets, spec.Values)
		}
	}
}

func (f *funcLowerer) returned(stmt *ast.ReturnStmt) {
	node := ir.Node{Op: ir.Return, Syntax: f.syntax(stmt)}
	if stmt == f.last {
		node.Flags = ir.Final
	}
	if len(stmt.Results) > 0 {
		node.Operands = f.values(stmt.Results, len(f.results))
	}
	if call, ok := soleCall(stmt.Results); ok && len(f.block) > 0 {
		if last := &f.block[len(f.block)-1]; last.Op == ir.Call && f.out.Syntax[last.Syntax] == call {
			last.Flags |= ir.Tail
		}
	}
	for i := range node.Operands {
		if v := f.results[i]; f.isMutableStruct(v) { // a deferred call may hold its address
			f.overwrite(f.local(v), node.Operands[i], v.Type())
			node.Operands[i] = f.local(v)
		}
	}
	f.emit(node)
}
