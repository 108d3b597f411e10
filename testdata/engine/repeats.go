package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

// SaveAfterMerge calls a costly helper twice from one place. The call with a list that was only carried over must not stand for the one that saves an add.
func SaveAfterMerge(ctx context.Context, c client.Client, key, other client.ObjectKey) error {
	live, merged, claimed := &corev1.Secret{}, &corev1.Secret{}, &corev1.Secret{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	if err := c.Get(ctx, other, merged); err != nil {
		return err
	}
	merged.Finalizers = live.Finalizers // want "incomplete: .*cannot be read"
	if err := send(ctx, c, merged); err != nil {
		return err
	}
	if err := c.Get(ctx, client.ObjectKey{Name: "claimed"}, claimed); err != nil {
		return err
	}
	if !controllerutil.AddFinalizer(claimed, api.Finalizer) {
		return nil
	}
	return send(ctx, c, claimed)
}

func send(ctx context.Context, c client.Client, secret *corev1.Secret) error {
	return checkAndUpdate(ctx, c, secret)
}

func checkAndUpdate(ctx context.Context, c client.Client, secret *corev1.Secret) error {
	for _, name := range []string{"a", "b", "c", "d"} {
		for _, namespace := range []string{"e", "f", "g", "h"} {
			for _, suffix := range []string{"i", "j", "k", "l"} {
				if err := c.Get(ctx, client.ObjectKey{Name: name + suffix, Namespace: namespace}, &corev1.ConfigMap{}); err != nil {
					return err
				}
			}
		}
	}
	return c.Update(ctx, secret)
}
