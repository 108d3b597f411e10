package engine

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
	"example.com/operator/kit"
)

// Only one of the two names is used on any path, so neither is in doubt.
func eitherName(ctx context.Context, c client.Client, secret *corev1.Secret, w *api.Widget) error {
	name := "example.com/" + w.Name
	if w.Namespace != "" {
		name = "example.com/" + w.Namespace + "." + w.Name
	}
	controllerutil.AddFinalizer(secret, name) // want "unconditionalwrite"
	return save(ctx, c, secret)
}

func save(ctx context.Context, c client.Client, obj client.Object) error { return c.Update(ctx, obj) }

// An entry that is not constant is not taken for the name that a loop looks for.
func computedBeside(ctx context.Context, c client.Client, w *api.Widget, other string) error {
	if controllerutil.ContainsFinalizer(w, other) {
		println("held by another")
	}
	if !kit.Held(w, api.Finalizer) {
		return nil
	}
	controllerutil.RemoveFinalizer(w, api.Finalizer)
	return c.Update(ctx, w)
}

func keepsOnlyFailures(ctx context.Context, c client.Client, w *api.Widget) error {
	var kept []string
	for _, name := range w.Finalizers {
		switch name {
		case "example.com/a", "example.com/b", "example.com/c", "example.com/d":
			if kit.Work(ctx, c) != nil {
				kept = append(kept, name)
			}
		}
	}
	w.Finalizers = kept // want "finalizerwipe"
	return c.Update(ctx, w)
}

func copyOut(ctx context.Context, c client.Client, secret *corev1.Secret, exists bool) error {
	copied := secret.DeepCopy()
	copied.ObjectMeta = metav1.ObjectMeta{Name: secret.Name, Namespace: "other"}
	if exists {
		return c.Update(ctx, copied)
	}
	return c.Create(ctx, copied)
}

func protect(ctx context.Context, c client.Client, w *api.Widget) error {
	if !w.DeletionTimestamp.IsZero() && !slices.Contains(w.Finalizers, api.Finalizer) {
		return nil
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return c.Update(ctx, w)
	}
	return nil
}

// The helper has nothing to add in its first call, but it has in the second.
func protectBoth(ctx context.Context, c client.Client, going, staying *api.Widget) error {
	if !going.DeletionTimestamp.IsZero() {
		if err := protect(ctx, c, going); err != nil {
			return err
		}
	}
	return protect(ctx, c, staying)
}

func dirtyFlag(ctx context.Context, c client.Client, w *api.Widget) error {
	dirty := controllerutil.RemoveFinalizer(w, api.Legacy)
	dirty = controllerutil.RemoveFinalizer(w, api.Finalizer) || dirty
	if dirty {
		return c.Update(ctx, w)
	}
	return nil
}

type twoNames struct{ client.Client }

// The missing Store keeps one finalizer on, though the other goes.
func (r *twoNames) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	changed := false
	if r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, &api.Store{}) == nil { // want "cleanupnotfound"
		changed = controllerutil.RemoveFinalizer(w, api.Finalizer)
	}
	if controllerutil.RemoveFinalizer(w, api.Legacy) || changed {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, nil
}
