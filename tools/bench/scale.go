//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

const (
	controllerHead = `package controller

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	pod := &corev1.Pod{}
	if err := r.Get(ctx, req.NamespacedName, pod); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, r.step0(ctx, pod)
}
`
	controllerStep = `
func (r *Reconciler) step%d(ctx context.Context, pod *corev1.Pod) error {
	if err := r.Get(ctx, client.ObjectKey{Name: pod.Name + "-%[1]d"}, &corev1.ConfigMap{}); client.IgnoreNotFound(err) != nil {
		return err
	}
	if err := r.step%d(ctx, pod); err != nil {
		return fmt.Errorf("step %[1]d: %%w", err)
	}
	return nil
}
`
	controllerTail = `
func (r *Reconciler) step%d(ctx context.Context, pod *corev1.Pod) error {
	base := pod.DeepCopy()
	controllerutil.RemoveFinalizer(pod, "example.com/generated")
	return r.Patch(ctx, pod, client.MergeFrom(base))
}
`
)

// scale generates projects in which each controller has its bugs at the bottom of a chain of calls.
func (b *bench) scale() error {
	var commands []command
	for _, size := range []struct{ controllers, depth int }{{50, 20}, {500, 20}, {50, 200}} {
		var src strings.Builder
		src.WriteString(controllerHead)
		for i := range size.depth {
			fmt.Fprintf(&src, controllerStep, i, i+1)
		}
		fmt.Fprintf(&src, controllerTail, size.depth)

		c := b.lint()
		c.label = fmt.Sprintf("%d controllers, depth %d", size.controllers, size.depth)
		// The go command passes over a folder that starts with an underscore, unless it is the working one.
		c.dir = filepath.Join(b.project, fmt.Sprint("_generated", len(commands)))
		for i := range size.controllers {
			if err := writeSource(filepath.Join(c.dir, fmt.Sprint("c", i)), src.String()); err != nil {
				return err
			}
		}
		commands = append(commands, c)
	}
	return b.compare("Generated projects", commands...)
}
