// Package names has removals of a name that nothing in the package adds.
package names

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type ofClaims struct{ client.Client }

func (r *ofClaims) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	claim := &corev1.PersistentVolumeClaim{}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Name}, claim); err != nil {
		return ctrl.Result{}, err
	}
	changed := false
	if w.Status.Phase == "Done" {
		changed = controllerutil.RemoveFinalizer(claim, "example.com/inuse") // want `finalizermismatch: .* adds "example.com/in-use"`
	} else if claim.DeletionTimestamp == nil {
		changed = controllerutil.AddFinalizer(claim, "example.com/in-use")
	}
	if changed {
		return ctrl.Result{}, r.Update(ctx, claim)
	}
	return ctrl.Result{}, nil
}

type oneBranch struct{ client.Client }

func (r *oneBranch) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	switch {
	case w.DeletionTimestamp.IsZero():
		controllerutil.AddFinalizer(w, api.Finalizer)
	case w.Spec.Size == 0:
		controllerutil.RemoveFinalizer(w, "example.com/clean-up") // want "finalizermismatch"
	default:
		controllerutil.RemoveFinalizer(w, api.Finalizer)
	}
	w.Labels = nil
	return ctrl.Result{}, r.Update(ctx, w)
}

// Drop leaves the saving to its callers, but it is plain what it is meant to do.
func Drop(w *api.Widget) {
	if controllerutil.ContainsFinalizer(w, api.Finalizer) {
		w.Finalizers = nil // want "finalizerwipe"
	}
}

func lentThenLost(ctx context.Context, c client.Client, w *api.Widget, check func(*api.Widget) error) error {
	controllerutil.AddFinalizer(w, api.Finalizer) // want "unsavedfinalizer" "incomplete: .* handed to"
	if err := check(w); err != nil {
		return err
	}
	return c.Patch(ctx, w, client.MergeFrom(w)) // want "incomplete: .* no implementation in view"
}

func typeOfMerge(ctx context.Context, c client.Client, w *api.Widget) error {
	if !controllerutil.RemoveFinalizer(w, api.Finalizer) {
		return nil
	}
	rest, _ := json.Marshal(w.Finalizers)
	body := fmt.Appendf(nil, `{"metadata":{"finalizers":%s}}`, rest)
	return c.Patch(ctx, w, client.RawPatch(client.Merge.Type(), body)) // want "unlockedpatch"
}

type repository interface {
	UpdateWidget(context.Context, *api.Widget) error
}

func throughRepository(ctx context.Context, widgets repository, w *api.Widget) error {
	w.Finalizers = nil // want "finalizerwipe" "incomplete: .* handed to UpdateWidget"
	return widgets.UpdateWidget(ctx, w)
}

func HoldSecret(secret *corev1.Secret, name string) bool {
	return controllerutil.AddFinalizer(secret, name)
}

func ReleaseSecret(secret *corev1.Secret) bool {
	return controllerutil.RemoveFinalizer(secret, "example.com/secret") // want "incomplete: .* removes only constant ones"
}
