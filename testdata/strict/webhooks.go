package strict

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"example.com/operator/api"
)

type sizes struct{}

func (sizes) ValidateUpdate(_ context.Context, _, w *api.Widget) (admission.Warnings, error) { // want "deletiondenied: ValidateUpdate checks the Widget again"
	if w.Spec.Size > 3 {
		return nil, errors.New("too large")
	}
	return nil, nil
}

type configMaps struct{ client.Client }

func (v configMaps) ValidateUpdate(ctx context.Context, _, m *corev1.ConfigMap) (admission.Warnings, error) { // want "deletiondenied: .*so the ConfigMap stays terminating"
	return nil, v.Get(ctx, client.ObjectKey{Name: m.Name}, &api.Store{})
}

func Overwrite(ctx context.Context, c client.Client, wanted, live *corev1.ConfigMap) error {
	wanted.ResourceVersion = live.ResourceVersion // want "finalizerwipe: Overwrite updates a live object"
	return c.Update(ctx, wanted)
}
