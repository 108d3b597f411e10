package library

import (
	"go/types"
	"strings"
)

// Import paths of controller-runtime.
const (
	RuntimePath        = "sigs.k8s.io/controller-runtime"
	ClientPath         = RuntimePath + "/pkg/client"
	ControllerutilPath = RuntimePath + "/pkg/controller/controllerutil"
	reconcilePath      = RuntimePath + "/pkg/reconcile"
	predicatePath      = RuntimePath + "/pkg/predicate"
	admissionPath      = RuntimePath + "/pkg/webhook/admission"
)

// Names that fixes write, and that the walk reads.
const (
	MergeWithOptionsName = "MergeFromWithOptions"
	LockName             = "MergeFromWithOptimisticLock"
	IgnoreNotFoundName   = "IgnoreNotFound"
	RemoveFinalizerName  = "RemoveFinalizer"

	LockType     = ClientPath + "." + LockName
	MergePatch   = ClientPath + ".Merge"
	ApplyPatch   = ClientPath + ".Apply"
	DryRunOption = ClientPath + ".DryRunAll"
	RequeueAfter = "RequeueAfter"
	Requeue      = "Requeue"
)

// FixSymbols are the package and name of what a fix looks up to learn which controller-runtime is in use.
var FixSymbols = [][2]string{{ClientPath, LockName}, {ControllerutilPath, RemoveFinalizerName}}

var builderSymbols = symbols{
	NewBuilder: "ControllerManagedBy TypedControllerManagedBy NewControllerManagedBy", AllPredicates: "WithPredicates",
	For: "Builder.For", Watches: "Builder.Owns Builder.Watches Builder.WatchesMetadata",
	WatchesRaw: "Builder.WatchesRawSource", EventFilter: "Builder.WithEventFilter",
	Same: "Builder.Named Builder.WithOptions Builder.WithLogConstructor", Complete: "Builder.Complete Builder.Build",
}

// The parts of a webhook's request and response.
const (
	AdmissionRequestField  = "AdmissionRequest"
	OperationField         = "Operation"
	UpdateOperation        = "UPDATE"
	ObjectField            = "Object"
	OldObjectField         = "OldObject"
	AdmissionResponseField = "AdmissionResponse"
	AllowedField           = "Allowed"
)

var admissionSymbols = symbols{
	Allow: "Allowed Patched PatchResponseFromRaw", Deny: "Denied Errored", AllowIf: "ValidationResponse", Same: "Response.WithWarnings",
}

// ControllerRuntime is the contract of a Reconcile method.
var ControllerRuntime = Contract{Framework: "controller-runtime", Requeue: "return RequeueAfter"}

var controllerRuntime = framework{
	packages: map[string]symbols{
		RuntimePath: {
			NewBuilder: "NewControllerManagedBy", CreateOrUpdate: "CreateOrUpdate", CreateOrPatch: "CreateOrPatch", ChangesSecond: "SetControllerReference",
			Log: "LoggerFrom LoggerInto",
		},
		ClientPath: {
			MergeFrom: "MergeFrom " + MergeWithOptionsName, StrategicMergeFrom: "StrategicMergeFrom",
			RawPatch: "RawPatch", PatchData: "Patch.Data", PatchType: "Patch.Type",
			IgnoreNotFound: IgnoreNotFoundName, IgnoreOtherReason: "IgnoreAlreadyExists", ObjectKey: "ObjectKeyFromObject",
			Same: "ApplyConfigurationFromUnstructured", DryRunClient: "NewDryRunClient",
		},
		ControllerutilPath: {
			AddFinalizer: "AddFinalizer", RemoveFinalizer: RemoveFinalizerName, ContainsFinalizer: "ContainsFinalizer",
			CreateOrUpdate: "CreateOrUpdate", CreateOrPatch: "CreateOrPatch", ChangesSecond: "SetControllerReference SetOwnerReference",
			Pure: "HasControllerReference HasOwnerReference",
		},
		RuntimePath + "/pkg/builder":                  builderSymbols,
		RuntimePath + "/pkg/client/apiutil":           {Pure: "GVKForObject"},
		RuntimePath + "/pkg/controller":               {NewController: "New NewUnmanaged NewTyped NewTypedUnmanaged", WatchesRaw: "Controller.Watch"},
		RuntimePath + "/pkg/cache":                    {AddEventHandler: "Informer.AddEventHandler Informer.AddEventHandlerWithResyncPeriod"},
		RuntimePath + "/pkg/controller/priorityqueue": {QueueAdd: "PriorityQueue.AddWithOpts"},
		admissionPath:                                 admissionSymbols,
		RuntimePath + "/pkg/webhook":                  admissionSymbols,
		RuntimePath + "/pkg/log":                      {Log: "*"},
		RuntimePath + "/pkg/source":                   {KindSource: "Kind TypedKind"},
		predicatePath:                                 {AllPredicates: "And", AnyPredicate: "Or"},
		reconcilePath:                                 {Terminal: "TerminalError", AsReconciler: "AsReconciler", IsZero: "Result.IsZero"},
	},
	method:  (*Classifier).runtimeMethod,
	classes: map[string]Class{reconcilePath + ".Result": Result, reconcilePath + ".Request": Request},
	role:    (*Classifier).runtimeRole,
	entry:   (*Classifier).runtimeEntry,
	predicates: map[string]Passes{
		predicatePath + ".GenerationChangedPredicate": NewGeneration,
		predicatePath + ".LabelChangedPredicate":      NewMetadata, predicatePath + ".AnnotationChangedPredicate": NewMetadata,
	},
	testImports: []string{RuntimePath + "/pkg/envtest", ClientPath + "/fake"},
}

func (c *Classifier) runtimeEntry(name string, sig *types.Signature) *Contract {
	results := sig.Results()
	if sig.Params().Len() == 2 && results.Len() == 2 && c.Of(param(sig, 0)).Class == Context &&
		c.Of(results.At(0).Type()).Class == Result && c.Of(results.At(1).Type()).Class == Error &&
		(sig.Recv() != nil && name == "Reconcile" || c.Of(param(sig, 1)).Class == Request) {
		return &ControllerRuntime
	}
	return nil
}

func (c *Classifier) runtimeRole(name string, sig *types.Signature) Role {
	params, results, method := sig.Params(), sig.Results(), sig.Recv() != nil
	switch {
	case method && name == "ValidateUpdate" && results.Len() > 0 && c.Of(results.At(results.Len()-1).Type()).Class == Error &&
		c.Of(param(sig, params.Len()-1)).Class == Object,
		results.Len() == 1 && isNamed(results.At(0).Type(), admissionPath, "Response") && isNamed(param(sig, params.Len()-1), admissionPath, "Request"):
		return Validator
	case method && name == "Start" && params.Len() == 1,
		method && (name == "Default" || name == "ValidateCreate" || name == "ValidateUpdate" || name == "ValidateDelete"),
		takes(sig, RuntimePath+"/pkg/manager.Manager"), takes(sig, admissionPath+".Request"):
		return Peripheral
	}
	return Helper
}

func (c *Classifier) runtimeMethod(method *types.Func, receiver types.Type) Call {
	// The registry has the method of one of its hooks, which edits no list.
	if method.Name() == "Finalize" && method.Pkg().Path() == RuntimePath+"/pkg/finalizer" && methodOf(receiver, "Register") != nil {
		return Call{Meaning: RunFinalizers}
	}
	return Call{Meaning: c.clientMethod(method)}
}

func (c *Classifier) clientMethod(method *types.Func) Meaning {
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
	case name == "Get" && isNamed(param(sig, 1), typesPath, "NamespacedName") && isObject(2):
		return Get
	case name == "List" && isObject(1):
		return List
	case name == "Apply" && option == ClientPath+".ApplyOption":
		return Apply
	case name == "Apply" && status:
		return StatusApply
	case !isObject(1):
		return Unknown
	case name == "Create" && status:
		return SubResourceCreate
	case name == "Update" && status:
		return StatusUpdate
	case name == "Patch" && isNamed(param(sig, 2), ClientPath, "Patch"):
		if status {
			return StatusPatch
		}
		return Patch
	case status || !strings.HasPrefix(option, ClientPath+"."):
		return Unknown
	}
	return map[string]Meaning{"Create": Create, "Update": Update, "Delete": Delete, "DeleteAllOf": DeleteAll}[name]
}

// IsClient reports whether t is an interface by which code can ask the cluster, or get at a client that can.
// It goes by the methods' names alone, as the command's loader keeps no more of those that the project never calls.
func IsClient(t types.Type) bool {
	if t == nil || !types.IsInterface(t) {
		return false
	}
	has := func(name string) bool { return methodOf(t, name) != nil }
	return has("Get") && has("List") || has("Patch") && has("Update") || has("RESTClient") || has("Discovery") || has("Resource") || has("GetClient")
}

// MayHoldReconciler reports whether code that has a value as the type could run it as a reconciler.
func MayHoldReconciler(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return !ok || iface.NumMethods() == 0 || methodOf(iface, "Reconcile") != nil
}

// IsPredicateFuncs reports whether the type is the predicate made of one function per event.
func IsPredicateFuncs(named string) bool {
	return named == predicatePath+".Funcs" || named == predicatePath+".TypedFuncs"
}
