package deletionfallthrough

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/finalizer"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type compound struct{ client.Client }

func (r *compound) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !w.DeletionTimestamp.IsZero() && controllerutil.ContainsFinalizer(w, api.Finalizer) { // want "deletionfallthrough: Reconcile can go on from this test to normal work while the Widget is being deleted"
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type addFirst struct{ client.Client }

func (r *addFirst) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if controllerutil.AddFinalizer(w, api.Finalizer) { // want "deletionfallthrough: Reconcile can add a finalizer while the Widget is being deleted"
		return ctrl.Result{}, r.Update(ctx, w)
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type noReturn struct{ client.Client }

func (r *noReturn) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.GetDeletionTimestamp() != nil { // want "deletionfallthrough"
		if err := kit.Release(ctx, r, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func finalize(ctx context.Context, c client.Client, w *api.Widget) error {
	if w.DeletionTimestamp == nil {
		return nil
	}
	return kit.Release(ctx, c, w)
}

type helperOwnsTest struct{ client.Client }

func (r *helperOwnsTest) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := finalize(ctx, r, w); err != nil { // want "deletionfallthrough"
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type registry struct {
	client.Client
	finalizers finalizer.Finalizers
}

func (r *registry) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	result, err := r.finalizers.Finalize(ctx, w) // want "deletionfallthrough"
	if err != nil {
		return ctrl.Result{}, err
	}
	if result.Updated {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type noFinalizer struct{ client.Client }

func (r *noFinalizer) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() { // want "deletionfallthrough"
		_ = r.Delete(ctx, &corev1.ConfigMap{})
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}
