package cleanupnotfound

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type aboveTheTest struct{ client.Client }

func (r *aboveTheTest) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{}); err != nil { // want "cleanupnotfound: if the Store that Reconcile reads here has gone, the finalizer of the Widget is never removed"
		return ctrl.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type deleteByName struct{ client.Client }

func (r *deleteByName) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		if err := r.Delete(ctx, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: w.Name}}); err != nil { // want "cleanupnotfound: if the Service that Reconcile deletes"
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func skipsTheRemoval(ctx context.Context, c client.Client, w *api.Widget) error {
	if err := c.Get(ctx, client.ObjectKey{Name: "settings"}, &corev1.ConfigMap{}); err != nil { // want "cleanupnotfound"
		return client.IgnoreNotFound(err)
	}
	return kit.Release(ctx, c, w)
}

func readsTwice(ctx context.Context, c client.Client, w *api.Widget) error {
	key := client.ObjectKey{Name: w.Spec.Store}
	if err := c.Get(ctx, key, &api.Store{}); err != nil { // want "cleanupnotfound"
		return err
	}
	if err := c.Get(ctx, key, &api.Store{}); err != nil {
		return err
	}
	return kit.Release(ctx, c, w)
}

type keepsASecret struct{ client.Client }

func (r *keepsASecret) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{}); err != nil { // want "cleanupnotfound"
		return ctrl.Result{}, err
	}
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, kit.Release(ctx, r, w)
	}
	_, err := controllerutil.CreateOrUpdate(ctx, r, &corev1.Secret{}, func() error { return nil })
	return ctrl.Result{}, err
}
