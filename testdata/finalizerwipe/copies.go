package finalizerwipe

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func CopyToOtherNamespace(ctx context.Context, c client.Client, original *corev1.Secret, namespace string) error {
	twin := original.DeepCopy()
	twin.ObjectMeta = metav1.ObjectMeta{Name: original.Name, Namespace: namespace}
	return c.Update(ctx, twin)
}

func CopyUnderOtherName(ctx context.Context, c client.Client, original *corev1.Secret) error {
	twin := original.DeepCopy()
	twin.ObjectMeta = metav1.ObjectMeta{Name: original.Name + "-backup", Namespace: original.Namespace}
	return c.Update(ctx, twin)
}

func CopyOverLiveService(ctx context.Context, c client.Client, original, live *corev1.Service) error {
	twin := original.DeepCopy()
	twin.ObjectMeta = metav1.ObjectMeta{Name: original.Name, Namespace: live.Namespace}
	twin.ResourceVersion = live.ResourceVersion // want "finalizerwipe"
	return c.Update(ctx, twin)
}

func CopyOfTheSameObject(ctx context.Context, c client.Client, live *corev1.Secret) error {
	next := live.DeepCopy()
	next.ObjectMeta = metav1.ObjectMeta{Name: live.Name, Namespace: live.Namespace} // want "finalizerwipe"
	return c.Update(ctx, next)
}

func CopyWithItsVersion(ctx context.Context, c client.Client, live *corev1.Secret, namespace string) error {
	next := live.DeepCopy()
	next.ObjectMeta = metav1.ObjectMeta{Name: live.Name, Namespace: namespace, ResourceVersion: live.ResourceVersion} // want "finalizerwipe"
	return c.Update(ctx, next)
}

func CopyNamedByItsKey(ctx context.Context, c client.Client, key client.ObjectKey) error {
	live := &corev1.Secret{}
	if err := c.Get(ctx, key, live); err != nil {
		return err
	}
	next := live.DeepCopy()
	next.ObjectMeta = metav1.ObjectMeta{Name: key.Name, Namespace: key.Namespace} // want "finalizerwipe"
	return c.Update(ctx, next)
}
