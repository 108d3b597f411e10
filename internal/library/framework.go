package library

import (
	"go/types"
	"maps"
	"slices"
	"strings"
)

// frameworks are all that the linter knows. Each is in a file of its own.
var frameworks = []*framework{
	&standardLibrary, &utilities, &logging, &testLibraries,
	&apimachinery, &clientGo, &controllerRuntime, &clusterAPI, &flux, &crossplane,
	&knative, &wrangler, &libraryGo, &openClusterManagement,
}

// framework is what is known of one library. Any field may be left out.
type framework struct {
	// packages gives, by import path, the meaning of functions, and of methods as "Type.Method".
	// A type's "Typed" prefix is left out. The name "*" stands for the rest of the package.
	packages map[string]symbols
	// method recognises a method by its signature, for clients that are generated or narrowed.
	method func(c *Classifier, method *types.Func, receiver types.Type) Call
	// function does so for a generated function.
	function func(c *Classifier, fn *types.Func) Call
	// classes gives the class of types, by "path.Name".
	classes map[string]Class
	// entry recognises a reconcile entry by its shape, and role the other functions that the framework calls. A function literal has no name.
	entry func(c *Classifier, name string, sig *types.Signature) *Contract
	role  func(c *Classifier, name string, sig *types.Signature) Role
	// contracts has, for each call that registers an entry, that entry's contract.
	contracts map[Meaning]*Contract
	// predicates gives, for predicate types and the functions that make predicates, what an update must change to pass.
	predicates map[string]Passes
	// configured are the interfaces, as "path.Name", whose behaviour depends on options that the project sets.
	configured []string
	// timers are the functions, as "path.Name", that make something happen again and again.
	timers []string
	// testImports are the import paths, with all below them, that mark a file as test support.
	testImports []string
}

// symbols lists the space-separated names that have each meaning.
type symbols map[Meaning]string

type symbol struct{ pkg, name string }

var meanings, classes = func() (map[symbol]Meaning, map[string]Class) {
	meanings, classes := map[symbol]Meaning{}, map[string]Class{}
	for _, f := range frameworks {
		for pkg, listed := range f.packages {
			for meaning, names := range listed {
				for name := range strings.FieldsSeq(names) {
					meanings[symbol{pkg, name}] = meaning
				}
			}
		}
		maps.Copy(classes, f.classes)
	}
	return meanings, classes
}()

// Lookup gives the meaning of a function, method or variable that a framework names.
func Lookup(obj types.Object) Meaning {
	if obj.Pkg() == nil {
		return map[string]Meaning{"Error": Pure}[obj.Name()]
	}
	path, name := obj.Pkg().Path(), obj.Name()
	if owner := ReceiverName(obj); owner != "" {
		if meaning, ok := meanings[symbol{path, "*." + name}]; ok {
			return meaning
		}
		name = strings.TrimPrefix(owner, "Typed") + "." + name
	}
	if meaning, ok := meanings[symbol{path, name}]; ok {
		return meaning
	}
	return meanings[symbol{path, "*"}]
}

// Call is what a signature says of a function or a method.
type Call struct {
	Meaning Meaning
	// Kind is that of the objects which it works on, if it is made for one kind.
	Kind string
	// NoContext is true if it lacks the context that others of its meaning take first.
	NoContext bool
}

// Method recognises a method by its signature.
func (c *Classifier) Method(method *types.Func, receiver types.Type) (call Call) {
	for _, f := range c.frameworks {
		if call.Meaning == Unknown && f.method != nil {
			call = f.method(c, method, receiver)
		}
	}
	return call
}

// Function recognises a function by its signature.
func (c *Classifier) Function(fn *types.Func) (call Call) {
	for _, f := range c.frameworks {
		if call.Meaning == Unknown && f.function != nil && fn.Pkg() != nil {
			call = f.function(c, fn)
		}
	}
	return call
}

// IsConfigured reports whether it matters how a value of the type was made, even if a field has held it since.
func IsConfigured(t types.Type) bool {
	name := nameOf(t)
	return slices.ContainsFunc(frameworks, func(f *framework) bool { return slices.Contains(f.configured, name) })
}

// IsTestImport reports whether importing path marks a file as test support.
func IsTestImport(path string) bool {
	return slices.ContainsFunc(frameworks, func(f *framework) bool {
		return slices.ContainsFunc(f.testImports, func(prefix string) bool {
			rest, ok := strings.CutPrefix(path, prefix)
			return ok && (rest == "" || rest[0] == '/')
		})
	})
}

// Passes is what an update must change to pass a predicate. No value stands for a change of the status or the finalizers.
type Passes uint8

// The changes. Zero is a predicate that is not known.
const (
	NewGeneration Passes = iota + 1 // or of labels or annotations
	NewMetadata                     // only of labels or annotations
)

// PredicatePasses looks up a predicate's type, or the function that made it.
func PredicatePasses(id string) Passes {
	id = strings.Replace(id, ".Typed", ".", 1)
	for _, f := range frameworks {
		if passes := f.predicates[id]; passes != 0 {
			return passes
		}
	}
	return 0
}

// IsTimer reports whether the function makes something happen at intervals.
func IsTimer(id string) bool { return timers[id] }

var timers = func() map[string]bool {
	timers := map[string]bool{}
	for _, f := range frameworks {
		for _, id := range f.timers {
			timers[id] = true
		}
	}
	return timers
}()

// IsUpdate reports whether a function's name says that it updates the object that it is given.
func IsUpdate(id string) bool {
	name := KindName(id)
	return strings.HasPrefix(name, "Update") && !strings.Contains(name, StatusField)
}
