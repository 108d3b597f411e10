package testenv

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// Golden compares text with a file. With UPDATE_GOLDEN set in the environment, it writes the file instead.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		Write(t, name, got)
	}
	if changes := diff.Diff(name, []byte(Read(t, name)), "got", []byte(got)); changes != nil {
		t.Errorf("%s\nIf that is right, run the test again with UPDATE_GOLDEN=1.", changes)
	}
}

// Checked is a package of one file, with its types.
type Checked struct {
	Fset    *token.FileSet
	Files   []*ast.File
	Package *types.Package
	Info    *types.Info
}

// Check parses and type-checks a file that imports nothing.
func Check(t testing.TB, name string) Checked {
	t.Helper()
	c := Checked{Fset: token.NewFileSet(), Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	file, err := parser.ParseFile(c.Fset, name, nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	c.Files = []*ast.File{file}
	if c.Package, err = new(types.Config).Check(file.Name.Name, c.Fset, c.Files, c.Info); err != nil {
		t.Fatal(err)
	}
	return c
}
