package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/finalizerlint/finalizerlint/internal/library"
	"github.com/finalizerlint/finalizerlint/internal/model"
	"github.com/finalizerlint/finalizerlint/internal/rule"
)

// Guard sends a write only if its edit changes the list.
func Guard(pass *rule.Pass, defect model.UnconditionalWrite) []analysis.SuggestedFix {
	return build(pass, defect.Node, "Write only when the finalizers change", func(e *editor) bool { return e.guardEdit(defect) })
}

func (e *editor) guardEdit(defect model.UnconditionalWrite) bool {
	if !e.holds(defect.Node) {
		return false
	}
	if defect.Tested {
		return e.extendTest(defect.Node, defect.Write)
	}
	stmt, ok := e.reportingEdit(defect.Node)
	return ok && e.guard(guarded{stmt: stmt, condition: e.text(defect.Node), write: defect.Write})
}

// Lock adds the optimistic lock, and guards the write where a needless one would now conflict.
func Lock(pass *rule.Pass, defect model.UnlockedPatch) []analysis.SuggestedFix {
	return build(pass, defect.Node, "Add the optimistic lock", func(e *editor) bool {
		for _, unguarded := range defect.Unguarded {
			if !e.guardEdit(unguarded) {
				return false
			}
		}
		return e.lock(defect.Lockable)
	})
}

func (e *editor) lock(made ast.Node) bool {
	if !e.holds(made) || e.meaning(made) != library.MergeFrom {
		return false
	}
	call := made.(*ast.CallExpr)
	callee := typeutil.Callee(e.TypesInfo, call)
	if len(call.Args) != 1 || callee.Pkg().Scope().Lookup(library.LockName) == nil {
		return false
	}
	qualifier := strings.TrimSuffix(e.text(call.Fun), callee.Name())
	if callee.Name() != library.MergeWithOptionsName {
		e.insert(call.Fun.End(), library.MergeWithOptionsName[len(callee.Name()):])
	}
	e.insert(call.Args[0].End(), ", "+qualifier+library.LockName+"{}")
	return true
}

// IgnoreNotFound drops the NotFound from the error that a return statement passes on.
func IgnoreNotFound(pass *rule.Pass, defect model.MissingRead) []analysis.SuggestedFix {
	return build(pass, defect.Node, "Ignore NotFound", func(e *editor) bool {
		stmt, ok := defect.Return.(*ast.ReturnStmt)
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
	})
}

// hasDeferredCallback reports whether a function literal runs after the return, which may act on its success.
func (e *editor) hasDeferredCallback(stmt *ast.ReturnStmt) bool {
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
func (e *editor) dependsOn(importPath string) bool {
	for _, imported := range e.Pkg.Imports() {
		if imported.Path() == importPath || imported.Path() == library.RuntimePath {
			return true
		}
	}
	return false
}

// finish replaces an edit's statement, and adds the lock and the guard without which the mended write would be a new finding.
func (e *editor) finish(g guarded, then model.Followup) bool {
	if then.NeedsLock && !e.lock(then.Lockable) {
		return false
	}
	if g.write = then.Write; then.NeedsGuard {
		return e.guard(g)
	}
	e.replace(g.stmt.Pos(), g.stmt.End(), g.before+g.condition)
	return true
}

// CopyFirst moves the copy that is a patch's base above the edit.
func CopyFirst(pass *rule.Pass, defect model.UnsavedEdit) []analysis.SuggestedFix {
	return build(pass, defect.Node, "Copy the base before the edit", func(e *editor) bool {
		if !e.holds(defect.Base) {
			return false
		}
		editing, _ := e.statementOf(defect.Node)
		if editing == nil || !e.standsAlone(editing) {
			return false
		}
		declaration, moved, ok := e.takeCopy(defect.Base, editing)
		if !ok {
			return false
		}
		before := declaration + e.newline + e.indentOf(editing)
		if !defect.Followup.NeedsGuard {
			e.insert(editing.Pos(), before)
			return !defect.Followup.NeedsLock || e.lock(defect.Followup.Lockable)
		}
		_, ok = e.reportingEdit(defect.Node)
		return ok && e.finish(guarded{stmt: editing, before: before, condition: e.text(defect.Node), moved: moved}, defect.Followup)
	})
}

// takeCopy removes a copy from where it is, and gives the declaration to put before the statement editing.
func (e *editor) takeCopy(base ast.Node, editing ast.Stmt) (declaration string, moved ast.Stmt, ok bool) {
	call, ok := base.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 {
		return "", nil, false
	}
	object, ok := call.Fun.(*ast.SelectorExpr).X.(*ast.Ident)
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
	return name + " := " + e.text(call), nil, e.isFree(name, editing, nil)
}

// isSimple reports whether a call gives a concrete type, and so needs no assertion round it.
func (e *editor) isSimple(call *ast.CallExpr) bool {
	return !types.IsInterface(e.TypesInfo.TypeOf(call))
}

// isFree reports whether declaring name before stmt clashes with nothing but own.
func (e *editor) isFree(name string, stmt ast.Stmt, own types.Object) bool {
	clash := e.Pkg.Scope().Innermost(stmt.Pos() - 1).Lookup(name)
	return e.meaningOf(name, stmt.Pos()) == nil && (clash == nil || clash == own)
}

// RemoveOwn takes off the controller's own finalizer in place of clearing the list.
func RemoveOwn(pass *rule.Pass, defect model.Wipe) []analysis.SuggestedFix {
	return build(pass, defect.Node, "Remove only this controller's finalizer", func(e *editor) bool {
		stmt, _ := e.statementOf(defect.Node)
		object, ok := e.clearedObject(stmt)
		if defect.Own == "" || !ok || !e.dependsOn(library.ControllerutilPath) {
			return false
		}
		qualifier, ok := e.qualifier(library.ControllerutilPath, stmt.Pos())
		call := qualifier + library.RemoveFinalizerName + "(" + object + ", " + e.spelling(defect.Own, stmt.Pos()) + ")"
		return ok && (!defect.Followup.NeedsGuard || e.removalReports()) && e.finish(guarded{stmt: stmt, condition: call}, defect.Followup)
	})
}

// removalReports reports whether RemoveFinalizer is known to say if it changed the list.
func (e *editor) removalReports() bool {
	for _, imported := range e.Pkg.Imports() {
		if remove, ok := imported.Scope().Lookup(library.RemoveFinalizerName).(*types.Func); ok && imported.Path() == library.ControllerutilPath {
			return remove.Signature().Results().Len() == 1
		}
	}
	return false
}

// clearedObject gives a pointer to the object of "obj.Finalizers = nil" or "obj.SetFinalizers(nil)".
func (e *editor) clearedObject(stmt ast.Stmt) (string, bool) {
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
func (e *editor) spelling(text string, pos token.Pos) string {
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
