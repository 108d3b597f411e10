// Package envelope sends JSON patches through a client of its own, which is in view.
package envelope

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/operator/api"
)

type step struct {
	Op   string `json:"op"`
	Path string `json:"path"`
}

type change struct{ Steps []step }

type sender interface {
	Send(ctx context.Context, name string, c change) error
}

// queue sends the steps later, where no walk follows them.
type queue struct{ waiting chan []byte }

func (q *queue) Send(_ context.Context, _ string, c change) error {
	for _, s := range c.Steps {
		if s.Path == "" {
			return fmt.Errorf("a %s step has no path", s.Op)
		}
	}
	size, err := json.Marshal(len(c.Steps))
	q.waiting <- size
	return err
}

func release(ctx context.Context, s sender, w *api.Widget) error {
	i := slices.Index(w.Finalizers, api.Finalizer)
	if i < 0 {
		return nil
	}
	return s.Send(ctx, w.Name, change{Steps: []step{{Op: "remove", Path: fmt.Sprintf("/metadata/finalizers/%d", i)}}}) // want "unlockedpatch"
}
