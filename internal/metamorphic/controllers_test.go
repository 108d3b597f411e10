package metamorphic_test

// This file has the controllers: a correct skeleton, and the slots that each rule's twins set differently.

// slots maps a slot's name to its code.
type slots map[string]string

const (
	reconcileTemplate = `func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	$body
}`
	wiringTemplate = `return ctrl.NewControllerManagedBy(mgr).For(&$Kind{})$watches.Complete($registered)`
)

// The slots that rewrites treat alike.
var (
	// blocks are statements that always return a Result and an error.
	blocks = []string{"body", "rest", "finalize", "live"}
	// objectBlocks are the blocks that start with the object already fetched.
	objectBlocks = []string{"rest", "finalize", "live"}
	// stages are statements that either leave by $return or go on to the next stage.
	stages = []string{"above", "cleanup", "release", "hold", "work", "build"}
	// failingStages are the stages that leave only with an error and an empty Result.
	failingStages = []string{"cleanup", "release", "hold"}
	// requests are calls of the client: expressions whose value is an error.
	requests = []string{"getObject", "getNode", "getClaim", "saveAdd", "patchAdd", "saveRemoval", "deleteChild", "createChild"}
)

// skeleton is a correct controller that keeps a ConfigMap for each object, and deletes it under a finalizer.
var skeleton = slots{
	"body": "$fetch\n$rest",
	"fetch": `$define(&$Kind{})
	if err := $getObject; err != nil {
		return ctrl.Result{}, $fetchFailure(err)
	}`,
	"rest": "$extra\n$above\n$branch",
	"branch": `if $mustFinalize {
		$finalize
	}
	$live`,
	"finalize": `if $lacks($releasedName) {
		return ctrl.Result{}, nil
	}
	$cleanup
	$release
	return ctrl.Result{}, nil`,
	"live": `$hold
	$work
	$build
	return ctrl.Result{}, nil`,

	"above": "",
	"cleanup": `child := $child
	if err := $deleteChild; $cleanupFailed(err) {
		$return(ctrl.Result{}, err)
	}`,
	"release": `$remove($releasedName)
	$extra
	$check($saveRemoval)`,
	"hold": `if $lacks(finalizer) {
		$add(finalizer)
		$extra
		$check($saveAdd)
	}`,
	"work": "",
	"build": `child := $child
	if err := $createChild; $both(err != nil, !apierrors.IsAlreadyExists(err)) {
		$buildFailure
	}`,

	"getObject":   `$client.Get(ctx, req.NamespacedName, $obj)`,
	"getNode":     `$client.Get(ctx, client.ObjectKey{Name: $nodeName}, node)`,
	"getClaim":    `$client.Get(ctx, client.ObjectKey{Namespace: $obj.Namespace, Name: $obj.Name + "-data"}, claim)`,
	"saveAdd":     `$client.Update(ctx, $obj)`,
	"patchAdd":    `$client.Patch(ctx, $obj, $patch)`,
	"saveRemoval": `$client.Update(ctx, $obj)`,
	"deleteChild": `$client.Delete(ctx, child)`,
	"createChild": `$client.Create(ctx, child)`,

	// extra is for statements that have no bearing on any rule. It stands after the fetch, and between each edit and its write.
	"extra": "",
	"check": `if err := $1; err != nil {
		$return(ctrl.Result{}, err)
	}`,
	"buildFailure":  `$return(ctrl.Result{}, err)`,
	"fetchFailure":  `$unlessGone($1)`,
	"cleanupFailed": `$unlessGone($1) != nil`,
	"unlessGone":    `client.IgnoreNotFound($1)`,
	"gone":          `apierrors.IsNotFound($1)`,
	"both":          `($1 && $2)`,
	"mustFinalize":  `$deleting`,
	"deleting":      `!$obj.DeletionTimestamp.IsZero()`,
	"has":           `controllerutil.ContainsFinalizer($obj, $1)`,
	"lacks":         `!$has($1)`,
	"add":           `controllerutil.AddFinalizer($obj, $1)`,
	"remove":        `controllerutil.RemoveFinalizer($obj, $1)`,
	"releasedName":  `finalizer`,
	"patch":         `client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{})`,
	"child":         `&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: $obj.Namespace, Name: $obj.Name + "-settings"}}`,
	"Kind":          `api.Widget`,
	"paused":        `$obj.Spec.Paused`,
	"nodeName":      `$obj.Spec.Node`,
	"client":        `r`,
	"watches":       "",
	"registered":    `r`,
}

// variables are what a slot's code needs besides r.
type variables struct{ params, args string }

func variablesOf(slot string) variables {
	const params, args = "ctx context.Context, req ctrl.Request", "ctx, req"
	with := func(name, typeName string) variables {
		return variables{params + ", obj *$Kind, " + name + " " + typeName, args + ", $obj, " + name}
	}
	switch slot {
	case "body":
		return variables{params, args}
	case "getNode":
		return with("node", "*corev1.Node")
	case "getClaim":
		return with("claim", "*corev1.PersistentVolumeClaim")
	case "patchAdd":
		return with("base", "*$Kind")
	case "deleteChild", "createChild":
		return with("child", "*corev1.ConfigMap")
	default:
		return variables{params + ", obj *$Kind", args + ", $obj"}
	}
}

// A controller is a rule's two twins. The faulty one has exactly one bug, of that rule, and the correct one has none.
type controller struct {
	rule                  string
	both, faulty, correct slots
}

const (
	stopIfPaused = `if $paused {
		$return(ctrl.Result{}, nil)
	}`
	holdByPatch = `if $lacks(finalizer) {
		base := $obj.DeepCopy()
		$add(finalizer)
		$extra
		$check($patchAdd)
	}`
)

var controllers = []controller{
	{
		rule: "cachededit",
		both: slots{"work": `pod, err := corelisters.NewPodLister(nil).Pods($obj.Namespace).Get($obj.Name + "-agent")
		if err != nil {
			$return(ctrl.Result{}, err)
		}
		if pod = $own(pod); pod.DeletionTimestamp == nil && controllerutil.AddFinalizer(pod, finalizer) {
			$check($client.Update(ctx, pod))
		}`, "own": `$1`},
		correct: slots{"own": `$1.DeepCopy()`},
	},
	{
		rule:    "deletionfiltered",
		faulty:  slots{"watches": `.WithEventFilter(predicate.LabelChangedPredicate{})`},
		correct: slots{"watches": `.WithEventFilter(predicate.GenerationChangedPredicate{})`},
	},
	{
		rule:    "cleanupnotfound",
		faulty:  slots{"cleanupFailed": `$1 != nil`},
		correct: slots{"cleanupFailed": `$both($1 != nil, !$gone($1))`},
	},
	{
		rule: "deletionfallthrough",
		both: slots{"mustFinalize": `$both($deleting, $has(finalizer))`},
		correct: slots{"above": `if $both($deleting, $lacks(finalizer)) {
			$return(ctrl.Result{}, nil)
		}`},
	},
	{
		rule:    "exitbeforedeletion",
		faulty:  slots{"above": stopIfPaused},
		correct: slots{"work": stopIfPaused},
	},
	{
		rule: "finalizerguard",
		faulty: slots{"hold": `if len($obj.Finalizers) == 0 {
			$add(finalizer)
			$extra
			$check($saveAdd)
		}`},
		correct: slots{"hold": `if len($obj.Finalizers) == 0 || $lacks(finalizer) {
			$add(finalizer)
			$extra
			$check($saveAdd)
		}`},
	},
	{
		rule:    "finalizermismatch",
		faulty:  slots{"releasedName": `"example.com/clean-up"`},
		correct: slots{"releasedName": `"example.com/cleanup"`},
	},
	{
		rule: "finalizerwipe",
		faulty: slots{"release": `$obj.SetFinalizers(nil)
		$extra
		$check($saveRemoval)`},
	},
	{
		rule: "gaterequeue",
		both: slots{"work": `claim := &corev1.PersistentVolumeClaim{}
		$check($getClaim)
		if claim.Status.Phase != corev1.ClaimBound {
			$return(ctrl.Result{}, nil)
		}`},
		correct: slots{"watches": `.Owns(&corev1.PersistentVolumeClaim{})`},
	},
	{
		rule:   "lostrequeue",
		faulty: slots{"buildFailure": `$return(ctrl.Result{RequeueAfter: time.Minute}, fmt.Errorf("over quota: %w", err))`},
		correct: slots{"buildFailure": `ctrl.Log.Error(err, "over quota")
		$return(ctrl.Result{RequeueAfter: time.Minute}, nil)`},
	},
	{
		rule: "nodenotfound",
		faulty: slots{"work": `node := &corev1.Node{}
		$check($getNode)
		ctrl.Log.Info("placed", "provider", node.Spec.ProviderID)`},
		correct: slots{"work": `node := &corev1.Node{}
		if err := $getNode; $gone(err) {
			ctrl.Log.Info("the node has gone")
		} else if err != nil {
			$return(ctrl.Result{}, err)
		}
		ctrl.Log.Info("placed", "provider", node.Spec.ProviderID)`},
	},
	{
		rule:   "requestnotfound",
		faulty: slots{"fetchFailure": `$1`},
	},
	{
		rule: "unconditionalwrite",
		faulty: slots{"hold": `$add(finalizer)
		$extra
		$check($saveAdd)`},
	},
	{
		rule:   "unlockedpatch",
		both:   slots{"hold": holdByPatch},
		faulty: slots{"patch": `client.MergeFrom(base)`},
	},
	{
		rule: "unsavedfinalizer",
		faulty: slots{"hold": `if $lacks(finalizer) {
			$add(finalizer)
			base := $obj.DeepCopy()
			$extra
			$check($patchAdd)
		}`},
		correct: slots{"hold": holdByPatch},
	},
}
