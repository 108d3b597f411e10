// Package workqueue has controllers on client-go's work queue.
package workqueue

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	informers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"example.com/operator/api"
)

type queue = workqueue.TypedRateLimitingInterface[string]

func newQueue() queue {
	return workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]())
}

func enqueuer(q queue) func(any) {
	return func(obj any) {
		if key, err := cache.DeletionHandlingMetaNamespaceKeyFunc(obj); err == nil {
			q.Add(key)
		}
	}
}

// Volumes keeps a ConfigMap for each Service, under a finalizer.
type Volumes struct {
	kube     kubernetes.Interface
	services listers.ServiceLister
	claims   listers.PersistentVolumeClaimLister
	pods     listers.PodLister
	queue    queue
	handler  func(context.Context, string) error
}

func NewVolumes(kube kubernetes.Interface, all informers.Interface) *Volumes {
	c := &Volumes{kube: kube, services: all.Services().Lister(), claims: all.PersistentVolumeClaims().Lister(), pods: all.Pods().Lister(), queue: newQueue()}
	c.handler = c.sync
	add := enqueuer(c.queue)
	all.Services().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: add, UpdateFunc: func(_, now any) { add(now) }})
	all.Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, now any) { add(now) }})
	return c
}

func (c *Volumes) Run(ctx context.Context) { go wait.UntilWithContext(ctx, c.work, time.Second) }

func (c *Volumes) work(ctx context.Context) {
	for c.next(ctx) {
	}
}

func (c *Volumes) next(ctx context.Context) bool {
	key, quit := c.queue.Get()
	if quit {
		return false
	}
	defer c.queue.Done(key)
	if err := c.handler(ctx, key); err != nil {
		c.queue.AddRateLimited(key)
		return true
	}
	c.queue.Forget(key)
	return true
}

func (c *Volumes) sync(ctx context.Context, key string) error {
	namespace, name, err := cache.SplitMetaNamespaceKey(key)
	if err != nil {
		return nil
	}
	service, err := c.services.Services(namespace).Get(name) // want "requestnotfound: sync returns an error when the Service of the request has gone, so each deleted one is retried in vain; return nil"
	if err != nil {
		return err
	}
	if service.DeletionTimestamp != nil {
		if err := c.kube.CoreV1().ConfigMaps(namespace).Delete(ctx, name, metav1.DeleteOptions{}); err != nil { // want "cleanupnotfound: if the ConfigMap"
			return err
		}
		if service = service.DeepCopy(); controllerutil.RemoveFinalizer(service, api.Finalizer) {
			_, err = c.kube.CoreV1().Services(namespace).Update(ctx, service, metav1.UpdateOptions{})
		}
		return err
	}
	return c.provide(ctx, key, service)
}

func (c *Volumes) provide(ctx context.Context, key string, service *corev1.Service) error {
	pod, err := c.pods.Pods(service.Namespace).Get(service.Name)
	if err != nil {
		return err
	}
	if pod.Status.Phase != corev1.PodRunning {
		return nil // Pods are watched
	}
	claim, err := c.claims.PersistentVolumeClaims(service.Namespace).Get(service.Name)
	if err != nil {
		return err
	}
	if claim.Status.Phase == "" {
		c.queue.AddAfter(key, time.Minute)
		return nil
	}
	if claim.Status.Phase != corev1.ClaimBound {
		return nil // want "gaterequeue: provide waits for the status of the PersistentVolumeClaim.* or requeue the key with AddAfter"
	}
	_, err = c.kube.CoreV1().ConfigMaps(service.Namespace).Create(ctx, &corev1.ConfigMap{}, metav1.CreateOptions{})
	return err
}

// forgiving is a worker that drops a key whose object has gone.
func forgiving(q queue, sync func(namespace, name string) error) {
	for {
		key, quit := q.Get()
		if quit {
			return
		}
		namespace, name, _ := cache.SplitMetaNamespaceKey(key)
		if err := sync(namespace, name); err != nil && !apierrors.IsNotFound(err) {
			q.AddRateLimited(key)
		}
		q.Done(key)
	}
}

// Owned shares its objects with other processes, and leaves NotFound to its worker.
type Owned struct {
	id     string
	kube   kubernetes.Interface
	pods   listers.PodLister
	claims listers.PersistentVolumeClaimLister
}

func StartOwned(c *Owned, pods informers.PodInformer) {
	q := newQueue()
	pods.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: enqueuer(q)})
	go forgiving(q, c.sync)
}

func (c *Owned) sync(namespace, name string) error {
	pod, err := c.pods.Pods(namespace).Get(name)
	if err != nil {
		return err
	}
	if pod.Status.NominatedNodeName != c.id {
		return nil
	}
	return c.kube.CoreV1().Pods(namespace).Delete(context.TODO(), name, metav1.DeleteOptions{})
}

// Indexed reads the informer's store, and its handler passes only a change of labels.
type Indexed struct {
	kube  kubernetes.Interface
	store cache.Indexer
}

func StartIndexed(c *Indexed, secrets informers.SecretInformer) {
	q := newQueue()
	secrets.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{ // want "deletionfiltered: the watch of the Secret"
		AddFunc: enqueuer(q),
		UpdateFunc: func(old, now any) {
			if old.(*corev1.Secret).Labels["tier"] != now.(*corev1.Secret).Labels["tier"] {
				enqueuer(q)(now)
			}
		},
	})
	go forgiving(q, func(namespace, name string) error { return c.sync(name) })
}

func (c *Indexed) sync(key string) error {
	item, exists, err := c.store.GetByKey(key)
	if err != nil || !exists {
		return err
	}
	secret := item.(*corev1.Secret)
	if secret.DeletionTimestamp == nil || !controllerutil.RemoveFinalizer(secret, api.Finalizer) { // want "cachededit: sync edits the finalizers of secret"
		return nil
	}
	_, err = c.kube.CoreV1().Secrets(secret.Namespace).Update(context.TODO(), secret, metav1.UpdateOptions{})
	return err
}

// Inline has no sync function.
func Inline(q queue, pods listers.PodLister, kube kubernetes.Interface) {
	key, _ := q.Get() // want `incomplete: .*no sync function`
	defer q.Done(key)
	if pod, err := pods.Pods("default").Get(key); err == nil {
		kube.CoreV1().Pods("default").Delete(context.TODO(), pod.Name, metav1.DeleteOptions{})
	}
}
