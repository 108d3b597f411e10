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

// Survey is what one pass over a file of the user's finds. It needs to know nothing of the imports.
type Survey struct {
	Size
	imports []*ast.ImportSpec
	members map[string]bool
	// selected holds each "x.y". Bare holds each name, in a file with a dot import.
	selected map[[2]string]bool
	bare     map[string]bool
}

// Size counts the syntax for which a type checker keeps records.
type Size struct{ Expressions, Names, Selectors int }

// Add gives the size of both.
func (s Size) Add(other Size) Size {
	return Size{s.Expressions + other.Expressions, s.Names + other.Names, s.Selectors + other.Selectors}
}

// NewSurvey goes through the file.
func NewSurvey(file *ast.File) *Survey {
	s := &Survey{imports: file.Imports, members: map[string]bool{}, selected: map[[2]string]bool{}}
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "." }) {
		s.bare = map[string]bool{}
	}
	ast.Inspect(file, s.visit)
	return s
}

func (s *Survey) visit(node ast.Node) bool {
	if _, ok := node.(ast.Expr); ok {
		s.Expressions++
	}
	switch node := node.(type) {
	case *ast.SelectorExpr:
		s.Selectors++
		s.members[node.Sel.Name] = true
		if id, ok := node.X.(*ast.Ident); ok {
			s.selected[[2]string{id.Name, node.Sel.Name}] = true
		}
	case *ast.Ident:
		if s.Names++; s.bare != nil {
			s.bare[node.Name] = true
		}
	case *ast.KeyValueExpr:
		if key, ok := node.Key.(*ast.Ident); ok {
			s.members[key.Name] = true
		}
	case *ast.FuncDecl:
		s.members[node.Name.Name] = true
	case *ast.StructType:
		s.addMembers(node.Fields)
	case *ast.InterfaceType:
		s.addMembers(node.Methods)
	}
	return true
}

func (s *Survey) addMembers(list *ast.FieldList) {
	for _, field := range list.List {
		for _, name := range field.Names {
			s.members[name.Name] = true
		}
	}
}

// Demand gives what the file asks of its imports. A local variable may hide one, which only makes the skeleton larger.
func (s *Survey) Demand(resolve func(importPath string) (path, name string)) Demand {
	imports, demand := newScope(s.imports, resolve), Demand{Members: slices.Collect(maps.Keys(s.members))}
	for pair := range s.selected {
		if from := imports.byName[pair[0]]; from != nil {
			demand.Symbols = append(demand.Symbols, Symbol{from.path, pair[1]})
		}
	}
	for _, from := range imports.dots {
		for name := range s.bare {
			demand.Symbols = append(demand.Symbols, Symbol{from.path, name})
		}
	}
	return demand
}
