// Package reads has objects that are read more than once, or by more than one controller.
package reads

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

// The Store has the Node's name, so the second read is of the Node that was just found.
func namesakes(ctx context.Context, c client.Client, name string) error {
	if _, err := kit.Node(ctx, c, name); err != nil {
		return client.IgnoreNotFound(err)
	}
	store := &api.Store{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, store); err != nil {
		return err
	}
	_, err := kit.Node(ctx, c, store.Name)
	return err
}

type toleratedOnce struct{ client.Client }

func (r *toleratedOnce) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	key := client.ObjectKey{Name: w.Spec.Class}
	if err := r.Get(ctx, key, &corev1.Service{}); client.IgnoreNotFound(err) != nil { // want "cleanupnotfound"
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, key, &corev1.Service{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, kit.Release(ctx, r, w)
}

type stores struct{ client.Client }

func (r *stores) Reconcile(ctx context.Context, store *api.Store) (ctrl.Result, error) {
	var users corev1.PodList
	if store.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	if err := r.List(ctx, &users); err != nil || len(users.Items) > 0 {
		return ctrl.Result{Requeue: err == nil}, err
	}
	if controllerutil.RemoveFinalizer(store, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, store)
	}
	return ctrl.Result{}, nil
}

// tenants forgives a missing Store, and so expects one to go first.
type tenants struct{ client.Client }

func (r *tenants) Reconcile(ctx context.Context, pod *corev1.Pod) (ctrl.Result, error) {
	if err := r.Get(ctx, client.ObjectKey{Name: pod.Spec.Subdomain}, &api.Store{}); err != nil { // want "cleanupnotfound"
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !pod.DeletionTimestamp.IsZero() && controllerutil.RemoveFinalizer(pod, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, pod)
	}
	return ctrl.Result{}, nil
}

// users can count on the Store, which waits for its Pods, and on the Node that it runs on.
type users struct {
	client.Client
	nodeName string
}

func (r *users) Reconcile(ctx context.Context, pod *corev1.Pod) (ctrl.Result, error) {
	if _, err := kit.Node(ctx, r, r.nodeName); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, client.ObjectKey{Name: pod.Spec.Subdomain}, &api.Store{}); err != nil {
		return ctrl.Result{}, err
	}
	if !pod.DeletionTimestamp.IsZero() && controllerutil.RemoveFinalizer(pod, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, pod)
	}
	return ctrl.Result{}, nil
}

// twice fails at the first read on every retry, so the second is no mere race.
type twice struct{ client.Client }

func (r *twice) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	first := &corev1.Node{}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Class}, first); err != nil { // want "nodenotfound"
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Get(ctx, client.ObjectKey{Name: first.Name}, &corev1.Node{}) // want "nodenotfound"
}
