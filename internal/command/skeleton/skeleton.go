// Package skeleton cuts dependencies down to the declarations that the user's
// code can reach, so that only those are parsed and type-checked.
//
// A field or method whose name the user's code never writes keeps its name but
// loses its type: the field becomes an empty interface, and the method takes
// and returns nothing. As that is done by name, to interfaces and concrete types
// alike, nearly all code that type-checks against the real dependencies still does.
// So a type error proves nothing until it is seen with whole dependencies too.
package skeleton

import (
	"go/ast"
	"go/token"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Symbol is a package-level name.
type Symbol struct{ Path, Name string }

// Source is where a package's code is.
type Source struct {
	Name  string
	Files []string
	// Resolve gives the path and the name of the package that an import means.
	Resolve func(importPath string) (path, name string)
	// Path gives where the content of one of the Files is.
	Path func(name string) string
}

// Demand is what some code asks of other packages.
type Demand struct {
	Symbols []Symbol
	// Members are the names of the fields and methods that it may use.
	Members []string
	// required are the names of the methods that its interfaces ask for.
	required []string
}

// Package is the part of a dependency that is needed.
type Package struct {
	Files []*ast.File
	// Imports are the paths that Files import, as written.
	Imports []string
	Err     error
}

// Build gives the skeleton of each package that the demands reach. Source
// returns nil for a path that is not a dependency.
func Build(fset *token.FileSet, demands []Demand, source func(path string) *Source) map[string]*Package {
	b := &builder{used: map[string]bool{"Error": true}, required: map[string]bool{}}
	cutters := map[string]*cutter{}
	for len(demands) > 0 {
		grew := b.absorb(demands)
		for _, demand := range demands {
			for _, symbol := range demand.Symbols {
				c, seen := cutters[symbol.Path]
				if !seen {
					if src := source(symbol.Path); src != nil {
						c = &cutter{builder: b, fset: fset, source: src}
					}
					cutters[symbol.Path] = c
				}
				if c != nil {
					c.wanted = append(c.wanted, symbol.Name)
				}
			}
		}
		busy := slices.DeleteFunc(slices.Collect(maps.Values(cutters)), func(c *cutter) bool {
			return c == nil || len(c.wanted) == 0 && !grew
		})
		demands = inParallel(busy, func(c *cutter) Demand { return c.advance(grew) })
	}

	maps.DeleteFunc(cutters, func(_ string, c *cutter) bool { return c == nil })
	paths := slices.Collect(maps.Keys(cutters))
	packages := map[string]*Package{}
	for i, pkg := range inParallel(paths, func(path string) *Package { return cutters[path].finish() }) {
		packages[paths[i]] = pkg
	}
	return packages
}

// builder holds what all packages share. It changes only between rounds.
type builder struct {
	used, required map[string]bool
}

// absorb reports whether the demands use a member that was not used before.
func (b *builder) absorb(demands []Demand) bool {
	before := len(b.used)
	for _, demand := range demands {
		for _, name := range demand.Members {
			b.used[name] = true
		}
		for _, name := range demand.required {
			b.required[name] = true
		}
	}
	return len(b.used) > before
}

func inParallel[In, Out any](inputs []In, work func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, input := range inputs {
		group.Go(func() error {
			outputs[i] = work(input)
			return nil
		})
	}
	_ = group.Wait() // the work returns no error
	return outputs
}
