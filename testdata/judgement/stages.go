package judgement

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
	"example.com/operator/nodenotfound/toolbox"
)

// twoStep cleans up in one reconcile, and lets go in the next.
type twoStep struct{ client.Client }

func (r *twoStep) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if w.Status.Phase == "Emptied" {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	if err := r.Delete(ctx, &corev1.Pod{ObjectMeta: ctrl.ObjectMeta{Name: w.Name}}); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if err := r.Delete(ctx, &corev1.Service{ObjectMeta: ctrl.ObjectMeta{Name: w.Name}}); err != nil { // want "cleanupnotfound: if the Service"
		return ctrl.Result{}, err
	}
	w.Status.Phase = "Emptied"
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// patient keeps its finalizer while a claim is busy. Its step gives nil both when it waits and when it is done.
type patient struct{ client.Client }

func (r *patient) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		if err := r.finish(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

func (r *patient) finish(ctx context.Context, w *api.Widget) error {
	if r.isBusy(ctx, w) {
		return nil // want "gaterequeue: finish waits for the status of the PersistentVolumeClaim .* stays terminating"
	}
	return kit.Release(ctx, r, w)
}

func (r *patient) isBusy(ctx context.Context, w *api.Widget) bool {
	var claim corev1.PersistentVolumeClaim
	return r.Get(ctx, client.ObjectKeyFromObject(w), &claim) == nil && claim.Status.Phase == corev1.ClaimPending
}

// doubly has two defects in one exit, as dealing with deletion first would not end the wait.
type doubly struct{ client.Client }

func (r *doubly) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Class}, &corev1.ConfigMap{}); err != nil { // want "cleanupnotfound"
		return ctrl.Result{}, client.IgnoreNotFound(err) // want "gaterequeue: Reconcile stops without a requeue when the ConfigMap is missing"
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// polling comes back after a delay when all is well. That is no retry with backoff.
type polling struct{ client.Client }

func (r *polling) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if _, err := toolbox.IsDrained(ctx, r, w.Spec.Node); err != nil { // want "nodenotfound: Reconcile fails when the Node has gone"
		return ctrl.Result{}, err
	}
	return ctrl.Result{Requeue: true, RequeueAfter: time.Minute}, nil
}

func setUpStages(mgr ctrl.Manager) error {
	c := mgr.GetClient()
	return errors.Join(
		ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(c, &twoStep{c})),
		ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(c, &patient{c})),
		ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(reconcile.AsReconciler(c, &doubly{c})),
	)
}

// renameAll runs at start-up, and meets the terminating objects too.
func renameAll(ctx context.Context, c client.Client) error {
	var all api.WidgetList
	if err := c.List(ctx, &all); err != nil {
		return err
	}
	for i := range all.Items {
		if w := &all.Items[i]; controllerutil.RemoveFinalizer(w, api.Legacy) {
			controllerutil.AddFinalizer(w, api.Finalizer) // want "deletionfallthrough: renameAll can add a finalizer while the Widget is being deleted"
			if err := c.Update(ctx, w); err != nil {
				return err
			}
		}
	}
	return nil
}

// One change in the helper mends both calls, so they are one finding.
func holdByHelper(ctx context.Context, c client.Client, w *api.Widget) error {
	return kit.Edit(ctx, c, w, controllerutil.AddFinalizer) // want "unconditionalwrite"
}

func freeByHelper(ctx context.Context, c client.Client, w *api.Widget) error {
	return kit.Edit(ctx, c, w, controllerutil.RemoveFinalizer)
}

type claimant struct {
	client.Client
	own, other string
}

// claim decides by the list for itself, so what its caller has made of another name does not matter.
func (c *claimant) claim(ctx context.Context, w *api.Widget) error {
	if controllerutil.ContainsFinalizer(w, c.own) {
		return nil
	}
	return c.Patch(ctx, w, client.RawPatch(types.JSONPatchType, []byte(`[{"op":"add","path":"/metadata/finalizers","value":["`+c.own+`"]}]`))) // want "finalizerwipe"
}

func (c *claimant) claimUnlessTaken(ctx context.Context, w *api.Widget) error {
	if controllerutil.ContainsFinalizer(w, c.other) {
		return nil
	}
	return c.claim(ctx, w)
}
