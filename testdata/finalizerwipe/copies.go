package finalizerwipe

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// CopyWithNewMetadata spells the namespace in another way, but it is the same object.
func CopyWithNewMetadata(ctx context.Context, c client.Client, key client.ObjectKey) error {
	live := &corev1.Secret{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	next := live.DeepCopy()
	next.ObjectMeta = metav1.ObjectMeta{Name: live.Name, Namespace: key.Namespace} // want "finalizerwipe"
	return c.Update(ctx, next)
}
