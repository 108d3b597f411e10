package load

import (
	"errors"
	"go/ast"
	"go/types"
	"runtime"
	"strings"
)

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// check sets the unit's types. For a first-party package it returns the type information.
func (l *loader) check(u *unit) *types.Info {
	u.types = types.NewPackage(u.ImportPath, u.Name)
	if len(u.files) == 0 {
		u.types.MarkComplete()
		return nil
	}
	config := &types.Config{
		Importer:         importerFunc(func(path string) (*types.Package, error) { return l.importInto(u, path) }),
		Sizes:            types.SizesFor("gc", runtime.GOARCH),
		FakeImportC:      true,
		IgnoreFuncBodies: !u.firstParty,
		// A skeleton lacks much that its own declarations name, to no effect on their types.
		Error: func(error) {},
	}
	var info *types.Info
	if u.firstParty && len(u.problems) == 0 {
		config.GoVersion = u.goVersion()
		config.Error = func(err error) {
			if !strings.Contains(err.Error(), ": \t") { // the continuation of the error before
				u.problems = append(u.problems, err.Error())
			}
		}
		info = &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Implicits:  map[ast.Node]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		}
	}
	_ = types.NewChecker(config, l.fset, u.types, info).Files(u.files) // config.Error has had each error
	return info
}

func (l *loader) importInto(u *unit, path string) (*types.Package, error) {
	dep := l.imported(u, path)
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case dep == nil:
		return nil, errors.New("the go command does not list it")
	case dep.order >= u.order:
		return nil, errors.New("import cycle")
	case dep.Name == "":
		return nil, errors.New("see the error for that package")
	}
	return dep.types, nil
}
