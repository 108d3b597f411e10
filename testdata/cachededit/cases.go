package cachededit

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type pods struct {
	kube   kubernetes.Interface
	lister listers.PodNamespaceLister
	queue  workqueue.TypedInterface[string]
}

func (p *pods) hold(ctx context.Context, pod *corev1.Pod) error {
	if slices.Contains(pod.Finalizers, api.Finalizer) {
		return nil
	}
	pod.Finalizers = append(pod.Finalizers, api.Finalizer)
	_, err := p.kube.CoreV1().Pods(pod.Namespace).Update(ctx, pod, metav1.UpdateOptions{})
	return err
}

func (p *pods) FromLister(ctx context.Context, name string) error {
	pod, err := p.lister.Get(name)
	if err != nil {
		return err
	}
	return p.hold(ctx, pod) // want "cachededit: FromLister edits the finalizers of pod in the informer's cache"
}

func (p *pods) FromList(ctx context.Context) {
	all, _ := p.lister.List(labels.Everything())
	for _, pod := range all {
		if controllerutil.RemoveFinalizer(pod, api.Finalizer) { // want "cachededit: FromList"
			p.kube.CoreV1().Pods(pod.Namespace).Update(ctx, pod, metav1.UpdateOptions{})
		}
	}
}

func (p *pods) Listen(ctx context.Context, informer cache.SharedInformer) {
	informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { p.hold(ctx, obj.(*corev1.Pod)) }, // want "cachededit: Listen"
		UpdateFunc: func(_, obj any) { p.hold(ctx, obj.(*corev1.Pod).DeepCopy()) },
	})
}

func (p *pods) Copied(ctx context.Context, name string) error {
	pod, err := p.lister.Get(name)
	if err != nil {
		return err
	}
	return p.hold(ctx, pod.DeepCopy())
}

func (p *pods) FromServer(ctx context.Context, name string) error {
	pod, err := p.kube.CoreV1().Pods("default").Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	return p.hold(ctx, pod)
}
