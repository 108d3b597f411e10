// Package knative has reconcilers under knative's generated ones.
package knative

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	informers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"knative.dev/pkg/client/injection/kube/reconciler/core/v1/namespace"
	"knative.dev/pkg/controller"
	"knative.dev/pkg/reconciler"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type Quotas struct{ kube kubernetes.Interface }

func NewController(ctx context.Context, r *Quotas, all informers.Interface) *controller.Impl {
	impl := namespace.NewImpl(ctx, r)
	all.Namespaces().Informer().AddEventHandler(controller.HandleAll(impl.Enqueue))
	all.Pods().Informer().AddEventHandler(cache.FilteringResourceEventHandler{
		FilterFunc: controller.FilterWithName("agent"), Handler: controller.HandleAll(impl.EnqueueNamespaceOf),
	})
	return impl
}

func (r *Quotas) ReconcileKind(ctx context.Context, ns *corev1.Namespace) reconciler.Event {
	controllerutil.AddFinalizer(ns, api.Legacy) // want "unsavedfinalizer: .* is never saved"
	pod, err := r.kube.CoreV1().Pods(ns.Name).Get(ctx, "agent", metav1.GetOptions{})
	if err != nil {
		return err
	}
	if pod.Status.Phase != corev1.PodRunning {
		return nil // Pods are watched
	}
	claim, err := r.kube.CoreV1().PersistentVolumeClaims(ns.Name).Get(ctx, "data", metav1.GetOptions{})
	if err != nil {
		return err
	}
	if claim.Status.Phase == "" {
		return controller.NewRequeueAfter(time.Minute)
	}
	if claim.Status.Phase != corev1.ClaimBound {
		return reconciler.NewEvent(corev1.EventTypeNormal, "Waiting", "not bound") // want "gaterequeue: .* or return controller.NewRequeueAfter"
	}
	_, err = r.kube.CoreV1().ResourceQuotas(ns.Name).Create(ctx, &corev1.ResourceQuota{}, metav1.CreateOptions{})
	return err
}

func (r *Quotas) FinalizeKind(ctx context.Context, ns *corev1.Namespace) reconciler.Event {
	if err := r.kube.CoreV1().ResourceQuotas(ns.Name).Delete(ctx, "quota", metav1.DeleteOptions{}); err != nil { // want "cleanupnotfound: if the ResourceQuota"
		return fmt.Errorf("deleting the quota: %w", err)
	}
	err := r.kube.CoreV1().LimitRanges(ns.Name).Delete(ctx, "limits", metav1.DeleteOptions{}) // want "cleanupnotfound: if the LimitRange"
	if apierrors.IsNotFound(err) {
		return reconciler.NewEvent(corev1.EventTypeWarning, "Gone", "no limits")
	}
	err = r.kube.CoreV1().ConfigMaps(ns.Name).Delete(ctx, "settings", metav1.DeleteOptions{})
	if apierrors.IsNotFound(err) {
		return reconciler.NewEvent(corev1.EventTypeNormal, "Gone", "no settings") // the finalizer goes
	}
	return err
}

// Keyed is a controller.Reconciler of the project's own.
type Keyed struct{ kube kubernetes.Interface }

func NewKeyed(ctx context.Context, kube kubernetes.Interface) *controller.Impl {
	return controller.NewContext(ctx, &Keyed{kube}, controller.ControllerOptions{})
}

func (r *Keyed) Reconcile(ctx context.Context, key string) error {
	_, err := r.kube.CoreV1().PersistentVolumes().Get(ctx, key, metav1.GetOptions{}) // want "requestnotfound: .*retried for ever"
	return err
}
