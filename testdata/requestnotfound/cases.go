package requestnotfound

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type bare struct{ client.Client }

func (r *bare) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil { // want "requestnotfound: Reconcile returns an error when the Widget of the request has gone"
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

func load(ctx context.Context, c client.Client, req ctrl.Request) (*api.Widget, error) {
	w := &api.Widget{}
	if err := c.Get(ctx, types.NamespacedName{Namespace: req.Namespace, Name: req.Name}, w); err != nil { // want "requestnotfound: load"
		return nil, fmt.Errorf("loading: %v", err)
	}
	return w, nil
}

type flattened struct{ client.Client }

func (r *flattened) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	_, err := load(ctx, r, req)
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

func asFunc(c client.Client) reconcile.Func {
	return func(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
		err := c.Get(ctx, req.NamespacedName, &api.Widget{}) // want "requestnotfound"
		return ctrl.Result{}, err
	}
}

type handled struct{ client.Client }

func (r *handled) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	// This one costs a single retry, after which the first Get ends it.
	return ctrl.Result{}, r.Get(ctx, req.NamespacedName, &api.Widget{})
}

type namesake struct{ client.Client }

func (r *namesake) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, r.Get(ctx, req.NamespacedName, &api.Store{})
}

type namesakeFirst struct{ client.Client }

func (r *namesakeFirst) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if err := r.Get(ctx, client.ObjectKey{Namespace: "system", Name: req.Name}, &api.Store{}); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Get(ctx, req.NamespacedName, &api.Widget{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(fmt.Errorf("%[2]s: %[1]w", err, req.Name))
	}
	return ctrl.Result{}, nil
}

// The return passes on another call's error too, so there is no fix.
type sharedReturn struct{ client.Client }

func (r *sharedReturn) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	err := r.Get(ctx, req.NamespacedName, &api.Widget{}) // want "requestnotfound"
	if err == nil {
		err = kit.Work(ctx, r)
	}
	return ctrl.Result{}, err
}
