package library

import "go/types"

var clientGo = framework{
	packages: map[string]symbols{
		"k8s.io/client-go/dynamic":        {Second: "Interface.Resource DynamicClient.Resource"},
		"k8s.io/client-go/tools/cache":    {Pure: "SplitMetaNamespaceKey MetaNamespaceKeyFunc MetaObjectToName"},
		"k8s.io/client-go/tools/events":   {Log: "*"},
		"k8s.io/client-go/tools/record":   {Log: "*"},
		"k8s.io/client-go/util/retry":     {Retry: "RetryOnConflict OnError"},
		"k8s.io/client-go/util/workqueue": {QueueGet: "*.Get", QueueAdd: "*.Add *.AddAfter *.AddRateLimited"},
	},
	method: func(c *Classifier, method *types.Func, receiver types.Type) Meaning {
		if meaning := typedMethod(method); meaning != Unknown {
			return meaning
		}
		if c.isRecorderMethod(method) {
			return Log
		}
		return c.listerMethod(method, receiver)
	},
}

// SiblingMethods are looked up on a type although the user's code may
// never name them, so a loader must keep their signatures.
var SiblingMethods = []string{"Get", "List", "DeepCopyObject"}

// typedMethods says, for each method of a typed client, which parameter has which options type.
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

func typedMethod(method *types.Func) Meaning {
	shape, ok := typedMethods[method.Name()]
	if sig := method.Signature(); !ok || sig.Results().Len() == 0 || !isNamed(param(sig, shape.index), metaPath, shape.options) {
		return Unknown
	}
	return shape.meaning
}

// isRecorderMethod recognises an event recorder, which projects often narrow to an interface of their own.
func (c *Classifier) isRecorderMethod(method *types.Func) bool {
	name, sig := method.Name(), method.Signature()
	return (name == "Event" || name == "Eventf" || name == "AnnotatedEventf") && sig.Results().Len() == 0 && c.Of(param(sig, 0)).Class == Object
}

func (c *Classifier) listerMethod(method *types.Func, receiver types.Type) Meaning {
	sig := method.Signature()
	if method.Name() != "Get" && method.Name() != "List" || sig.Params().Len() != 1 || sig.Results().Len() != 2 {
		return Unknown
	}
	list := methodOf(receiver, "List")
	switch {
	case list == nil || !isNamed(param(list, 0), machineryPath+"/labels", "Selector"):
		return Unknown
	case method.Name() == "List":
		return ListerList
	case c.Of(param(sig, 0)).Class == String:
		return ListerGet
	}
	return Unknown
}

// kindOfClient gives the kind that a typed client or a lister serves, or "".
func (c *Classifier) kindOfClient(method *types.Func, receiver types.Type) string {
	sig := method.Signature()
	if get := methodOf(receiver, "Get"); get != nil && get.Results().Len() == 2 {
		sig = get
	}
	if result := c.Of(sig.Results().At(0).Type()); result.Class == Object {
		return result.Named
	}
	return ""
}
