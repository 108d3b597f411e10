package deletionfallthrough

import (
	"context"
	"strings"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

// scaffolded is the pattern that kubebuilder's book teaches.
type scaffolded struct {
	client.Client
	cloud kit.Cloud
}

func (r *scaffolded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.ObjectMeta.DeletionTimestamp.IsZero() {
		if !controllerutil.ContainsFinalizer(w, api.Finalizer) {
			controllerutil.AddFinalizer(w, api.Finalizer)
			if err := r.Update(ctx, w); err != nil {
				return ctrl.Result{}, err
			}
		}
	} else {
		if controllerutil.ContainsFinalizer(w, api.Finalizer) {
			if err := r.cloud.Destroy(ctx, w.Name); err != nil {
				return ctrl.Result{}, err
			}
			controllerutil.RemoveFinalizer(w, api.Finalizer)
			if err := r.Update(ctx, w); err != nil {
				return ctrl.Result{}, err
			}
		}
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type statusOnly struct{ client.Client }

func (r *statusOnly) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := finalize(ctx, r, w); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func settled(ctx context.Context, c client.Client, w *api.Widget) (bool, error) {
	if !w.DeletionTimestamp.IsZero() {
		return true, kit.Release(ctx, c, w)
	}
	return false, nil
}

type helperStopsCaller struct{ client.Client }

func (r *helperStopsCaller) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if done, err := settled(ctx, r, w); done || err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// drains works on, on purpose, until it can let go.
type drains struct{ client.Client }

func (r *drains) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() && w.Spec.Size == 0 {
		if err := kit.Release(ctx, r, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type logsEarly struct{ client.Client }

func (r *logsEarly) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		ctrl.Log.Info("going")
	}
	if err := kit.Work(ctx, r); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, finalize(ctx, r, w)
}

type outcome struct {
	stop bool
	err  error
}

func finish(ctx context.Context, c client.Client, w *api.Widget) outcome {
	if w.DeletionTimestamp.IsZero() {
		return outcome{}
	}
	if controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return outcome{stop: true, err: c.Update(ctx, w)}
	}
	return outcome{stop: true}
}

type stopsByStruct struct{ client.Client }

func (r *stopsByStruct) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if o := finish(ctx, r, w); o.stop {
		return ctrl.Result{}, o.err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// With no finalizer left, a deleted Widget has gone.
type anyFinalizer struct{ client.Client }

func (r *anyFinalizer) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() && len(w.Finalizers) > 0 {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// catchingUp runs its normal work from the deletion branch on purpose, and then lets go.
type catchingUp struct{ client.Client }

func (r *catchingUp) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !w.DeletionTimestamp.IsZero() {
		if !w.Status.Ready {
			if err := r.provide(ctx, w); err != nil {
				return ctrl.Result{}, err
			}
		}
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, r.provide(ctx, w)
}

func (r *catchingUp) provide(ctx context.Context, w *api.Widget) error {
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return r.Update(ctx, w)
	}
	return kit.Work(ctx, r)
}

type plan struct{ parts []string }

func planFor(w *api.Widget) *plan {
	if !w.DeletionTimestamp.IsZero() {
		return &plan{parts: strings.Fields("")}
	}
	return &plan{parts: strings.Fields(w.Spec.Store)}
}

// planning learns of the deletion from an empty plan.
type planning struct{ client.Client }

func (r *planning) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // want `incomplete: .*deletionfallthrough.*a test depends on code that is not followed`
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if len(planFor(w).parts) == 0 {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		if err := r.Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

// releasing lets go as it plans, and an empty plan then ends the reconcile.
type releasing struct{ client.Client }

func (r *releasing) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // want `incomplete: .*deletionfallthrough.*a test depends on code that is not followed`
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	next, err := r.plan(ctx, w)
	if err != nil || len(next.parts) == 0 {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func (r *releasing) plan(ctx context.Context, w *api.Widget) (*plan, error) {
	if !w.DeletionTimestamp.IsZero() {
		return &plan{parts: strings.Fields("")}, kit.Release(ctx, r, w)
	}
	return &plan{parts: strings.Fields(w.Spec.Store)}, nil
}
