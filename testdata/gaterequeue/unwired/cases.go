package unwired

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type reconciler struct{ client.Client }

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Spec.Paused || w.Status.Phase == "Done" {
		return ctrl.Result{}, nil
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	if !w.Status.Ready {
		return ctrl.Result{}, nil // want "gaterequeue: Reconcile waits for the status of the Widget without a requeue, and this package sets up no watch"
	}
	empty := ctrl.Result{}
	if !meta.IsStatusConditionTrue(w.Status.Conditions, "Placed") || w.Status.Size != w.Spec.Size {
		w.Status.Phase = "Waiting"
		if err := r.Status().Update(ctx, w); apierrors.IsConflict(err) {
			return ctrl.Result{RequeueAfter: time.Second}, nil
		} else if err != nil {
			return empty, err
		}
		return empty, nil // want "gaterequeue"
	}
	if time.Since(w.Status.Since.Time) < time.Minute {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type minimal struct{ client.Client }

func (r *minimal) Reconcile(_ context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.Status.Phase != "Ready" {
		return ctrl.Result{}, nil // want "gaterequeue"
	}
	return ctrl.Result{}, nil
}

type handedAway struct{ client.Client }

func (r *handedAway) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) { // want `incomplete: .*gaterequeue.*the reconciler is wired out of view`
	if !w.Status.Ready {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func register(with func(reconcile.ObjectReconciler[*api.Widget])) { with(&handedAway{}) }
