package unconditionalwrite

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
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
	case "checked":
		return ctrl.Result{}, checked(ctx, r, w)
	case "errorUsedLater":
		return ctrl.Result{}, errorUsedLater(ctx, r, w)
	case "keptInPackage":
		return ctrl.Result{}, keptInPackage(ctx, r, w)
	case "storedInPackage":
		return ctrl.Result{}, storedInPackage(ctx, r, w)
	case "returned":
		return ctrl.Result{}, returned(ctx, r, w)
	case "spacedOut":
		return ctrl.Result{}, spacedOut(ctx, r, w)
	case "testedThenPatched":
		return ctrl.Result{}, testedThenPatched(ctx, r, w)
	case "testedThenReturned":
		return ctrl.Result{}, testedThenReturned(ctx, r, w)
	case "withResult":
		return withResult(ctx, r, w)
	case "workBetween":
		return ctrl.Result{}, workBetween(ctx, r, w)
	}
	return ctrl.Result{}, nil
}

func readThenTyped(ctx context.Context, cs kubernetes.Interface, name string) error {
	pod, err := cs.CoreV1().Pods("").Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	return typed(ctx, cs, pod)
}

func listThenEach(ctx context.Context, cs kubernetes.Interface) error {
	pods, err := cs.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	return eachOfAList(ctx, cs, pods)
}
