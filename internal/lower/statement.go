package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// jumpTarget is a statement that break, and for a loop continue, can name.
type jumpTarget struct {
	id    int32
	label string
	loop  bool
}

func (f *funcLowerer) statements(list []ast.Stmt) {
	for _, stmt := range list {
		f.statement(stmt, "")
	}
}

func (f *funcLowerer) statement(stmt ast.Stmt, label string) {
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		f.statements(stmt.List)
	case *ast.LabeledStmt:
		f.statement(stmt.Stmt, stmt.Label.Name)
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(stmt.X).(*ast.CallExpr); ok {
			f.call(call, ir.Unused)
		}
	case *ast.GoStmt:
		f.call(stmt.Call, ir.Unused)
	case *ast.DeferStmt:
		f.deferred(stmt.Call)
	case *ast.SendStmt:
		f.emit(callNode(nil, []ir.Node{f.expr(stmt.Value)}))
	case *ast.IncDecStmt:
		f.update(stmt.X, ir.Node{Op: ir.Opaque, Class: library.Number})
	case *ast.AssignStmt:
		f.assignment(stmt)
	case *ast.DeclStmt:
		f.variables(stmt.Decl.(*ast.GenDecl))
	case *ast.ReturnStmt:
		f.returned(stmt)
	case *ast.BranchStmt:
		f.jump(stmt)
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
		f.rangeLoop(f.expr(stmt.X), stmt.Key, stmt.Value, stmt.Body, label)
	}
}

func (f *funcLowerer) branch(condition ir.Node, then, otherwise func()) {
	f.emitCompound(ir.Node{Op: ir.If, Kids: []ir.Node{condition, f.collect(then), f.collect(otherwise)}})
}

func (f *funcLowerer) assignment(stmt *ast.AssignStmt) {
	switch stmt.Tok {
	case token.ASSIGN, token.DEFINE:
		f.assignAll(stmt.Lhs, stmt.Rhs)
	default:
		op := ir.Opaque
		if stmt.Tok == token.ADD_ASSIGN {
			op = ir.Concat
		}
		f.update(stmt.Lhs[0], f.typed(ir.Node{Op: op, Kids: []ir.Node{f.expr(stmt.Rhs[0])}}, f.Info.TypeOf(stmt.Lhs[0])))
	}
}

// update stores an operation whose first operand is the target itself.
func (f *funcLowerer) update(target ast.Expr, operation ir.Node) {
	place := f.expr(target)
	operation.Kids = slices.Insert(operation.Kids, 0, place)
	f.assign(place, operation)
}

func (f *funcLowerer) assignAll(targets, sources []ast.Expr) {
	values := f.values(sources, len(targets))
	if len(sources) > 1 {
		for i := range values {
			values[i] = f.hold(values[i])
		}
	}
	for i, target := range targets {
		f.store(target, values[i], len(targets) == len(sources) && f.copiesObject(sources[i]))
	}
}

// copiesObject reports whether evaluating e copies an API object by value.
func (f *funcLowerer) copiesObject(e ast.Expr) bool {
	switch ast.Unparen(e).(type) {
	case *ast.Ident, *ast.StarExpr:
		t := f.Info.TypeOf(e)
		return t != nil && f.types.Of(t).Class == library.Object && f.isAggregate(t)
	}
	return false
}

func (f *funcLowerer) store(target ast.Expr, value ir.Node, copies bool) {
	if id, ok := target.(*ast.Ident); target == nil || ok && id.Name == "_" {
		return
	}
	place := f.expr(target)
	node := ir.Node{Op: ir.Assign, Site: f.site(target)}
	_, isVariable := target.(*ast.Ident)
	_, throughPointer := ast.Unparen(target).(*ast.StarExpr)
	switch t := f.Info.TypeOf(target); {
	case !isVariable && place.Class == library.Object && f.isAggregate(t) && (throughPointer || library.IsObjectMeta(t)):
		node.Flags = ir.Whole
	case copies:
		value = ir.Node{Op: ir.Copy, Class: value.Class, Named: value.Named, Site: node.Site, Kids: []ir.Node{value}}
	}
	node.Kids = []ir.Node{place, value}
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
		operand := f.expr(source.X)
		return []ir.Node{f.narrow(operand, f.Info.TypeOf(source.Type)), f.isType(operand, source.Type)}
	}
	value := f.expr(sources[0])
	return []ir.Node{value, {Op: ir.Opaque, Class: library.Bool, Text: "ok", Kids: []ir.Node{value}}}
}

func (f *funcLowerer) isType(operand ir.Node, typ ast.Expr) ir.Node {
	if f.Info.Types[typ].IsNil() {
		return ir.Node{Op: ir.Equal, Class: library.Bool, Kids: []ir.Node{operand, {Op: ir.Zero}}}
	}
	return f.typed(ir.Node{Op: ir.Is, Kids: []ir.Node{operand}}, f.Info.TypeOf(typ))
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
				f.store(name, f.zero(f.Info.TypeOf(name), name), false)
			}
		}
		if len(spec.Values) > 0 {
			f.assignAll(targets, spec.Values)
		}
	}
}

func (f *funcLowerer) returned(stmt *ast.ReturnStmt) {
	node := ir.Node{Op: ir.Return, Site: f.site(stmt)}
	if len(stmt.Results) > 0 {
		node.Kids = f.values(stmt.Results, len(f.fn.Results))
	}
	if stmt == f.last {
		node.Flags = ir.Final
	}
	f.emit(node)
}

// deferred moves the call to the function's end, behind a flag that is set here.
func (f *funcLowerer) deferred(call *ast.CallExpr) {
	before := len(f.block)
	f.call(call, ir.Unused)
	if len(f.block) == before || f.block[len(f.block)-1].Op != ir.Call {
		return
	}
	node := f.block[len(f.block)-1]
	f.block = f.block[:len(f.block)-1]
	if node.Text == "" && len(node.Kids) < 3 && !node.Meaning.CallsAPI() {
		return
	}
	for i, arg := range node.Kids[1].Kids {
		node.Kids[1].Kids[i] = f.hold(arg)
	}
	flag := f.hold(constant("true", library.Bool))
	f.pin(&node)
	f.pin(&flag)
	f.fn.Defers = append(f.fn.Defers, flag, node)
}

func (f *funcLowerer) jump(stmt *ast.BranchStmt) {
	if stmt.Tok == token.FALLTHROUGH {
		return // clauses has appended the next body
	}
	for _, target := range slices.Backward(f.targets) {
		switch {
		case stmt.Tok == token.GOTO, stmt.Label != nil && stmt.Label.Name != target.label:
		case stmt.Tok == token.BREAK:
			f.emit(ir.Node{Op: ir.Break, N: target.id})
			return
		case target.loop:
			f.emit(ir.Node{Op: ir.Continue, N: target.id})
			return
		}
	}
	f.emit(ir.Node{Op: ir.Lost})
}

// within lowers the inside of a statement that break can leave, and returns its id.
func (f *funcLowerer) within(label string, loop bool, lower func()) (ir.Node, int32) {
	id := f.tick()
	f.targets = append(f.targets, jumpTarget{id, label, loop})
	body := f.collect(lower)
	f.targets = f.targets[:len(f.targets)-1]
	return body, id
}

// clause is one arm of a switch or select. A nil condition is the default.
type clause struct {
	condition func() ir.Node
	body      func()
}

func (f *funcLowerer) clauses(label string, list []clause) {
	var chain func(rest []clause)
	fallback := func() {}
	chain = func(rest []clause) {
		switch {
		case len(rest) == 0:
			fallback()
		case rest[0].condition == nil:
			fallback = rest[0].body
			chain(rest[1:])
		default:
			f.branch(rest[0].condition(), rest[0].body, func() { chain(rest[1:]) })
		}
	}
	body, id := f.within(label, false, func() { chain(list) })
	f.emitCompound(ir.Node{Op: ir.Block, N: id, Kids: []ir.Node{body}})
}

// anyOf gives the condition of a clause with these cases.
func anyOf(cases []ast.Expr, test func(ast.Expr) ir.Node) func() ir.Node {
	if cases == nil {
		return nil
	}
	return func() ir.Node {
		condition := test(cases[0])
		for _, next := range cases[1:] {
			condition = ir.Node{Op: ir.Or, Kids: []ir.Node{condition, test(next)}}
		}
		return condition
	}
}

func (f *funcLowerer) valueSwitch(stmt *ast.SwitchStmt, label string) {
	f.statement(stmt.Init, "")
	test := f.condition
	if stmt.Tag != nil {
		tag := f.hold(f.expr(stmt.Tag))
		test = func(e ast.Expr) ir.Node {
			return f.test(e, func() ir.Node { return ir.Node{Op: ir.Equal, Class: library.Bool, Kids: []ir.Node{tag, f.expr(e)}} })
		}
	}
	var list []clause
	for i, arm := range stmt.Body.List {
		list = append(list, clause{anyOf(arm.(*ast.CaseClause).List, test), func() { f.caseBodies(stmt.Body.List[i:]) }})
	}
	f.clauses(label, list)
}

// caseBodies lowers the first arm and those that it falls through to.
func (f *funcLowerer) caseBodies(arms []ast.Stmt) {
	for _, arm := range arms {
		body := arm.(*ast.CaseClause).Body
		f.statements(body)
		if len(body) == 0 {
			return
		}
		if jump, ok := body[len(body)-1].(*ast.BranchStmt); !ok || jump.Tok != token.FALLTHROUGH {
			return
		}
		if f.clock > ir.MaxSize {
			f.emit(ir.Node{Op: ir.Lost}) // nested copies would grow without bound
			return
		}
	}
}

func (f *funcLowerer) typeSwitch(stmt *ast.TypeSwitchStmt, label string) {
	f.statement(stmt.Init, "")
	var assertion ast.Expr
	switch guard := stmt.Assign.(type) {
	case *ast.AssignStmt:
		assertion = guard.Rhs[0]
	case *ast.ExprStmt:
		assertion = guard.X
	}
	operand := f.hold(f.expr(ast.Unparen(assertion).(*ast.TypeAssertExpr).X))
	test := func(typ ast.Expr) ir.Node { return f.test(typ, func() ir.Node { return f.isType(operand, typ) }) }
	var list []clause
	for _, arm := range stmt.Body.List {
		arm := arm.(*ast.CaseClause)
		list = append(list, clause{anyOf(arm.List, test), func() {
			if v, ok := f.Info.Implicits[arm].(*types.Var); ok {
				f.assign(f.local(v), operand)
			}
			f.statements(arm.Body)
		}})
	}
	f.clauses(label, list)
}

func (f *funcLowerer) selection(stmt *ast.SelectStmt, label string) {
	var list []clause
	for i, arm := range stmt.Body.List {
		arm := arm.(*ast.CommClause)
		next := clause{body: func() {
			f.statement(arm.Comm, "")
			f.statements(arm.Body)
		}}
		if i > 0 {
			next.condition = func() ir.Node {
				return f.test(arm, func() ir.Node { return ir.Node{Op: ir.Opaque, Class: library.Bool} })
			}
		}
		list = append(list, next)
	}
	f.clauses(label, list)
}

func (f *funcLowerer) forLoop(stmt *ast.ForStmt, label string) {
	if index, list := f.indexedList(stmt); list != nil {
		f.rangeLoop(f.expr(list), index, nil, stmt.Body, label)
		return
	}
	f.statement(stmt.Init, "")
	start, slots := f.clock, count(f.fn.LastUse)
	node := ir.Node{Op: ir.Loop, Kids: make([]ir.Node, 2)}
	if stmt.Cond == nil {
		node.Flags = ir.Endless
	} else {
		node.Kids[0] = f.condition(stmt.Cond)
	}
	node.Kids[1], node.N = f.within(label, true, func() {
		f.statement(stmt.Post, "") // first, so that the body runs as any iteration and not only the first
		f.statements(stmt.Body.List)
	})
	f.outlive(start, slots)
	f.emitCompound(node)
}

// indexedList recognises a loop that counts through a list, up or down.
func (f *funcLowerer) indexedList(stmt *ast.ForStmt) (index, list ast.Expr) {
	init, ok := stmt.Init.(*ast.AssignStmt)
	if !ok || len(init.Lhs) != 1 || stmt.Cond == nil {
		return nil, nil
	}
	for _, bound := range []ast.Expr{stmt.Cond, init.Rhs[0]} {
		if bound, ok := bound.(*ast.BinaryExpr); ok {
			for _, side := range []ast.Expr{bound.X, bound.Y} {
				if call, ok := side.(*ast.CallExpr); ok && f.builtin(call) == "len" {
					return init.Lhs[0], call.Args[0]
				}
			}
		}
	}
	return nil, nil
}

func (f *funcLowerer) rangeLoop(operand ir.Node, key, value ast.Expr, body *ast.BlockStmt, label string) {
	f.touch(&operand, f.clock)
	f.tick()
	start, slots := f.clock, count(f.fn.LastUse)
	node := ir.Node{Op: ir.Range, Kids: []ir.Node{operand, f.temporary(nil), f.temporary(nil), {}}}
	node.Kids[3], node.N = f.within(label, true, func() {
		for i, target := range []ast.Expr{key, value} {
			if target != nil {
				node.Kids[1+i] = f.typed(node.Kids[1+i], f.Info.TypeOf(target))
				f.store(target, node.Kids[1+i], false)
			}
		}
		f.statements(body.List)
	})
	f.outlive(start, slots)
	f.emitCompound(node)
}
