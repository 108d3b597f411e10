package skeleton

import (
	"go/ast"
	"maps"
	"slices"
	"strconv"
)

// scope is the imports of one file.
type scope struct {
	byName map[string]*imported
	dots   []*imported
}

type imported struct {
	spec   *ast.ImportSpec
	path   string
	needed bool
}

func newScope(specs []*ast.ImportSpec, resolve func(string) (path, name string)) scope {
	s := scope{byName: map[string]*imported{}}
	for _, spec := range specs {
		written, _ := strconv.Unquote(spec.Path.Value)
		path, name := resolve(written)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." {
			s.dots = append(s.dots, &imported{spec: spec, path: path})
		} else {
			s.byName[name] = &imported{spec: spec, path: path}
		}
	}
	return s
}

// qualifier gives the import that the selector's left side names, or nil.
// A local variable may hide it, which only makes the skeleton larger.
func (s scope) qualifier(e *ast.SelectorExpr) *imported {
	if id, ok := e.X.(*ast.Ident); ok {
		return s.byName[id.Name]
	}
	return nil
}

// DemandOf gives what a file of the user's asks of its imports.
func DemandOf(file *ast.File, resolve func(importPath string) (path, name string)) Demand {
	imports := newScope(file.Imports, resolve)
	symbols, members := map[Symbol]bool{}, map[string]bool{}
	fields := func(list *ast.FieldList) {
		for _, field := range list.List {
			for _, name := range field.Names {
				members[name.Name] = true
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			members[node.Sel.Name] = true
			if from := imports.qualifier(node); from != nil {
				symbols[Symbol{from.path, node.Sel.Name}] = true
			}
		case *ast.Ident:
			for _, from := range imports.dots {
				symbols[Symbol{from.path, node.Name}] = true
			}
		case *ast.KeyValueExpr:
			if key, ok := node.Key.(*ast.Ident); ok {
				members[key.Name] = true
			}
		case *ast.FuncDecl:
			members[node.Name.Name] = true
		case *ast.StructType:
			fields(node.Fields)
		case *ast.InterfaceType:
			fields(node.Methods)
		}
		return true
	})
	return Demand{Symbols: slices.Collect(maps.Keys(symbols)), Members: slices.Collect(maps.Keys(members))}
}
