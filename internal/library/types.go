package library

import (
	"go/types"
	"strings"
)

// Class is the part that a Go type plays. A pointer to a struct has the class of the struct.
type Class uint8

// The classes.
const (
	Other Class = iota
	Bool
	Number
	String
	Error
	Context
	Func
	Slice
	Map
	Channel
	Struct
	Interface
	Object     // an API object, or its metadata
	ObjectList // a list of API objects
	Result     // reconcile.Result
	Request    // reconcile.Request
)

// Type is what the model keeps of a Go type.
type Type struct {
	Class Class
	// Named is "path.Name" for a named concrete type. For an Object or an
	// ObjectList it is the kind, and empty when the type does not tell.
	Named string
}

// ErrorList is the name of any slice of errors.
const ErrorList = "[]error"

// Classifier reduces Go types to a [Type]. It caches, and is not safe for concurrent use.
type Classifier struct {
	frameworks []*framework
	classes    map[string]Class
	seen       map[types.Type]Type
}

// NewClassifier returns an empty classifier.
func NewClassifier() *Classifier {
	return &Classifier{frameworks: frameworks, classes: classes, seen: map[types.Type]Type{}}
}

// Of classifies t, which may be nil.
func (c *Classifier) Of(t types.Type) Type {
	if t == nil {
		return Type{}
	}
	result, ok := c.seen[t]
	if !ok {
		result = c.classify(t)
		c.seen[t] = result
	}
	return result
}

func (c *Classifier) classify(t types.Type) Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		if _, isStruct := pointer.Elem().Underlying().(*types.Struct); !isStruct {
			return Type{}
		}
		t = pointer.Elem()
	}
	name := nameOf(t)
	if class, ok := c.classes[name]; ok {
		return Type{Class: class}
	}
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return Type{Class: basicClass(under), Named: name}
	case *types.Signature:
		return Type{Class: Func, Named: name}
	case *types.Chan:
		return Type{Class: Channel}
	case *types.Slice:
		if element := nameOf(under.Elem()); element == "error" || element == machineryPath+"/util/validation/field.Error" {
			return Type{Class: Slice, Named: ErrorList}
		}
		return Type{Class: Slice, Named: name}
	case *types.Array:
		return Type{Class: Slice}
	case *types.Map:
		return Type{Class: Map}
	case *types.Struct:
		return structType(under, name)
	case *types.Interface:
		for method := range under.Methods() {
			if method.Name() == "GetFinalizers" || method.Name() == "DeepCopyObject" {
				return Type{Class: Object}
			}
		}
		return Type{Class: Interface}
	}
	return Type{}
}

func basicClass(t *types.Basic) Class {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return Bool
	case info&types.IsString != 0:
		return String
	case info&types.IsNumeric != 0:
		return Number
	}
	return Other
}

func structType(t *types.Struct, name string) Type {
	for field := range t.Fields() {
		switch {
		case !field.Embedded():
		case IsObjectMeta(field.Type()):
			return Type{Class: Object, Named: name}
		case nameOf(field.Type()) == metaPath+".ListMeta":
			return Type{Class: ObjectList, Named: strings.TrimSuffix(name, "List")}
		}
	}
	return Type{Class: Struct, Named: name}
}

// ReceiverName is the name of the type that declares a method, or "".
func ReceiverName(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		if named := namedOf(fn.Signature().Recv().Type()); named != nil {
			return named.Obj().Name()
		}
	}
	return ""
}

func methodOf(t types.Type, name string) *types.Signature {
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if fn, ok := obj.(*types.Func); ok {
		return fn.Signature()
	}
	return nil
}

func param(sig *types.Signature, i int) types.Type {
	if i < 0 || i >= sig.Params().Len() {
		return types.Typ[types.Invalid]
	}
	return sig.Params().At(i).Type()
}

// takes reports whether a parameter has the type "path.Name", or points to it.
func takes(sig *types.Signature, named string) bool {
	dot := strings.LastIndexByte(named, '.')
	for v := range sig.Params().Variables() {
		if isNamed(v.Type(), named[:dot], named[dot+1:]) {
			return true
		}
	}
	return false
}

func namedOf(t types.Type) *types.Named {
	t = types.Unalias(t)
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}

func isNamed(t types.Type, path, name string) bool {
	named := namedOf(t)
	return named != nil && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

func nameOf(t types.Type) string {
	named := namedOf(t)
	switch {
	case named == nil:
		return ""
	case named.Obj().Pkg() == nil:
		return named.Obj().Name()
	}
	return named.Obj().Pkg().Path() + "." + named.Obj().Name()
}
