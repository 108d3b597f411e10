package finalizerwipe

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/operator/api"
)

func needsAnImport(ctx context.Context, c client.Client, w *api.Widget) error {
	if slices.Contains(w.Finalizers, "example.com/spelt-out") {
		w.Finalizers = nil // want "finalizerwipe"
		return c.Update(ctx, w)
	}
	return nil
}
