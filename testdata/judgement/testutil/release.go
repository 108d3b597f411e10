// Package testutil supports tests, by its name, and no reconciler calls it.
package testutil

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func ForceRelease(ctx context.Context, c client.Client, obj client.Object) error {
	obj.SetFinalizers(nil)
	return c.Update(ctx, obj)
}
