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
	seen map[types.Type]Type
}

// NewClassifier returns an empty classifier.
func NewClassifier() *Classifier { return &Classifier{seen: map[types.Type]Type{}} }

// Of classifies t, which may be nil.
func (c *Classifier) Of(t types.Type) Type {
	if t == nil {
		return Type{}
	}
	result, ok := c.seen[t]
	if !ok {
		result = classify(t)
		c.seen[t] = result
	}
	return result
}

func classify(t types.Type) Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		if _, isStruct := pointer.Elem().Underlying().(*types.Struct); !isStruct {
			return Type{}
		}
		t = pointer.Elem()
	}
	name := nameOf(t)
	switch name {
	case "error", machineryPath + "/util/errors.Aggregate":
		return Type{Class: Error}
	case "context.Context":
		return Type{Class: Context}
	case reconcilePath + ".Result":
		return Type{Class: Result}
	case reconcilePath + ".Request":
		return Type{Class: Request}
	case metaPath + ".ObjectMeta", metaPath + ".PartialObjectMetadata", metaPath + "/unstructured.Unstructured":
		return Type{Class: Object}
	case metaPath + ".PartialObjectMetadataList", metaPath + "/unstructured.UnstructuredList":
		return Type{Class: ObjectList}
	}
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return Type{Class: basicClass(under), Named: name}
	case *types.Signature:
		return Type{Class: Func}
	case *types.Slice:
		if element := nameOf(under.Elem()); element == "error" || element == machineryPath+"/util/validation/field.Error" {
			return Type{Class: Slice, Named: ErrorList}
		}
		return Type{Class: Slice}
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

// IsObjectMeta reports whether t is the metadata struct of API objects, or points to it.
func IsObjectMeta(t types.Type) bool { return isNamed(t, metaPath, "ObjectMeta") }

// IsDuration reports whether t is time.Duration.
func IsDuration(t types.Type) bool { return isNamed(t, "time", "Duration") }

// IsPlainData reports whether a literal of the named struct type is API payload that no rule reads.
func IsPlainData(named string) bool { return IsBuiltInKind(named) }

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
	params, results := sig.Params(), sig.Results()
	method := sig.Recv() != nil
	if params.Len() == 2 && results.Len() == 2 && c.Of(param(sig, 0)).Class == Context &&
		c.Of(results.At(0).Type()).Class == Result && c.Of(results.At(1).Type()).Class == Error &&
		(method && name == "Reconcile" || c.Of(param(sig, 1)).Class == Request) {
		return Reconciler
	}
	switch {
	case !method && (name == "main" || name == "init"),
		method && name == "Start" && params.Len() == 1,
		method && (name == "Default" || name == "ValidateCreate" || name == "ValidateUpdate" || name == "ValidateDelete"):
		return Peripheral
	}
	for v := range params.Variables() {
		switch nameOf(v.Type()) {
		case RuntimePath + "/pkg/manager.Manager", RuntimePath + "/pkg/webhook/admission.Request",
			"github.com/spf13/cobra.Command", "net/http.Request":
			return Peripheral
		}
	}
	return Helper
}

// MayHoldReconciler reports whether code that has a value as the type could run it as a reconciler.
func MayHoldReconciler(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return !ok || iface.NumMethods() == 0 || methodOf(iface, "Reconcile") != nil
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
