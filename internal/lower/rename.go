package lower

import (
	"slices"

	"github.com/finalizerlint/finalizerlint/internal/ir"
	"github.com/finalizerlint/finalizerlint/internal/library"
)

// asNewObject lowers the store of new metadata in a copy that the statement before has made, if that gives it another name
// or namespace. Such a copy is a new object made from a template, with no finalizers to lose. It reports whether that is so.
func (f *funcLowerer) asNewObject(target, metadata ir.Node) bool {
	if target.Op != ir.Local || metadata.Op != ir.Literal || len(f.block) == f.start {
		return false
	}
	made := &f.block[len(f.block)-1]
	if made.Op != ir.Assign || !made.Has(ir.Declares) || made.Target().N != target.N || made.Value().Op != ir.Copy || made.Value().X().Op != ir.Local {
		return false
	}
	source := made.Value().X()
	keeps := func(field string) bool {
		return slices.ContainsFunc(metadata.Operands, func(entry ir.Node) bool {
			value := entry.X()
			return entry.Text == field && value.Has(ir.Metadata) && value.Text == field && value.X().Op == ir.Local && value.X().N == source.N
		})
	}
	sets := func(field string) bool {
		return slices.ContainsFunc(metadata.Operands, func(entry ir.Node) bool { return entry.Text == field })
	}
	// Code that keeps neither may well be spelling out the name by which it fetched the object.
	if keeps("Name") == keeps("Namespace") || !sets("Name") || !sets("Namespace") || sets(library.VersionField) {
		return false
	}
	metadata.Type = target.Type
	*made.Value() = metadata
	return true
}
