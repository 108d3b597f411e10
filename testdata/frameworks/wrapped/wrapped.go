// Package wrapped gives its steps to a base reconciler of another package.
package wrapped

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/operator/api"
	"example.com/operator/frameworks/base"
	"example.com/operator/kit"
)

type widgets struct{ client.Client }

func Setup(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&api.Widget{}).Complete(base.New[*api.Widget](mgr.GetClient(), &widgets{mgr.GetClient()}))
}

func (*widgets) New() *api.Widget { return &api.Widget{} }

func (s *widgets) Apply(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	store := &api.Store{}
	if err := s.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, store); err != nil {
		return ctrl.Result{}, err
	}
	if !store.Status.Ready {
		return ctrl.Result{}, nil // want "gaterequeue: Apply waits for the status of the Store"
	}
	return ctrl.Result{}, kit.Work(ctx, s.Client)
}

func (s *widgets) Clean(ctx context.Context, w *api.Widget) error {
	return s.Delete(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: w.Name}}) // want "cleanupnotfound: if the ConfigMap that Clean deletes"
}
