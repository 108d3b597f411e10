package finalizerwipe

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
	switch w.Spec.Class {
	case "ownNameIsPlain":
		return ctrl.Result{}, ownNameIsPlain(ctx, r, w)
	}
	return ctrl.Result{}, nil
}
