// Package librarygo has controllers made by library-go's factory. It is a module
// of its own because library-go needs an older client-go than the other cases use.
package librarygo

import (
	"context"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/events"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	informers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
)

type volumes struct {
	kube    kubernetes.Interface
	volumes listers.PersistentVolumeLister
}

func NewUnwatched(c *volumes, all informers.Interface, recorder events.Recorder) factory.Controller {
	return factory.New().WithInformers(all.PersistentVolumes().Informer()).WithSync(c.unwatched).ToController("unwatched", recorder)
}

func (c *volumes) unwatched(ctx context.Context, sync factory.SyncContext) error {
	volume, err := c.volumes.Get(sync.QueueKey()) // want "requestnotfound: unwatched returns an error when the PersistentVolume"
	if err != nil {
		return err
	}
	pod, err := c.kube.CoreV1().Pods("default").Get(ctx, volume.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if pod.Status.Phase == "" {
		return factory.SyntheticRequeueError
	}
	if pod.Status.Phase != corev1.PodRunning {
		return nil // want "gaterequeue: unwatched waits for the status of the Pod"
	}
	return c.kube.CoreV1().Pods("default").Delete(ctx, pod.Name, metav1.DeleteOptions{})
}

func NewPolled(c *volumes, recorder events.Recorder) factory.Controller {
	return factory.New().ResyncEvery(time.Minute).WithSync(c.polled).ToController("polled", recorder)
}

func (c *volumes) polled(ctx context.Context, _ factory.SyncContext) error {
	pod, err := c.kube.CoreV1().Pods("default").Get(ctx, "job", metav1.GetOptions{})
	if err != nil {
		return err
	}
	if pod.Status.Phase != corev1.PodSucceeded {
		return nil
	}
	return c.kube.CoreV1().Pods("default").Delete(ctx, pod.Name, metav1.DeleteOptions{})
}
