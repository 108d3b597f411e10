package metamorphic_test

// This file turns expanded templates into Go files.

import (
	"cmp"
	"fmt"
	"go/format"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// importPaths are the packages that templates may use, by the name that they use.
var importPaths = map[string]string{
	"api":            modulePath + "/api",
	"apierrors":      "k8s.io/apimachinery/pkg/api/errors",
	"cache":          "k8s.io/client-go/tools/cache",
	"client":         "sigs.k8s.io/controller-runtime/pkg/client",
	"context":        "context",
	"controllerutil": "sigs.k8s.io/controller-runtime/pkg/controller/controllerutil",
	"corelisters":    "k8s.io/client-go/listers/core/v1",
	"corev1":         "k8s.io/api/core/v1",
	"ctrl":           "sigs.k8s.io/controller-runtime",
	"errgroup":       "golang.org/x/sync/errgroup",
	"errors":         "errors",
	"fake":           "sigs.k8s.io/controller-runtime/pkg/client/fake",
	"fmt":            "fmt",
	"listers":        "k8s.io/client-go/listers",
	"maps":           "maps",
	"metav1":         "k8s.io/apimachinery/pkg/apis/meta/v1",
	"os":             "os",
	"predicate":      "sigs.k8s.io/controller-runtime/pkg/predicate",
	"reconcile":      "sigs.k8s.io/controller-runtime/pkg/reconcile",
	"retry":          "k8s.io/client-go/util/retry",
	"schema":         "k8s.io/apimachinery/pkg/runtime/schema",
	"sets":           "k8s.io/apimachinery/pkg/util/sets",
	"slices":         "slices",
	"strings":        "strings",
	"sync":           "sync",
	"time":           "time",
	"wait":           "k8s.io/apimachinery/pkg/util/wait",
}

// snippets are pieces of code, each kept once.
type snippets []string

func (s *snippets) add(code string) {
	if code != "" && !slices.Contains(*s, code) {
		*s = append(*s, code)
	}
}

// A goPackage is a package with a receiver type: the controller's own, or one that part of it was moved to.
type goPackage struct {
	out                      *output
	mainFile, receiver       string
	fields, construct, setup snippets
}

// declare adds declarations to a file of the package, by default its main one.
func (p *goPackage) declare(file, code string) {
	p.out.file(path.Join(path.Dir(p.mainFile), cmp.Or(file, path.Base(p.mainFile)))).add(code)
}

// header gives the finalizer's name, the receiver type and its constructor.
func (p *goPackage) header() string {
	construct, setup := p.construct, ""
	if p == p.out.main {
		setup = "\nfunc (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {\n" + lines(p.setup) + p.out.wiring + "\n}\n"
	} else {
		construct = slices.Concat(construct, p.setup)
	}
	return fmt.Sprintf(`const finalizer = "example.com/cleanup"

type %[1]s struct {
client.Client
%[2]s}

func New(c client.Client) *%[1]s {
r := &%[1]s{Client: c}
%[3]sreturn r
}
%[4]s`, p.receiver, lines(p.fields), lines(construct), setup)
}

func lines(code []string) string {
	if len(code) == 0 {
		return ""
	}
	return strings.Join(code, "\n") + "\n"
}

// An output is what a program expands to.
type output struct {
	main     *goPackage
	packages []*goPackage
	wiring   string               // the last statement of SetupWithManager
	files    map[string]*snippets // declarations by the path of their file
	rewrites map[string]bool      // the rewrites that left a trace
}

func newOutput() *output {
	out := &output{files: map[string]*snippets{}, rewrites: map[string]bool{}}
	out.main = &goPackage{out: out, mainFile: "controller.go", receiver: "Reconciler"}
	out.packages = []*goPackage{out.main}
	return out
}

func (o *output) newWorker(name string) *goPackage {
	p := &goPackage{out: o, mainFile: name + "/worker.go", receiver: "Worker"}
	o.packages = append(o.packages, p)
	return p
}

// file gives the declarations of the file with the path.
func (o *output) file(name string) *snippets {
	if o.files[name] == nil {
		o.files[name] = &snippets{}
	}
	return o.files[name]
}

// sources gives each file's formatted source. root is the import path of the case's folder.
func (o *output) sources(root string) (map[string]string, error) {
	paths := maps.Clone(importPaths)
	for name := range o.files {
		if dir := path.Dir(name); dir != "." {
			paths[dir] = path.Join(root, dir)
		}
	}
	headers := map[string]string{}
	for _, p := range o.packages {
		headers[p.mainFile] = p.header()
	}
	sources := map[string]string{}
	for name, decls := range o.files {
		pkg := path.Dir(name)
		if pkg == "." {
			pkg = "controller"
		}
		// Empty slots leave blank lines, which only the gaps between declarations should be.
		body := headers[name] + "\n" + blankInBody.ReplaceAllString(strings.Join(*decls, "\n\n"), "\n$1")
		source := fmt.Sprintf("package %s\n\nimport (\n%s)\n\n%s\n", pkg, imports(body, paths), body)
		formatted, err := format.Source([]byte(source))
		if err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", name, err, source)
		}
		sources[name] = string(formatted)
	}
	return sources, nil
}

var (
	blankInBody = regexp.MustCompile(`\n\n+([\t}]|if |return )`)
	qualifier   = regexp.MustCompile(`[^.\w]([a-z]\w*)\.[A-Z]`)
)

// imports gives the import lines for the packages that the code names.
func imports(code string, paths map[string]string) string {
	var specs snippets
	for _, match := range qualifier.FindAllStringSubmatch(code, -1) {
		name := match[1]
		if importPath, ok := paths[name]; ok && path.Base(importPath) == name {
			specs.add(fmt.Sprintf("%q", importPath))
		} else if ok {
			specs.add(fmt.Sprintf("%s %q", name, importPath))
		}
	}
	return lines(specs)
}
