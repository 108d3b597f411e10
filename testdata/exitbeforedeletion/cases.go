package exitbeforedeletion

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type paused struct{ client.Client }

func (r *paused) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Spec.Paused {
		return ctrl.Result{}, nil // want "exitbeforedeletion: Reconcile stops here with no retry when the Widget is marked to be skipped"
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func skipped(w *api.Widget) bool { return w.Annotations["example.com/skip"] == "true" }

func validate(w *api.Widget) error {
	if w.Spec.Size < 1 {
		return errors.New("too small")
	}
	return nil
}

type invalid struct{ client.Client }

func (r *invalid) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if skipped(w) {
		return ctrl.Result{}, nil // want "exitbeforedeletion"
	}
	if err := validate(w); err != nil {
		w.Status.Phase = "Invalid"
		return ctrl.Result{}, r.Status().Update(ctx, w) // want "exitbeforedeletion: .* fails validation"
	}
	if w.Spec.Store == "" {
		return ctrl.Result{}, reconcile.TerminalError(errors.New("no store")) // want "exitbeforedeletion: .* terminal error"
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type ownerless struct{ client.Client }

func (r *ownerless) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.DeletionTimestamp.IsZero() && controllerutil.AddFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	if metav1.GetControllerOf(w) == nil {
		return ctrl.Result{}, nil // want "exitbeforedeletion: .* has no owner"
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type notOurs struct {
	client.Client
	class string
}

func (r *notOurs) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.Spec.Class != r.class || w.Spec.Adopted || w.Labels["example.com/managed"] != "true" {
		return ctrl.Result{}, nil
	}
	if w.Spec.Paused && w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if _, handedOver := w.Annotations["example.com/handed-over"]; handedOver {
		if kit.Held(w, api.Finalizer) {
			ctrl.Log.Info("its new owner removes the finalizer")
		}
		return ctrl.Result{}, nil
	}
	if err := validate(w); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func faults(w *api.Widget) (errs []error) {
	if w.Spec.Node == "" {
		errs = append(errs, errors.New("no node"))
	}
	return errs
}

type checkedInPlace struct{ client.Client }

func (r *checkedInPlace) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if len(faults(w)) > 0 {
		return ctrl.Result{}, nil // want "exitbeforedeletion: .* fails validation"
	}
	if w.Spec.Store == "" {
		w.Status.Phase = "Invalid"
		return ctrl.Result{}, r.Status().Update(ctx, w) // want "exitbeforedeletion: .* fails validation"
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}
