package rule

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/lower"
)

// isCallableElsewhere reports whether code that no walk of this package saw may call the function.
func (p *Package) isCallableElsewhere(fn *ir.Func) bool {
	switch {
	case p.Referenced[fn.ID] || p.usedUnseen(fn):
		return true
	case !token.IsExported(fn.Name()) || fn.IsEntry() || p.Pkg.Name() == "main":
		return false
	case !fn.Method || fn.Package != p.Pkg.Path():
		return true
	}
	return token.IsExported(strings.TrimPrefix(fn.ID, fn.Package+".")) || p.exposes(fn.Name())
}

// usedUnseen reports whether a file that is not analysed, other than a test, names the function.
func (p *Package) usedUnseen(fn *ir.Func) bool {
	if p.unseenUses == nil {
		p.unseenUses = map[string]bool{}
		for _, file := range p.Pass.Files {
			if slices.Contains(p.Files, file) || strings.HasSuffix(p.Fset.File(file.FileStart).Name(), "_test.go") {
				continue
			}
			for node := range ast.Preorder(file) {
				id, _ := node.(*ast.Ident)
				if used, ok := p.TypesInfo.Uses[id].(*types.Func); ok {
					p.unseenUses[lower.SymbolID(used)] = true
				}
			}
		}
	}
	return p.unseenUses[fn.ID]
}

// exposes reports whether the exported names of the package's own code lead to a method of the name: as a type, a result, a variable or a field.
func (p *Package) exposes(method string) bool {
	pkg, seen := p.Pkg, map[types.Type]bool{}
	var leads func(t types.Type) bool
	exported := func(obj types.Object) bool { return obj.Exported() && leads(obj.Type()) }
	leads = func(t types.Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		if found, _, _ := types.LookupFieldOrMethod(t, true, nil, method); found != nil {
			return true
		}
		if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != pkg {
			return false
		} else if ok && slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return exported(m) }) {
			return true
		}
		switch t := t.Underlying().(type) {
		case *types.Signature:
			return slices.ContainsFunc(slices.Collect(t.Results().Variables()), func(v *types.Var) bool { return leads(v.Type()) })
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return exported(v) })
		case interface{ Elem() types.Type }:
			return leads(t.Elem())
		}
		return false
	}
	return slices.ContainsFunc(pkg.Scope().Names(), func(name string) bool {
		obj := pkg.Scope().Lookup(name)
		return p.FileAt(obj.Pos()) != nil && exported(obj)
	})
}
