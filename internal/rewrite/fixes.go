package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/finalizerlint/finalizerlint/internal/library"
)

// Followup is what else a write needs, once its edit is mended, to be no new finding.
type Followup struct {
	NeedsLock, NeedsGuard bool
	// Lockable is the call that makes the patch, and Write the one that sends it.
	Lockable, Write ast.Node
}

// Guard sends a write only if its edit changes the list. Tested says whether a presence test guards the edit already.
func (e *Editor) Guard(edit, write ast.Node, tested bool) bool {
	if !e.holds(edit) {
		return false
	}
	if tested {
		return e.extendTest(edit, write)
	}
	stmt, ok := e.reportingEdit(edit)
	return ok && e.guard(guarded{stmt: stmt, condition: e.text(edit), write: write})
}

// Lock adds the optimistic lock to the call that makes a patch.
func (e *Editor) Lock(made ast.Node) bool {
	if !e.holds(made) || e.meaning(made) != library.MergeFrom {
		return false
	}
	call := made.(*ast.CallExpr)
	callee := typeutil.Callee(e.TypesInfo, call)
	if len(call.Args) != 1 || callee.Pkg().Scope().Lookup(library.LockName) == nil {
		return false
	}
	fun := ast.Unparen(call.Fun)
	qualifier := strings.TrimSuffix(e.text(fun), callee.Name())
	if callee.Name() != library.MergeWithOptionsName {
		e.insert(fun.End(), library.MergeWithOptionsName[len(callee.Name()):])
	}
	e.insert(call.Args[0].End(), ", "+qualifier+library.LockName+"{}")
	return true
}

// IgnoreNotFound drops the NotFound from the error that a return statement passes on.
func (e *Editor) IgnoreNotFound(returning ast.Node) bool {
	stmt, ok := returning.(*ast.ReturnStmt)
	if !ok || len(stmt.Results) != 2 || !e.dependsOn(library.ClientPath) {
		return false
	}
	// Once the error is nil, a requeue beside it would count.
	if result, ok := stmt.Results[0].(*ast.CompositeLit); !ok || len(result.Elts) > 0 {
		return false
	}
	if e.hasDeferredCallback(stmt) {
		return false
	}
	qualifier, ok := e.qualifier(library.ClientPath, stmt.Pos())
	e.insert(stmt.Results[1].Pos(), qualifier+library.IgnoreNotFoundName+"(")
	e.insert(stmt.Results[1].End(), ")")
	return ok
}

// hasDeferredCallback reports whether a function literal runs after the return, which may act on its success.
func (e *Editor) hasDeferredCallback(stmt *ast.ReturnStmt) bool {
	for fn := range e.cursor(stmt).Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		for cursor := range fn.Preorder((*ast.DeferStmt)(nil)) {
			deferred := cursor.Node().(*ast.DeferStmt)
			if _, isLiteral := deferred.Call.Fun.(*ast.FuncLit); isLiteral && deferred.Pos() < stmt.Pos() {
				return true
			}
		}
	}
	return false
}

// dependsOn reports whether importing the package needs no change to go.mod or vendor.
// controller-runtime's root package, which nearly every controller imports, imports those that fixes name.
func (e *Editor) dependsOn(importPath string) bool {
	for _, imported := range e.Pkg.Imports() {
		if imported.Path() == importPath || imported.Path() == library.RuntimePath {
			return true
		}
	}
	return false
}

// finish replaces an edit's statement, and adds the lock and the guard without which the mended write would be a new finding.
func (e *Editor) finish(g guarded, then Followup) bool {
	if then.NeedsLock && !e.Lock(then.Lockable) {
		return false
	}
	if g.write = then.Write; then.NeedsGuard {
		return e.guard(g)
	}
	e.replace(g.stmt.Pos(), g.stmt.End(), g.before+g.condition)
	return true
}

// CopyFirst moves the copy that is a patch's base above the edit.
func (e *Editor) CopyFirst(edit, base ast.Node, then Followup) bool {
	if !e.holds(base) {
		return false
	}
	editing, _ := e.statementOf(edit)
	if editing == nil || !e.standsAlone(editing) || e.hasGoto(editing) {
		return false
	}
	declaration, moved, ok := e.takeCopy(base, editing)
	if !ok {
		return false
	}
	before := declaration + e.newline + e.indentOf(editing)
	if !then.NeedsGuard {
		e.insert(editing.Pos(), before)
		return !then.NeedsLock || e.Lock(then.Lockable)
	}
	_, ok = e.reportingEdit(edit)
	return ok && e.finish(guarded{stmt: editing, before: before, condition: e.text(edit), moved: moved}, then)
}

// takeCopy removes a copy from where it is, and gives the declaration to put before the statement editing.
func (e *Editor) takeCopy(base ast.Node, editing ast.Stmt) (declaration string, moved ast.Stmt, ok bool) {
	call, ok := base.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 {
		return "", nil, false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return "", nil, false
	}
	object, ok := method.X.(*ast.Ident)
	if !ok || e.meaningOf(object.Name, editing.Pos()) != e.TypesInfo.Uses[object] || !e.isSimple(call) {
		return "", nil, false
	}
	stmt, _ := e.statementOf(call)
	if assign, ok := stmt.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && len(assign.Lhs) == 1 && assign.Rhs[0] == call {
		name := e.text(assign.Lhs[0])
		if !e.standsAlone(assign) || !e.isFree(name, editing, e.TypesInfo.ObjectOf(assign.Lhs[0].(*ast.Ident))) {
			return "", nil, false
		}
		end := e.lineEnd(assign.End())
		e.replace(e.lineStart(assign.Pos()), end+token.Pos(len(e.newline)), "")
		return e.between(assign.Pos(), end), assign, true
	}
	name := object.Name + "Base"
	e.replace(call.Pos(), call.End(), name)
	// The fix of a second such copy would declare the same name.
	twice := contains(e.declarationAt(call.Pos()), func(other *ast.CallExpr) bool { return other != call && e.text(other) == e.text(call) })
	return name + " := " + e.text(call), nil, !twice && e.isFree(name, editing, nil)
}

// isSimple reports whether a call gives a concrete type, and so needs no assertion round it.
func (e *Editor) isSimple(call *ast.CallExpr) bool {
	return !types.IsInterface(e.TypesInfo.TypeOf(call))
}

// isFree reports whether declaring name before stmt clashes with nothing in the function but own, wherever other fixes move things.
func (e *Editor) isFree(name string, stmt ast.Stmt, own types.Object) bool {
	return e.meaningOf(name, stmt.Pos()) == nil &&
		!contains(e.declarationAt(stmt.Pos()), func(id *ast.Ident) bool { return id.Name == name && e.TypesInfo.ObjectOf(id) != own })
}

// RemoveOwn takes off the controller's own finalizer in place of clearing the list.
func (e *Editor) RemoveOwn(edit ast.Node, own string, then Followup) bool {
	stmt, _ := e.statementOf(edit)
	object, ok := e.clearedObject(stmt)
	if own == "" || !ok || !e.dependsOn(library.ControllerutilPath) {
		return false
	}
	qualifier, ok := e.qualifier(library.ControllerutilPath, stmt.Pos())
	call := qualifier + library.RemoveFinalizerName + "(" + object + ", " + e.spelling(own, stmt.Pos()) + ")"
	return ok && (!then.NeedsGuard || e.removalReports()) && e.finish(guarded{stmt: stmt, condition: call}, then)
}

// removalReports reports whether RemoveFinalizer is known to say if it changed the list.
func (e *Editor) removalReports() bool {
	for _, imported := range e.Pkg.Imports() {
		if remove, ok := imported.Scope().Lookup(library.RemoveFinalizerName).(*types.Func); ok && imported.Path() == library.ControllerutilPath {
			return remove.Signature().Results().Len() == 1
		}
	}
	return false
}

// clearedObject gives a pointer to the object of "obj.Finalizers = nil" or "obj.SetFinalizers(nil)".
func (e *Editor) clearedObject(stmt ast.Stmt) (string, bool) {
	var target, value ast.Expr
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		if len(stmt.Lhs) == 1 {
			target, value = stmt.Lhs[0], stmt.Rhs[0]
		}
	case *ast.ExprStmt:
		if call, ok := stmt.X.(*ast.CallExpr); ok && len(call.Args) == 1 {
			target, value = call.Fun, call.Args[0]
		}
	}
	selector, ok := target.(*ast.SelectorExpr)
	if !ok || e.text(value) != "nil" && e.text(value) != "[]string{}" {
		return "", false
	}
	object := selector.X
	if meta, ok := object.(*ast.SelectorExpr); ok && library.IsObjectMeta(e.TypesInfo.TypeOf(meta)) {
		object = meta.X
	}
	t := e.TypesInfo.TypeOf(object)
	whole, _, _ := types.LookupFieldOrMethod(t, true, nil, "DeepCopyObject")
	if _, byValue := t.Underlying().(*types.Struct); byValue {
		return "&" + e.text(object), whole != nil
	}
	return e.text(object), whole != nil
}

// spelling gives the constant by which the file names the text, or else the text in quotes.
func (e *Editor) spelling(text string, pos token.Pos) string {
	spelt := ""
	ast.Inspect(e.file, func(node ast.Node) bool {
		expr, _ := node.(ast.Expr)
		first, _ := node.(*ast.Ident)
		if selector, ok := node.(*ast.SelectorExpr); ok {
			first, _ = selector.X.(*ast.Ident)
		}
		if value := e.TypesInfo.Types[expr].Value; first != nil && value != nil && value.Kind() == constant.String && constant.StringVal(value) == text &&
			e.meaningOf(first.Name, pos) == e.TypesInfo.Uses[first] && types.Identical(e.TypesInfo.TypeOf(expr), types.Typ[types.String]) {
			spelt = e.text(node)
		}
		return spelt == ""
	})
	if spelt == "" {
		return strconv.Quote(text)
	}
	return spelt
}
