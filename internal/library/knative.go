package library

import "go/types"

const (
	knativeController = "knative.dev/pkg/controller"
	knativeEvent      = "knative.dev/pkg/reconciler.Event"
	knativeRequeue    = "return controller.NewRequeueAfter"
)

// ReconcileMethods are the methods by which a value can be a reconciler.
var ReconcileMethods = []string{"Reconcile", "ReconcileKind", "FinalizeKind"}

// NormalEvent is the type of an event that reports no trouble.
const NormalEvent = "Normal"

// knative's generated reconcilers read the object, keep its finalizer, save its status and call the project's methods.
var knative = framework{
	packages: map[string]symbols{
		knativeController: {
			NewKeyController: "NewContext NewImpl NewImplFull NewImplWithStats", HandleAll: "HandleAll", Same: "PassNew EnsureTypeMeta",
			QueueAdd: "Impl.Enqueue Impl.EnqueueAfter Impl.EnqueueSlow Impl.EnqueueKey Impl.EnqueueKeyAfter Impl.EnqueueSlowKey " +
				"Impl.EnqueueControllerOf Impl.EnqueueNamespaceOf Impl.GlobalResync Impl.FilteredGlobalResync",
			Enqueuer: "Impl.EnqueueSentinel Impl.EnqueueLabelOfNamespaceScopedResource Impl.EnqueueLabelOfClusterScopedResource",
			Terminal: "NewPermanentError NewSkipKey", RequeueError: "NewRequeueAfter NewRequeueImmediately",
			IsOtherReason: "IsPermanentError IsSkipKey", Log: "GetEventRecorder WithEventRecorder",
		},
		"knative.dev/pkg/kmeta":      {Pure: "ChildName NewControllerRef"},
		"knative.dev/pkg/logging":    {Log: "*"},
		"knative.dev/pkg/reconciler": {NewEvent: "NewEvent", Retry: "RetryUpdateConflicts"},
	},
	classes: map[string]Class{knativeEvent: Error},
	function: func(c *Classifier, fn *types.Func) Call {
		sig := fn.Signature() // a generated NewImpl(ctx, reconciler, options...)
		if fn.Name() == "NewImpl" && sig.Results().Len() == 1 && isNamed(sig.Results().At(0).Type(), knativeController, "Impl") &&
			c.Of(param(sig, 1)).Class == Interface {
			return Call{Meaning: NewKindController}
		}
		return Call{}
	},
	entry: func(c *Classifier, name string, sig *types.Signature) *Contract {
		if sig.Recv() == nil || sig.Params().Len() != 2 || sig.Results().Len() != 1 ||
			nameOf(sig.Results().At(0).Type()) != knativeEvent || c.Of(param(sig, 1)).Class != Object {
			return nil
		}
		return kindMethods[name]
	},
	contracts: map[Meaning]*Contract{NewKeyController: {Framework: "knative", Requeue: knativeRequeue}},
}

var kindMethods = map[string]*Contract{
	"ReconcileKind": {Framework: "knative", Live: true, Requeue: knativeRequeue},
	"FinalizeKind":  {Framework: "knative", Finalizes: true, Requeue: knativeRequeue},
}
