package library

import (
	"cmp"
	"go/types"
	"strings"
)

const (
	cachePath    = "k8s.io/client-go/tools/cache"
	queueRequeue = "requeue the key with AddAfter"
	configSuffix = "ApplyConfiguration"
)

// The fields of an informer's handlers.
const (
	FilterField  = "FilterFunc"
	HandlerField = "Handler"
)

// WorkQueue is the contract of a function that a queue's worker calls, as far as it is the same for all workers.
var WorkQueue = Contract{Framework: "work queue", MayGiveUp: true, Resyncs: true, Requeue: queueRequeue}

var clientGo = framework{
	packages: map[string]symbols{
		"k8s.io/client-go/dynamic": {Second: "Interface.Resource DynamicClient.Resource"},
		cachePath: {
			SplitKey: "SplitMetaNamespaceKey", Same: "ParseObjectName", StoreGet: "Store.GetByKey", Pure: "ObjectName.String",
			KeyOf:           "MetaNamespaceKeyFunc DeletionHandlingMetaNamespaceKeyFunc MetaObjectToName ObjectToName DeletionHandlingObjectToName",
			AddEventHandler: "*.AddEventHandler *.AddEventHandlerWithResyncPeriod *.AddEventHandlerWithOptions",
		},
		"k8s.io/client-go/tools/events":    {Log: "*"},
		"k8s.io/client-go/tools/record":    {Log: "*"},
		"k8s.io/client-go/util/retry":      {Retry: "RetryOnConflict OnError"},
		"k8s.io/client-go/util/workqueue":  {QueueGet: "*.Get", QueueAdd: "*.Add *.AddAfter *.AddRateLimited", QueueDone: "*.Done", Log: "*.Forget *.ShutDown"},
		"k8s.io/kubernetes/pkg/controller": {KeyOf: "KeyFunc"},
	},
	method:   (*Classifier).clientGoMethod,
	function: (*Classifier).configConstructor,
}

// SiblingMethods are looked up on a type although the user's code may
// never name them, so a loader must keep their signatures.
var SiblingMethods = []string{"Get", "List", "Lister", "DeepCopyObject"}

// IsHandlerFuncs reports whether the type is an informer's handler made of one function per event.
func IsHandlerFuncs(named string) bool {
	return named == cachePath+".ResourceEventHandlerFuncs" || named == cachePath+".ResourceEventHandlerDetailedFuncs"
}

// IsFilteringHandler reports whether the type is a handler that passes on only what a filter accepts.
func IsFilteringHandler(named string) bool {
	return named == cachePath+".FilteringResourceEventHandler"
}

// IsTombstone reports whether the type is what an informer sends for a deletion that it missed.
func IsTombstone(named string) bool { return named == cachePath+".DeletedFinalStateUnknown" }

func (c *Classifier) clientGoMethod(method *types.Func, receiver types.Type) Call {
	meaning := typedMethod(method)
	switch results := method.Signature().Results(); {
	case meaning != Unknown:
	case c.isRecorderMethod(method):
		return Call{Meaning: Log}
	case results.Len() != 1:
		meaning = c.listerMethod(method, receiver)
	case method.Name() == "Informer" && isNamed(results.At(0).Type(), cachePath, "SharedIndexInformer"):
		meaning = InformerOf
	case strings.HasPrefix(method.Name(), "Evict") && KindName(c.Of(param(method.Signature(), 1)).Named) == evictionName:
		return Call{Meaning: Evict}
	case strings.HasPrefix(method.Name(), "With") && strings.HasSuffix(nameOf(receiver), configSuffix) && nameOf(results.At(0).Type()) == nameOf(receiver):
		if method.Name() == "WithFinalizers" {
			return Call{Meaning: ConfigFinalizers}
		}
		return Call{Meaning: ConfigField}
	}
	if meaning == Unknown {
		return Call{}
	}
	return Call{Meaning: meaning, Kind: c.kindOfClient(method, receiver)}
}

// configConstructor recognises the function that starts an apply configuration, as ConfigMap(name, namespace).
func (c *Classifier) configConstructor(fn *types.Func) Call {
	sig := fn.Signature()
	if sig.Results().Len() == 1 && c.Of(param(sig, 0)).Class == String && ConfiguredKind(nameOf(sig.Results().At(0).Type())) == fn.Name() {
		return Call{Meaning: NewConfig}
	}
	return Call{}
}

// ConfiguredKind gives the kind, without its package, that an apply configuration's type is for. It gives "" for other types.
func ConfiguredKind(named string) string {
	if kind, ok := strings.CutSuffix(KindName(named), configSuffix); ok {
		return kind
	}
	return ""
}

// typedMethods says, for each method of a typed client, which parameter has which options type.
var typedMethods = map[string]struct {
	meaning Meaning
	index   int
	options string
}{
	"Get":              {TypedGet, 2, "GetOptions"},
	"List":             {TypedList, 1, "ListOptions"},
	"Create":           {TypedCreate, 2, "CreateOptions"},
	"Update":           {TypedUpdate, 2, "UpdateOptions"},
	"UpdateStatus":     {TypedUpdateStatus, 2, "UpdateOptions"},
	"Patch":            {TypedPatch, 4, "PatchOptions"},
	"Delete":           {TypedDelete, 2, "DeleteOptions"},
	"DeleteCollection": {DeleteAll, 1, "DeleteOptions"},
	"Apply":            {TypedApply, 2, "ApplyOptions"},
	"ApplyStatus":      {TypedApplyStatus, 2, "ApplyOptions"},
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

// kindOfClient gives the kind that a method of a typed client, a lister or an informer is for, or "".
func (c *Classifier) kindOfClient(method *types.Func, receiver types.Type) string {
	return cmp.Or(c.KindServedBy(receiver), c.kindOfResult(method.Signature()))
}

// KindServedBy gives the kind of a typed client, a lister or an informer, or "".
func (c *Classifier) KindServedBy(t types.Type) string {
	if lister := methodOf(t, "Lister"); lister != nil && lister.Results().Len() == 1 {
		t = lister.Results().At(0).Type()
	}
	return cmp.Or(c.kindOfResult(methodOf(t, "Get")), c.kindOfResult(methodOf(t, "List")))
}

// kindOfResult gives the kind of the object, or of the objects, that a function returns with an error.
func (c *Classifier) kindOfResult(sig *types.Signature) string {
	if sig == nil || sig.Results().Len() != 2 {
		return ""
	}
	t := sig.Results().At(0).Type()
	if list, ok := t.(*types.Slice); ok {
		t = list.Elem()
	}
	if result := c.Of(t); result.Class == Object {
		return result.Named
	}
	return ""
}
