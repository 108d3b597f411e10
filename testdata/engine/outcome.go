package engine

import (
	"context"
	"os"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type stepRecord interface{ Code() int }

type (
	stopRecord struct{}
	goOnRecord struct{}
)

func (stopRecord) Code() int { return 1 }
func (goOnRecord) Code() int { return 0 }

// lastRecord is not entered, as it is given nothing and only works on data.
func lastRecord() stepRecord {
	if len(os.Args) > 0 {
		return stopRecord{}
	}
	return goOnRecord{}
}

// steered steers by a value of its own making, which the walk has lost. That is a doubt, and no input that could be anything.
type steered struct{ client.Client }

func (r *steered) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) { // want "incomplete: not judged by deletionfallthrough"
	if w.DeletionTimestamp != nil && lastRecord().Code() == 1 {
		return ctrl.Result{}, nil
	}
	if controllerutil.AddFinalizer(w, api.Finalizer) {
		return ctrl.Result{}, r.Update(ctx, w)
	}
	return ctrl.Result{}, nil
}
