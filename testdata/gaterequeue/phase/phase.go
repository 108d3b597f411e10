package phase

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/operator/api"
	"example.com/operator/kit"
)

// Phase is one step of a reconciler in another package, which goes on from its empty Result.
type Phase struct{ client.Client }

func New(c client.Client) *Phase { return &Phase{c} }

func (r *Phase) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) { // want `incomplete: .*gaterequeue.*the reconciler is wired out of view`
	if !w.Status.Ready {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}
