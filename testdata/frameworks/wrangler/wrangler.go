// Package wrangler has handlers on wrangler's shared controllers.
package wrangler

import (
	"context"
	"time"

	core "github.com/rancher/wrangler/v3/pkg/generated/controllers/core/v1"
	"github.com/rancher/wrangler/v3/pkg/generic"
	"github.com/rancher/wrangler/v3/pkg/relatedresource"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type handler struct {
	services core.ServiceController
	maps     core.ConfigMapClient
	nodes    core.NodeCache
	pods     core.PodCache
	claims   core.PersistentVolumeClaimCache
}

func Register(ctx context.Context, all core.Interface) {
	h := &handler{all.Service(), all.ConfigMap(), all.Node().Cache(), all.Pod().Cache(), all.PersistentVolumeClaim().Cache()}
	all.Service().OnChange(ctx, "provide", h.provide)
	all.Service().OnChange(ctx, "hold", h.hold)
	all.Service().OnRemove(ctx, "clean", h.clean)
	core.RegisterPodStatusHandler(ctx, all.Pod(), "Placed", "place", h.place)
	relatedresource.Watch(ctx, "pods", relatedresource.OwnerResolver(true, "v1", "Service"), all.Service(), all.Pod())
}

func (h *handler) provide(_ string, service *corev1.Service) (*corev1.Service, error) {
	if service == nil || service.DeletionTimestamp != nil {
		return service, nil
	}
	if _, err := h.nodes.Get(service.Annotations["node"]); apierrors.IsNotFound(err) {
		return service, generic.ErrSkip
	}
	pod, err := h.pods.Get(service.Namespace, service.Name)
	if err != nil {
		return nil, err
	}
	if pod.Status.Phase != corev1.PodRunning {
		return service, nil // Pods are watched
	}
	claim, err := h.claims.Get(service.Namespace, service.Name)
	if err != nil {
		return nil, err
	}
	if claim.Status.Phase == "" {
		h.services.EnqueueAfter(service.Namespace, service.Name, time.Minute)
		return service, nil
	}
	if claim.Status.Phase != corev1.ClaimBound {
		return service, nil // want "gaterequeue: provide waits .* or call EnqueueAfter"
	}
	_, err = h.maps.Create(&corev1.ConfigMap{})
	return service, err
}

func (h *handler) hold(_ string, service *corev1.Service) (*corev1.Service, error) {
	if service == nil {
		return nil, nil
	}
	if service.DeletionTimestamp != nil {
		return h.services.Patch(service.Namespace, service.Name, types.MergePatchType, []byte(`{"metadata":{"finalizers":[]}}`)) // want "finalizerwipe: hold sends a patch"
	}
	if !controllerutil.AddFinalizer(service, api.Finalizer) { // want "cachededit: hold edits the finalizers of service"
		return service, nil
	}
	return h.services.Update(service)
}

func (h *handler) clean(_ string, service *corev1.Service) (*corev1.Service, error) {
	if err := h.maps.Delete(service.Namespace, service.Name+"-old", nil); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	return service, h.maps.Delete(service.Namespace, service.Name, nil) // want "cleanupnotfound: if the ConfigMap"
}

func (h *handler) place(pod *corev1.Pod, status corev1.PodStatus) (corev1.PodStatus, error) {
	_, err := h.nodes.Get(pod.Spec.NodeName) // want "nodenotfound: place fails"
	return status, err
}
