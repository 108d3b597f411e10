package e2e

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func ExpectNode(ctx context.Context, c client.Client, pod *corev1.Pod) error {
	return c.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &corev1.Node{})
}
