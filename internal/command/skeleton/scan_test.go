package skeleton

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var layouts = []string{
	"package p;import \"fmt\";func A(){fmt.Println(\"}\")};func(t*T[K])B()struct{a int}{return struct{a int}{}};type T[K any]struct{}",
	"\uFEFFpackage p\r\nvar (\r\n\ta, b = '\\'', `)\r\n`; c = 1 +\r\n2\r\n)\r\nconst (\r\nD = iota // (\r\nE /* a\r\nb */ F = 1.\r\nG\r\n)\r\n",
	"package p\n/*\nfunc Hidden() {\n*/\nfunc\nA() interface\n{ M() } {\nreturn nil\n}\nfunc external(x [len(`}`)]int)\ntype (\nB = map[string]func()\n)",
}

// checkScan holds the scanner to go/parser: it finds the same names, in pieces that parse.
func checkScan(t *testing.T, src []byte) {
	t.Helper()
	var got, want []string
	pieces := "package p\n"
	scan(src, func(sp span) {
		sp.names(func(name, _ []byte, _ bool) { got = append(got, string(name)) })
		pieces += keywords[sp.kind] + " " + string(sp.text) + "\n"
	})
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil || selectsFromLiteral(file) {
		return
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			want = append(want, node.Name.Name)
		case *ast.TypeSpec:
			want = append(want, node.Name.Name)
		case *ast.ValueSpec:
			want = append(want, names(&ast.Field{Names: node.Names})...)
		default:
			return true
		}
		return false
	})
	if !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
	if _, err := parser.ParseFile(token.NewFileSet(), "", pieces, parser.SkipObjectResolution); err != nil {
		t.Errorf("%v in:\n%s", err, pieces)
	}
}

func TestScanStandardLibrary(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "[m-s]*", "*.go"))
	if len(files) == 0 {
		t.Fatal("the standard library's source was not found")
	}
	for _, name := range files {
		src, err := os.ReadFile(name) //nolint:gosec // The standard library.
		if err != nil {
			t.Fatal(err)
		}
		checkScan(t, src)
	}
}

func FuzzScan(f *testing.F) {
	for _, src := range layouts {
		if _, err := parser.ParseFile(token.NewFileSet(), "", src, 0); err != nil {
			f.Fatal(err)
		}
		f.Add([]byte(src))
	}
	f.Fuzz(checkScan)
}

// selectsFromLiteral finds the likes of "1 .x", which parses but is never valid Go.
func selectsFromLiteral(file *ast.File) bool {
	for node := range ast.Preorder(file) {
		var operand ast.Expr
		switch node := node.(type) {
		case *ast.SelectorExpr:
			operand = node.X
		case *ast.TypeAssertExpr:
			operand = node.X
		}
		if _, isLiteral := operand.(*ast.BasicLit); isLiteral {
			return true
		}
	}
	return false
}
