// Package kit holds helpers that cases in other packages call.
package kit

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit/lists"
)

// Cloud has no implementation in view.
type Cloud interface {
	Ready(ctx context.Context, name string) (bool, error)
	Destroy(ctx context.Context, name string) error
}

type Options struct{ Loose bool }

func Loose() func(*Options) { return func(o *Options) { o.Loose = true } }

// Mutate locks the patch unless it is told not to.
func Mutate(ctx context.Context, c client.Client, obj client.Object, change func() bool, options ...func(*Options)) error {
	o := &Options{}
	for _, apply := range options {
		apply(o)
	}
	base := obj.DeepCopyObject().(client.Object)
	if !o.Loose {
		base.SetResourceVersion("")
	}
	if !change() {
		return nil
	}
	return c.Patch(ctx, obj, client.MergeFrom(base))
}

func Hold(obj client.Object, name string) {
	if !lists.Has(obj.GetFinalizers(), name) {
		obj.SetFinalizers(append(obj.GetFinalizers(), name))
	}
}

func Held(obj client.Object, name string) bool { return lists.Has(obj.GetFinalizers(), name) }

func Release(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return nil
	}
	return c.Update(ctx, w)
}

// ReleaseLoosely is faulty by itself, so its callers hear nothing of it.
func ReleaseLoosely(ctx context.Context, c client.Client, w *api.Widget) error {
	base := w.DeepCopy()
	if !controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return nil
	}
	return c.Patch(ctx, w, client.MergeFrom(base)) // want "unlockedpatch: ReleaseLoosely patches the finalizers of w"
}

// Edit writes whatever the function has done, or has not.
func Edit(ctx context.Context, c client.Client, obj client.Object, edit func(client.Object, string) bool) error {
	edit(obj, api.Finalizer)
	return c.Update(ctx, obj)
}

// Node leaves a missing Node to its callers.
func Node(ctx context.Context, c client.Reader, name string) (*corev1.Node, error) {
	node := &corev1.Node{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
		return nil, fmt.Errorf("reading node: %w", err)
	}
	return node, nil
}

// Work stands for the normal work of a reconcile.
func Work(ctx context.Context, c client.Client) error { return c.Create(ctx, &corev1.ConfigMap{}) }

func After(delay time.Duration, err error) (ctrl.Result, error) {
	return ctrl.Result{RequeueAfter: delay}, err
}
