package unsavedfinalizer

import (
	"context"
	"errors"

	"github.com/fluxcd/pkg/runtime/patch"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type deferredHelper struct{ client.Client }

func (r *deferredHelper) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	saver := patch.NewSerialPatcher(w, r)
	defer func() { err = errors.Join(err, saver.Patch(ctx, w)) }()
	if !w.DeletionTimestamp.IsZero() {
		letGo(w)
		return ctrl.Result{}, nil
	}
	controllerutil.AddFinalizer(w, api.Finalizer)
	return ctrl.Result{}, kit.Work(ctx, r)
}

func letGo(w *api.Widget) { controllerutil.RemoveFinalizer(w, api.Finalizer) }

func beforeCreate(ctx context.Context, c client.Client) error {
	child := &api.Widget{}
	controllerutil.AddFinalizer(child, api.Finalizer)
	return c.Create(ctx, child)
}

func statusOfBuiltIn(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	if controllerutil.RemoveFinalizer(pod, api.Finalizer) {
		return c.Status().Update(ctx, pod)
	}
	return nil
}

func restoredAfterStatus(ctx context.Context, c client.Client, w *api.Widget) error {
	changed := controllerutil.AddFinalizer(w, api.Finalizer)
	wanted := w.Finalizers
	if err := c.Status().Update(ctx, w); err != nil || !changed {
		return err
	}
	w.Finalizers = wanted
	return c.Update(ctx, w)
}

type handedOver struct {
	client.Client
	save func(context.Context, client.Object) error
}

func (r *handedOver) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	controllerutil.AddFinalizer(w, api.Finalizer) // want `incomplete: .*unlockedpatch.*it is handed to save, which is not followed`
	return ctrl.Result{}, r.save(ctx, w)
}

func (r *handedOver) Default(_ context.Context, w *api.Widget) error {
	controllerutil.AddFinalizer(w, api.Finalizer)
	return nil
}

func baseEditedBack(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.AddFinalizer(w, api.Finalizer) { // want `incomplete: .*unlockedpatch.*the patch that is sent cannot be read`
		return nil
	}
	base := w.DeepCopy()
	controllerutil.RemoveFinalizer(base, api.Finalizer) // want `incomplete: .*unlockedpatch.*the patch that is sent cannot be read`
	return c.Patch(ctx, w, client.MergeFromWithOptions(base, client.MergeFromWithOptimisticLock{}))
}
