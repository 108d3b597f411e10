package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/finalizerlint/finalizerlint/internal/command/fix"
)

// mend writes the fixes. An interrupt takes effect between two files, so that it leaves no temporary one.
func (s *invocation) mend(ctx context.Context) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var written []*fix.Change
	for _, change := range fix.Plan(s.report.Findings) {
		if ctx.Err() != nil {
			s.fail(errors.New("interrupted; the remaining files are left alone"))
			break
		}
		if err := change.Write(); err != nil {
			s.fail(err)
		} else {
			written = append(written, change)
		}
	}
	remaining := fix.Remaining(s.report.Findings, written)
	fmt.Fprintf(s.stderr, "finalizerlint: fixed %s in %s\n", count(len(s.report.Findings)-len(remaining), "finding"), count(len(written), "file"))
	s.report.Findings = remaining
}
