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
}

// framework is what is known of one library. Any field may be left out.
type framework struct {
	// packages gives, by import path, the meaning of functions, and of methods as "Type.Method".
	// A type's "Typed" prefix is left out. The name "*" stands for the rest of the package.
	packages map[string]symbols
	// method recognises a method by its signature, for clients that are generated or narrowed.
	method func(c *Classifier, method *types.Func, receiver types.Type) Meaning
	// classes gives the class of types, by "path.Name".
	classes map[string]Class
	// role recognises the functions that the framework calls. A function literal has no name.
	role func(c *Classifier, name string, sig *types.Signature) Role
	// quietPredicates are the predicate types that drop an update of only the status or the finalizers.
	quietPredicates []string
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

// Lookup gives the meaning of a function, method or function variable that a framework names.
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

// ClientMethod recognises a client's method by its signature. For a typed client it also gives the kind.
func (c *Classifier) ClientMethod(method *types.Func, receiver types.Type) (meaning Meaning, kind string) {
	for _, f := range c.frameworks {
		if meaning == Unknown && f.method != nil {
			meaning = f.method(c, method, receiver)
		}
	}
	if meaning.IsTyped() {
		kind = c.kindOfClient(method, receiver)
	}
	return meaning, kind
}

// Role is what calls a function, as far as its signature tells.
type Role uint8

// The roles.
const (
	Helper     Role = iota
	Reconciler      // called with a request or with the object
	Peripheral      // start-up code, a runnable, a webhook, a command or a server: not retried by a queue
)

// RoleOf tells the role of a function from its shape. A function literal has no name.
func (c *Classifier) RoleOf(name string, sig *types.Signature) Role {
	for _, f := range slices.Backward(c.frameworks) {
		if f.role != nil {
			if role := f.role(c, name, sig); role != Helper {
				return role
			}
		}
	}
	return Helper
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

// DropsQuietUpdates reports whether the predicate type drops an update that changes only the status or the finalizers.
func DropsQuietUpdates(named string) bool {
	named = strings.Replace(named, ".Typed", ".", 1)
	return slices.ContainsFunc(frameworks, func(f *framework) bool { return slices.Contains(f.quietPredicates, named) })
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

// IsQuestion reports whether a library function's name says that its result describes its arguments.
func IsQuestion(id string) bool {
	name := KindName(id)
	return strings.HasPrefix(name, "Is") || strings.HasPrefix(name, "Has") || strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "Find")
}
