package library

import "strings"

// Import paths that other parts need in order to write a fix or read a type.
const (
	RuntimePath        = "sigs.k8s.io/controller-runtime"
	ClientPath         = RuntimePath + "/pkg/client"
	ControllerutilPath = RuntimePath + "/pkg/controller/controllerutil"
	reconcilePath      = RuntimePath + "/pkg/reconcile"
	builderPath        = RuntimePath + "/pkg/builder"
	predicatePath      = RuntimePath + "/pkg/predicate"
	machineryPath      = "k8s.io/apimachinery/pkg"
	metaPath           = machineryPath + "/apis/meta/v1"
	typesPath          = machineryPath + "/types"
	capiUtilPath       = "sigs.k8s.io/cluster-api/util"
	fluxPath           = "github.com/fluxcd/pkg/runtime"
)

// Names that fixes write.
const (
	MergeWithOptionsName = "MergeFromWithOptions"
	LockName             = "MergeFromWithOptimisticLock"
	IgnoreNotFoundName   = "IgnoreNotFound"
	RemoveFinalizerName  = "RemoveFinalizer"
)

// Types and fields with a meaning of their own.
const (
	LockType     = ClientPath + "." + LockName
	NodeKind     = "k8s.io/api/core/v1.Node"
	NodeResource = "nodes"
	// PodNodeField is the field by which Pods are selected for a Node.
	PodNodeField  = "spec.nodeName"
	podKind       = "k8s.io/api/core/v1.Pod"
	NamespaceKind = "k8s.io/api/core/v1.Namespace"
	SecretKind    = "k8s.io/api/core/v1.Secret" //nolint:gosec // A type's name.
	RequeueAfter  = "RequeueAfter"
	Requeue       = "Requeue"
)

// symbols lists, for each package, the space-separated names that have each meaning.
type symbols map[Meaning]string

var (
	sliceSymbols = symbols{
		Contains: "Contains", ContainsFunc: "ContainsFunc", Index: "Index", IndexFunc: "IndexFunc",
		DeleteFunc: "DeleteFunc", DeleteAt: "Delete", Same: "Clone Clip", Equal: "Equal",
	}
	conditionSymbols = symbols{
		ConditionHolds: "IsTrue IsReady Get Has",
		ConditionFails: "IsFalse IsUnknown",
	}
	patchHelperSymbols = symbols{
		NewPatchHelper: "NewHelper NewSerialPatcher",
		HelperPatch:    "Helper.Patch SerialPatcher.Patch",
	}
	crossplaneSymbols = symbols{
		SavedAdd:    "APIFinalizer.AddFinalizer Finalizer.AddFinalizer",
		SavedRemove: "APIFinalizer.RemoveFinalizer Finalizer.RemoveFinalizer",
	}
	crossplaneMetaSymbols = symbols{
		AddFinalizer: "AddFinalizer", RemoveFinalizer: "RemoveFinalizer", ContainsFinalizer: "FinalizerExists",
		IsDeleting: "WasDeleted",
	}
	jsonSymbols      = symbols{Marshal: "Marshal MarshalIndent"}
	jsonPatchSymbols = symbols{MergeDiff: "CreateMergePatch"}
	fatalSymbols     = symbols{NoReturn: "Fatal Fatalf Fatalln Exit Exitf Panic Panicf Panicln"}
	wrapSymbols      = symbols{
		Wrap: "Wrap Wrapf WithStack WithMessage WithMessagef", Same: "Cause",
		NewError: "New", Errorf: "Errorf", ErrorIs: "Is",
	}
	stringSliceSymbols = symbols{Contains: "ContainsString", Without: "RemoveString"}
)

var packages = map[string]symbols{
	"errors":  {NewError: "New", Join: "Join", ErrorIs: "Is"},
	"fmt":     {Errorf: "Errorf", Sprintf: "Sprintf", Appendf: "Appendf", Log: "Print Printf Println Fprint Fprintf Fprintln"},
	"os":      {NoReturn: "Exit", Setting: "Getenv LookupEnv Hostname ReadFile"},
	"reflect": {Equal: "DeepEqual"},
	"slices":  sliceSymbols,
	"time":    {IsZero: "Time.IsZero", Elapsed: "Since Until Time.After Time.Before"},
	"log":     fatalSymbols,

	"encoding/json":                                         jsonSymbols,
	"golang.org/x/exp/slices":                               sliceSymbols,
	"github.com/evanphx/json-patch":                         jsonPatchSymbols,
	"github.com/evanphx/json-patch/v5":                      jsonPatchSymbols,
	"gopkg.in/evanphx/json-patch.v4":                        jsonPatchSymbols,
	"github.com/pkg/errors":                                 wrapSymbols,
	"emperror.dev/errors":                                   wrapSymbols,
	"github.com/sirupsen/logrus":                            fatalSymbols,
	"github.com/google/go-cmp/cmp":                          {Equal: "Equal"},
	"go.uber.org/multierr":                                  {Join: "Append Combine"},
	"k8s.io/klog":                                           fatalSymbols,
	"k8s.io/klog/v2":                                        fatalSymbols,
	"k8s.io/utils/strings/slices":                           sliceSymbols,
	"k8s.io/kubernetes/pkg/util/slice":                      stringSliceSymbols,
	"k8s.io/kubectl/pkg/util/slice":                         stringSliceSymbols,
	"k8s.io/client-go/util/retry":                           {Retry: "RetryOnConflict OnError"},
	"k8s.io/client-go/tools/cache":                          {Pure: "SplitMetaNamespaceKey MetaNamespaceKeyFunc MetaObjectToName"},
	machineryPath + "/util/json":                            jsonSymbols,
	machineryPath + "/util/errors":                          {Aggregate: "NewAggregate"},
	machineryPath + "/util/strategicpatch":                  {MergeDiff: "CreateTwoWayMergePatch"},
	machineryPath + "/conversion":                           {Equal: "Equalities.DeepEqual"},
	machineryPath + "/runtime/schema":                       {Second: "GroupVersion.WithKind GroupVersion.WithResource"},
	"k8s.io/client-go/dynamic":                              {Second: "Interface.Resource DynamicClient.Resource"},
	"k8s.io/utils/ptr":                                      {Same: "Deref"},
	"net/http":                                              {Remote: "Get Head Client.Get Client.Head Client.Do"},
	metaPath + "/unstructured":                              {SetNested: "SetNestedField SetNestedStringSlice SetNestedSlice", RemoveNested: "RemoveNestedField"},
	metaPath:                                                {IsZero: "Time.IsZero", OwnerOf: "GetControllerOf GetControllerOfNoCopy", Pure: "IsControlledBy HasAnnotation HasLabel NewControllerRef"},
	"k8s.io/apimachinery/third_party/forked/golang/reflect": {Equal: "Equalities.DeepEqual"},

	"github.com/samber/lo": {
		Contains: "Contains", ContainsFunc: "ContainsBy", Index: "IndexOf", Without: "Without",
		DeleteFunc: "Reject", KeepFunc: "Filter",
	},
	machineryPath + "/api/meta": {
		Same:           "Accessor",
		ConditionHolds: "IsStatusConditionTrue FindStatusCondition",
		ConditionFails: "IsStatusConditionFalse",
		IsOtherReason:  "IsNoMatchError",
	},
	machineryPath + "/api/errors": {
		IsNotFound: "IsNotFound", NewNotFound: "NewNotFound",
		IsOtherReason: "IsConflict IsAlreadyExists IsInvalid IsForbidden IsUnauthorized IsTimeout IsServerTimeout " +
			"IsTooManyRequests IsServiceUnavailable IsInternalError IsBadRequest IsGone IsMethodNotSupported",
	},

	RuntimePath: {NewBuilder: "NewControllerManagedBy", CreateOrUpdate: "CreateOrUpdate"},
	ClientPath: {
		MergeFrom: "MergeFrom " + MergeWithOptionsName, StrategicMergeFrom: "StrategicMergeFrom",
		RawPatch: "RawPatch", PatchData: "Patch.Data", PatchType: "Patch.Type",
		IgnoreNotFound: IgnoreNotFoundName, IgnoreOtherReason: "IgnoreAlreadyExists", ObjectKey: "ObjectKeyFromObject",
	},
	ControllerutilPath: {
		AddFinalizer: "AddFinalizer", RemoveFinalizer: RemoveFinalizerName, ContainsFinalizer: "ContainsFinalizer",
		CreateOrUpdate: "CreateOrUpdate", CreateOrPatch: "CreateOrPatch",
	},
	reconcilePath: {Terminal: "TerminalError", AsReconciler: "AsReconciler", IsZero: "Result.IsZero"},
	builderPath: {
		NewBuilder: "ControllerManagedBy TypedControllerManagedBy", AllPredicates: "WithPredicates",
		For: "Builder.For", Watches: "Builder.Owns Builder.Watches Builder.WatchesMetadata",
		WatchesRaw: "Builder.WatchesRawSource", EventFilter: "Builder.WithEventFilter",
		Same: "Builder.Named Builder.WithOptions Builder.WithLogConstructor", Complete: "Builder.Complete Builder.Build",
	},
	predicatePath:                   {AllPredicates: "And", AnyPredicate: "Or"},
	RuntimePath + "/pkg/finalizer":  {RunFinalizers: "Finalizer.Finalize Finalizers.Finalize"},
	RuntimePath + "/pkg/controller": {HandWiring: "New NewUnmanaged NewTyped NewTypedUnmanaged Controller.Watch"},

	capiUtilPath: {
		GetOwner:   "GetOwnerCluster GetOwnerMachine GetOwnerMachinePool",
		GetRelated: "GetClusterFromMetadata GetMachineByName", GetParent: "GetClusterByName",
		ObjectKey: "ObjectKey",
	},
	capiUtilPath + "/patch":                         patchHelperSymbols,
	capiUtilPath + "/deprecated/v1beta1/patch":      patchHelperSymbols,
	capiUtilPath + "/conditions":                    conditionSymbols,
	capiUtilPath + "/conditions/deprecated/v1beta1": conditionSymbols,
	capiUtilPath + "/deprecated/v1beta1/conditions": conditionSymbols,
	capiUtilPath + "/finalizers":                    {EnsureFinalizer: "EnsureFinalizer"},
	capiUtilPath + "/annotations":                   {Paused: "IsPaused HasPaused IsExternallyManaged"},
	capiUtilPath + "/paused":                        {Paused: "EnsurePausedCondition"},
	capiUtilPath + "/deprecated/v1beta1/paused":     {Paused: "EnsurePausedCondition"},

	fluxPath + "/patch":      patchHelperSymbols,
	fluxPath + "/conditions": conditionSymbols,

	"github.com/crossplane/crossplane-runtime/pkg/resource":    crossplaneSymbols,
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource": crossplaneSymbols,
	"github.com/crossplane/crossplane-runtime/pkg/meta":        crossplaneMetaSymbols,
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta":     crossplaneMetaSymbols,
	"github.com/crossplane/crossplane-runtime/pkg/errors":      wrapSymbols,
	"github.com/crossplane/crossplane-runtime/v2/pkg/errors":   wrapSymbols,
}

// wholePackages gives the meaning of every symbol that packages does not list.
var wholePackages = map[string]Meaning{
	"fmt": Pure, "strings": Pure, "strconv": Pure, "time": Pure, "context": Pure, "reflect": Pure,
	"log": Log, "log/slog": Log, "k8s.io/klog": Log, "k8s.io/klog/v2": Log,
	"github.com/go-logr/logr": Log, "go.uber.org/zap": Log, "github.com/sirupsen/logrus": Log,
	"k8s.io/client-go/tools/record": Log, "k8s.io/client-go/tools/events": Log, RuntimePath + "/pkg/log": Log,
}

type symbol struct{ pkg, name string }

var table = func() map[symbol]Meaning {
	flat := map[symbol]Meaning{}
	for pkg, meanings := range packages {
		for meaning, names := range meanings {
			for name := range strings.FieldsSeq(names) {
				flat[symbol{pkg, name}] = meaning
			}
		}
	}
	return flat
}()

// testImports are prefixes of the import paths that mark a file as test support.
var testImports = []string{
	"testing", "github.com/onsi/ginkgo", "github.com/onsi/gomega", RuntimePath + "/pkg/envtest", ClientPath + "/fake",
	"github.com/golang/mock", "go.uber.org/mock", "github.com/stretchr/testify", "sigs.k8s.io/e2e-framework",
}

// IsTestImport reports whether importing path marks a file as test support.
func IsTestImport(path string) bool {
	for _, prefix := range testImports {
		if rest, ok := strings.CutPrefix(path, prefix); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

// DropsQuietUpdates reports whether the predicate type drops an update that
// changes only the status or the finalizers.
func DropsQuietUpdates(named string) bool {
	name, ok := strings.CutPrefix(named, predicatePath+".")
	name = strings.TrimPrefix(name, "Typed")
	return ok && (name == "GenerationChangedPredicate" || name == "LabelChangedPredicate" || name == "AnnotationChangedPredicate")
}

// IsPredicateFuncs reports whether the type is the predicate made of one function per event.
func IsPredicateFuncs(named string) bool {
	return named == predicatePath+".Funcs" || named == predicatePath+".TypedFuncs"
}

// IsBuiltInKind reports whether the API server itself implements the kind.
func IsBuiltInKind(kind string) bool {
	return strings.HasPrefix(kind, "k8s.io/api/") ||
		strings.HasPrefix(kind, "k8s.io/apiextensions-apiserver/") || strings.HasPrefix(kind, "k8s.io/kube-aggregator/")
}

// KindName is the kind without its package: "Node".
func KindName(kind string) string { return kind[strings.LastIndexByte(kind, '.')+1:] }

// Reflects reports whether objects of the watched kind change when those of the awaited kind do.
func Reflects(watched, awaited string) bool {
	const apps = "k8s.io/api/apps/v1."
	workload := strings.HasPrefix(watched, apps) || watched == "k8s.io/api/batch/v1.Job"
	return watched == awaited || workload && (awaited == podKind || awaited == apps+"ReplicaSet")
}

// GoesAtOnce reports whether a deleted object of the kind is known to last only while it has finalizers.
func GoesAtOnce(kind string) bool { return kind != "" && kind != podKind && kind != NamespaceKind }
