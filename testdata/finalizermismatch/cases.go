package finalizermismatch

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

const other = "example.com/other"

type removesAnother struct{ client.Client }

func (r *removesAnother) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		if controllerutil.RemoveFinalizer(w, other) { // want `finalizermismatch: Reconcile removes finalizer "example.com/other" from w, but the reconciler adds "example.com/cleanup"`
			return ctrl.Result{}, r.Update(ctx, w)
		}
		return ctrl.Result{}, nil
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, nil
}

func testsAnother(ctx context.Context, c client.Client, w *api.Widget) error {
	if kit.Held(w, other) {
		return nil
	}
	w.Finalizers = append(w.Finalizers, api.Finalizer) // want `finalizermismatch: testsAnother tests w for finalizer "example.com/other" but adds`
	return c.Update(ctx, w)
}

type forgets struct{ client.Client }

func (r *forgets) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, client.IgnoreNotFound(r.Delete(ctx, &corev1.ConfigMap{}))
	}
	if controllerutil.AddFinalizer(w, "example.com/forgotten") { // want "finalizermismatch: .* the cleanup never removes it"
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, nil
}

type legacyBeside struct{ client.Client }

func (r *legacyBeside) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		if old := controllerutil.RemoveFinalizer(w, api.Legacy); controllerutil.RemoveFinalizer(w, api.Finalizer) || old {
			return ctrl.Result{}, r.Update(ctx, w)
		}
		return ctrl.Result{}, nil
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, nil
}

type onlyAdds struct{ client.Client }

func (r *onlyAdds) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.DeletionTimestamp.IsZero() && controllerutil.AddFinalizer(w, "example.com/removed-elsewhere") {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, nil
}

func migratesInTwoWrites(ctx context.Context, c client.Client, w *api.Widget) error {
	if controllerutil.RemoveFinalizer(w, api.Legacy) {
		return c.Update(ctx, w)
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Update(ctx, w)
	}
	return nil
}
