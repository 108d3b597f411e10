//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// shape is code that grows in one way. In each, # stands for the number of the repeat and @ for the next.
type shape struct {
	name             string
	size             int
	head, each, tail string
}

const shapeHead = `package shape

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)
`

const (
	helperHead   = "(ctx context.Context, c client.Client, pod *corev1.Pod) error {\n"
	unlockedSave = `base := pod.DeepCopy()
controllerutil.RemoveFinalizer(pod, "example.com/generated")
return c.Patch(ctx, pod, client.MergeFrom(base))
}
`
)

var shapes = []shape{
	{
		name: "helpers that each call the next twice", size: 30,
		each: "func step#" + helperHead + "if err := step@(ctx, c, pod); err != nil {\nreturn err\n}\nreturn step@(ctx, c, pod)\n}\n",
		tail: "func step#" + helperHead + unlockedSave,
	},
	{name: "faulty functions in one file", size: 300, each: "func faulty#" + helperHead + unlockedSave},
	{
		name: "switch cases", size: 800,
		head: "func choose" + helperHead + "switch pod.Spec.Hostname {\n",
		each: "case \"#\":\nif err := c.Get(ctx, client.ObjectKey{Name: \"#\"}, &corev1.ConfigMap{}); err != nil {\nreturn err\n}\n",
		tail: "}\n" + unlockedSave,
	},
}

func (s shape) source(size int) string {
	number := func(text string, i int) string {
		return strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i+1)).Replace(text)
	}
	var src strings.Builder
	src.WriteString(shapeHead + s.head)
	for i := range size {
		src.WriteString(number(s.each, i))
	}
	return src.String() + number(s.tail, size)
}

// growth times each shape at one size and at ten times that. The cost should grow no more than the code.
func (b *bench) growth() error {
	for i, s := range shapes {
		var commands []command
		for _, size := range []int{s.size, s.size * 10} {
			c := b.lint()
			c.label, c.dir = strconv.Itoa(size), filepath.Join(b.project, fmt.Sprintf("_shape%d_%d", i, size))
			if err := writeSource(c.dir, s.source(size)); err != nil {
				return err
			}
			commands = append(commands, c)
		}
		if err := b.compare("Growth: "+s.name, commands...); err != nil {
			return err
		}
	}
	return nil
}

func writeSource(dir, source string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "generated.go"), []byte(source), 0o600)
}
