package nodenotfound

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"example.com/operator/api"
	"example.com/operator/kit"
)

type handledByCaller struct{ client.Client }

func (r *handledByCaller) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if _, err := kit.Node(ctx, r, w.Spec.Node); apierrors.IsNotFound(err) {
		return ctrl.Result{}, nil
	} else if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, kit.Work(ctx, r)
}

type agent struct {
	client.Client
	node string
}

func (r *agent) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	_, err := kit.Node(ctx, r, r.node)
	return ctrl.Result{}, err
}

func (r *agent) Start(ctx context.Context) error {
	_, err := kit.Node(ctx, r, os.Args[1])
	return err
}

func (r *agent) ValidateCreate(ctx context.Context, w *api.Widget) (admission.Warnings, error) {
	_, err := kit.Node(ctx, r, w.Spec.Node)
	return nil, err
}

func NewAgent(ctx context.Context, c client.Client, node string) (*agent, error) {
	if _, err := kit.Node(ctx, c, node); err != nil {
		return nil, fmt.Errorf("own node: %v", err)
	}
	return &agent{c, node}, nil
}

type secondRead struct{ client.Client }

func (r *secondRead) Reconcile(ctx context.Context, node *corev1.Node) (ctrl.Result, error) {
	return ctrl.Result{}, r.Get(ctx, client.ObjectKeyFromObject(node), &corev1.Node{})
}

var ErrNoMachine = errors.New("no machine")

func Machine(ctx context.Context, c client.Client, name string) (string, error) {
	node, err := kit.Node(ctx, c, name)
	if apierrors.IsNotFound(err) {
		return "", ErrNoMachine
	} else if err != nil {
		return "", err
	}
	return node.Spec.ProviderID, nil
}

type unreadableTest struct {
	client.Client
	harmless func(error) bool
}

func (r *unreadableTest) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	if _, err := kit.Node(ctx, r, w.Spec.Node); err != nil && !r.harmless(err) { // want `incomplete: .*nodenotfound.*an error is tested in a way that cannot be read`
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

type anyWillDo struct{ client.Client }

func (r *anyWillDo) Reconcile(ctx context.Context, w *api.Widget) (ctrl.Result, error) {
	for _, name := range strings.Fields(w.Spec.Node) {
		if _, err := kit.Node(ctx, r, name); err == nil {
			return ctrl.Result{}, kit.Work(ctx, r)
		}
	}
	return ctrl.Result{}, errors.New("none of the nodes exists")
}

type Settings struct{ Node string }

func CheckOwnNode(ctx context.Context, c client.Client, settings *Settings) error {
	_, err := kit.Node(ctx, c, settings.Node)
	return err
}

// backingOff is called again with backoff whether the Node is there or not.
type backingOff struct{ client.Client }

func (r *backingOff) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.Ready {
		return ctrl.Result{}, nil
	}
	node := &corev1.Node{}
	if err := r.Get(ctx, client.ObjectKey{Name: w.Spec.Store}, node); err != nil {
		return ctrl.Result{}, err
	}
	fmt.Println("still waiting on", node.Name)
	return ctrl.Result{Requeue: true}, nil
}

// alwaysNamed passes the name of a fetched object, which is never empty.
type alwaysNamed struct{ client.Client }

func (r *alwaysNamed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &api.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, r.record(ctx, w.Name, w.Spec.Node)
}

func (r *alwaysNamed) record(ctx context.Context, owner, nodeName string) error {
	if owner == "" {
		if err := r.Get(ctx, client.ObjectKey{Name: nodeName}, &corev1.Node{}); err != nil { // want `incomplete: .*no path that the walk followed gets here`
			return err
		}
	}
	return kit.Work(ctx, r)
}

func ownerKey(w *api.Widget) string {
	if w.Spec.Class == "" {
		return fmt.Sprintf("%s.default", w.Name)
	}
	return fmt.Sprintf("%s.%s", w.Name, w.Spec.Class)
}

func (r *alwaysNamed) recordByKey(ctx context.Context, w *api.Widget) error {
	return r.record(ctx, ownerKey(w), w.Spec.Node)
}
