package toolbox

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// How many helpers stand side by side makes no difference.

func Cordon(ctx context.Context, c client.Client, name string) error {
	node := &corev1.Node{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, node); err != nil { // want `Cordon fails when the Node has gone; unless its callers allow for that`
		return fmt.Errorf("cordon: %w", err)
	}
	node.Spec.Unschedulable = true
	return c.Update(ctx, node)
}

func Zone(ctx context.Context, c client.Client, name string) (string, error) {
	node := &corev1.Node{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, node); err != nil { // want `Zone fails when the Node has gone`
		return "", fmt.Errorf("no zone: %v", err)
	}
	return node.Labels["zone"], nil
}

// IsDrained has no answer for a Node that has gone, and lets its callers test for that.
func IsDrained(ctx context.Context, c client.Client, name string) (bool, error) {
	node := &corev1.Node{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
		return false, err
	}
	return node.Spec.Unschedulable, nil
}

func Evict(ctx context.Context, c client.Client, pod *corev1.Pod) error { return c.Delete(ctx, pod) }
