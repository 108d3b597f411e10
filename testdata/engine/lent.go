package engine

import (
	"context"
	"encoding/json"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

// lent gives its object to a library, which may or may not change it.
type lent struct {
	client.Client
	defaults []byte
}

func (r *lent) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if err := json.Unmarshal(r.defaults, &w.Spec); err != nil || !w.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, err
	}
	controllerutil.AddFinalizer(w, api.Finalizer) // want `incomplete: .*unconditionalwrite: code that is not followed has had the object`
	return ctrl.Result{}, r.Update(ctx, w)
}
