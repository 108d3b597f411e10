package library

import (
	"go/types"
	"slices"
	"strings"
)

// SiblingMethods are looked up on a type although the user's code may
// never name them, so a loader must keep their signatures.
var SiblingMethods = []string{"Get", "List", "DeepCopyObject"}

// FixSymbols are the package and name of what a fix looks up to learn which controller-runtime is in use.
var FixSymbols = [][2]string{{ClientPath, LockName}, {ControllerutilPath, RemoveFinalizerName}}

// Lookup gives the meaning of a function, method or function variable that the table names.
func Lookup(obj types.Object) Meaning {
	if obj.Pkg() == nil {
		return Unknown
	}
	path, name := obj.Pkg().Path(), obj.Name()
	if owner := ReceiverName(obj); owner != "" {
		name = strings.TrimPrefix(owner, "Typed") + "." + name
	}
	if meaning, ok := table[symbol{path, name}]; ok {
		return meaning
	}
	if path == "k8s.io/client-go/util/workqueue" {
		switch obj.Name() {
		case "Get":
			return QueueGet
		case "Add", "AddAfter", "AddRateLimited":
			return QueueAdd
		}
	}
	return wholePackages[path]
}

// ChangesOnly gives the one argument that a library function changes, when it only reads the rest.
func ChangesOnly(obj types.Object) (index int, ok bool) {
	if obj.Pkg() == nil || obj.Pkg().Path() != ControllerutilPath && obj.Pkg().Path() != RuntimePath {
		return 0, false
	}
	return 1, obj.Name() == "SetControllerReference" || obj.Name() == "SetOwnerReference"
}

// IsQuestion reports whether a library function's name says that its result describes its arguments.
func IsQuestion(id string) bool {
	name := KindName(id)
	return strings.HasPrefix(name, "Is") || strings.HasPrefix(name, "Has") || strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "Find")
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

var metaFields = []string{
	"Name", "Namespace", "UID", "ResourceVersion", "Generation", "CreationTimestamp", "DeletionTimestamp",
	"Labels", "Annotations", "OwnerReferences", "Finalizers",
}

// Accessor recognises the methods that every API object has.
func Accessor(method *types.Func, onObject bool) Meaning {
	name, params := method.Name(), method.Signature().Params().Len()
	switch {
	case !onObject && !strings.HasSuffix(name, "Finalizers") && name != "GetDeletionTimestamp":
		return Unknown
	case params == 0 && (name == "DeepCopy" || name == "DeepCopyObject"):
		return DeepCopy
	case params == 1 && name == "DeepCopyInto":
		return DeepCopyInto
	case params == 1 && (name == "SetGroupVersionKind" || name == "SetKind"):
		return SetKind
	case params == 0 && name == "GetObjectMeta":
		return Same
	case params == 0 && (name == "GetObjectKind" || name == "GroupVersionKind"):
		return Pure
	case params == 0 && strings.HasPrefix(name, "Get") && slices.Contains(metaFields, name[3:]):
		return GetMeta
	case params == 1 && strings.HasPrefix(name, "Set") && slices.Contains(metaFields, name[3:]):
		return SetMeta
	}
	return Unknown
}

// ClientMethod recognises a client's method by its signature, which also covers
// narrow interfaces and generated clientsets. For a typed client it gives the kind.
func (c *Classifier) ClientMethod(method *types.Func, receiver types.Type) (meaning Meaning, kind string) {
	sig := method.Signature()
	if meaning := c.runtimeMethod(method); meaning != Unknown {
		return meaning, ""
	}
	meaning = typedMethod(method.Name(), sig)
	if meaning == Unknown {
		meaning = c.listerMethod(method, receiver)
	}
	if meaning == Unknown {
		return Unknown, ""
	}
	if get := methodOf(receiver, "Get"); get != nil && get.Results().Len() == 2 {
		sig = get
	}
	if result := c.Of(sig.Results().At(0).Type()); result.Class == Object {
		kind = result.Named
	}
	return meaning, kind
}

func (c *Classifier) runtimeMethod(method *types.Func) Meaning {
	name, sig := method.Name(), method.Signature()
	if sig.Results().Len() != 1 {
		return Unknown
	}
	result := nameOf(sig.Results().At(0).Type())
	if (name == "Status" || name == "SubResource") && strings.HasPrefix(result, ClientPath+".") {
		return SubResource
	}
	if result != "error" || c.Of(param(sig, 0)).Class != Context {
		return Unknown
	}
	// client.Object has become an alias, so it is known by its methods.
	isObject := func(i int) bool { return types.IsInterface(param(sig, i)) && c.Of(param(sig, i)).Class == Object }
	option := ""
	if options, ok := param(sig, sig.Params().Len()-1).(*types.Slice); ok {
		option = nameOf(options.Elem())
	}
	status := strings.HasPrefix(option, ClientPath+".SubResource") || ReceiverName(method) == "StatusWriter"
	switch {
	case name == "Get" && nameOf(param(sig, 1)) == typesPath+".NamespacedName" && isObject(2):
		return Get
	case name == "List" && isObject(1):
		return List
	case name == "Apply" && option == ClientPath+".ApplyOption":
		return Apply
	case !isObject(1):
		return Unknown
	case name == "Update" && status:
		return StatusUpdate
	case name == "Patch" && nameOf(param(sig, 2)) == ClientPath+".Patch":
		if status {
			return StatusPatch
		}
		return Patch
	case status || !strings.HasPrefix(option, ClientPath+"."):
		return Unknown
	}
	return map[string]Meaning{"Create": Create, "Update": Update, "Delete": Delete}[name]
}

var typedMethods = map[string]struct {
	meaning Meaning
	index   int
	options string
}{
	"Get":          {TypedGet, 2, "GetOptions"},
	"List":         {TypedList, 1, "ListOptions"},
	"Create":       {TypedCreate, 2, "CreateOptions"},
	"Update":       {TypedUpdate, 2, "UpdateOptions"},
	"UpdateStatus": {TypedUpdateStatus, 2, "UpdateOptions"},
	"Patch":        {TypedPatch, 4, "PatchOptions"},
	"Delete":       {TypedDelete, 2, "DeleteOptions"},
}

func typedMethod(name string, sig *types.Signature) Meaning {
	shape, ok := typedMethods[name]
	if !ok || sig.Results().Len() == 0 || nameOf(param(sig, shape.index)) != metaPath+"."+shape.options {
		return Unknown
	}
	return shape.meaning
}

func (c *Classifier) listerMethod(method *types.Func, receiver types.Type) Meaning {
	sig := method.Signature()
	if method.Name() != "Get" && method.Name() != "List" || sig.Params().Len() != 1 || sig.Results().Len() != 2 {
		return Unknown
	}
	list := methodOf(receiver, "List")
	switch {
	case list == nil || nameOf(param(list, 0)) != machineryPath+"/labels.Selector":
		return Unknown
	case method.Name() == "List":
		return ListerList
	case c.Of(param(sig, 0)).Class == String:
		return ListerGet
	}
	return Unknown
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
