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
)

// Names that fixes write, and that the walk reads.
const (
	MergeWithOptionsName = "MergeFromWithOptions"
	LockName             = "MergeFromWithOptimisticLock"
	IgnoreNotFoundName   = "IgnoreNotFound"
	RemoveFinalizerName  = "RemoveFinalizer"

	LockType     = ClientPath + "." + LockName
	MergePatch   = ClientPath + ".Merge"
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

var controllerRuntime = framework{
	packages: map[string]symbols{
		RuntimePath: {
			NewBuilder: "NewControllerManagedBy", CreateOrUpdate: "CreateOrUpdate", ChangesSecond: "SetControllerReference",
			Log: "LoggerFrom LoggerInto",
		},
		ClientPath: {
			MergeFrom: "MergeFrom " + MergeWithOptionsName, StrategicMergeFrom: "StrategicMergeFrom",
			RawPatch: "RawPatch", PatchData: "Patch.Data", PatchType: "Patch.Type",
			IgnoreNotFound: IgnoreNotFoundName, IgnoreOtherReason: "IgnoreAlreadyExists", ObjectKey: "ObjectKeyFromObject",
		},
		ControllerutilPath: {
			AddFinalizer: "AddFinalizer", RemoveFinalizer: RemoveFinalizerName, ContainsFinalizer: "ContainsFinalizer",
			CreateOrUpdate: "CreateOrUpdate", CreateOrPatch: "CreateOrPatch", ChangesSecond: "SetControllerReference SetOwnerReference",
			Pure: "HasControllerReference HasOwnerReference",
		},
		RuntimePath + "/pkg/builder":        builderSymbols,
		RuntimePath + "/pkg/client/apiutil": {Pure: "GVKForObject"},
		RuntimePath + "/pkg/controller":     {NewController: "New NewUnmanaged NewTyped NewTypedUnmanaged", WatchesRaw: "Controller.Watch"},
		RuntimePath + "/pkg/finalizer":      {RunFinalizers: "Finalizer.Finalize Finalizers.Finalize"},
		RuntimePath + "/pkg/log":            {Log: "*"},
		RuntimePath + "/pkg/source":         {KindSource: "Kind TypedKind"},
		predicatePath:                       {AllPredicates: "And", AnyPredicate: "Or"},
		reconcilePath:                       {Terminal: "TerminalError", AsReconciler: "AsReconciler", IsZero: "Result.IsZero"},
	},
	method:  (*Classifier).runtimeMethod,
	classes: map[string]Class{reconcilePath + ".Result": Result, reconcilePath + ".Request": Request},
	role:    (*Classifier).runtimeRole,
	quietPredicates: []string{
		predicatePath + ".GenerationChangedPredicate", predicatePath + ".LabelChangedPredicate", predicatePath + ".AnnotationChangedPredicate",
	},
	testImports: []string{RuntimePath + "/pkg/envtest", ClientPath + "/fake"},
}

func (c *Classifier) runtimeRole(name string, sig *types.Signature) Role {
	params, results, method := sig.Params(), sig.Results(), sig.Recv() != nil
	switch {
	case params.Len() == 2 && results.Len() == 2 && c.Of(param(sig, 0)).Class == Context &&
		c.Of(results.At(0).Type()).Class == Result && c.Of(results.At(1).Type()).Class == Error &&
		(method && name == "Reconcile" || c.Of(param(sig, 1)).Class == Request):
		return Reconciler
	case method && name == "Start" && params.Len() == 1,
		method && (name == "Default" || name == "ValidateCreate" || name == "ValidateUpdate" || name == "ValidateDelete"),
		takes(sig, RuntimePath+"/pkg/manager.Manager"), takes(sig, RuntimePath+"/pkg/webhook/admission.Request"):
		return Peripheral
	}
	return Helper
}

func (c *Classifier) runtimeMethod(method *types.Func, _ types.Type) Meaning {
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
	case !isObject(1):
		return Unknown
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
	return map[string]Meaning{"Create": Create, "Update": Update, "Delete": Delete}[name]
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
