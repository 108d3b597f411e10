package unlockedpatch

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/operator/api"
)

// callers puts in view the calls of the helpers that get a fix.
type callers struct {
	client.Client
}

func (r *callers) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, nil
	}
	switch w.Spec.Class {
	case "otherNames":
		return ctrl.Result{}, otherNames(ctx, r, w)
	case "add":
		return ctrl.Result{}, add(ctx, r, w)
	case "alsoUnconditional":
		return ctrl.Result{}, alsoUnconditional(ctx, r, w)
	case "generic":
		return ctrl.Result{}, generic(ctx, r, w)
	case "inVariable":
		return ctrl.Result{}, inVariable(ctx, r, w)
	case "onTheCopy":
		return ctrl.Result{}, onTheCopy(ctx, r, w)
	case "sharedWithUnconditional":
		return ctrl.Result{}, sharedWithUnconditional(ctx, r, w)
	case "guardedBehindInterface":
		return ctrl.Result{}, guardedBehindInterface(ctx, &realHolder{r}, w)
	}
	return ctrl.Result{}, nil
}
