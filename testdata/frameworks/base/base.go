// Package base has a generic reconciler that other packages fill in.
package base

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type Steps[T client.Object] interface {
	New() T
	Apply(context.Context, T) (ctrl.Result, error)
	Clean(context.Context, T) error
}

type Reconciler[T client.Object] struct {
	Client client.Client
	Steps  Steps[T]
}

func New[T client.Object](c client.Client, steps Steps[T]) *Reconciler[T] {
	return &Reconciler[T]{Client: c, Steps: steps}
}

func (r *Reconciler[T]) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	obj := r.Steps.New()
	if err := r.Client.Get(ctx, req.NamespacedName, obj); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if obj.GetDeletionTimestamp() == nil {
		return r.Steps.Apply(ctx, obj)
	}
	if err := r.Steps.Clean(ctx, obj); err != nil || !controllerutil.RemoveFinalizer(obj, api.Finalizer) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Client.Update(ctx, obj)
}
