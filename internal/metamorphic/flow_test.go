package metamorphic_test

// This file has the rewrites that spell the same control flow with other statements.

var flows = []rewrite{
	one("forward-goto", change{
		slots: []string{"branch"},
		code: `if $mustFinalize {
			goto deleted
		}
		{
			$live
		}
		deleted:
		{
			$finalize
		}`,
	}),
	one("goto-exit", change{
		slots: stages,
		bind:  bindings{exit: "result$ID, err$ID = $1, $2\ngoto stop$ID"},
		code: `{
			var result$ID ctrl.Result
			var err$ID error
			{
				$inner
			}
			goto next$ID
		stop$ID:
			$return(result$ID, err$ID)
		next$ID:
		}`,
	}),
	one("backward-goto", change{
		slots: []string{"body"},
		code: `tries$ID := 0
		again:
		result$ID, err$ID := ` + blockValue + `
		if apierrors.IsConflict(err$ID) && tries$ID < 3 {
			tries$ID++
			goto again
		}
		return result$ID, err$ID`,
	}),
	one("goto-resend", change{
		slots: requests,
		code: `func() error {
			tries := 0
		resend:
			err := $inner
			if apierrors.IsTooManyRequests(err) && tries < 3 {
				tries++
				goto resend
			}
			return err
		}()`,
	}),
	one("endless-for", change{
		slots: blocks,
		code: `for {
			$inner
		}`,
	}),
	one("single-pass-for", change{
		slots: stages,
		code: `for range 1 {
			$inner
		}`,
	}),
	one("retry-loop", change{
		slots: []string{"body"},
		code: `for tries := 0; ; tries++ {
			result, err := ` + blockValue + `
			if apierrors.IsConflict(err) && tries < 3 {
				continue
			}
			return result, err
		}`,
	}),
	one("labelled-break", change{
		slots: stages,
		bind:  bindings{exit: "stop$ID, result$ID, err$ID = true, $1, $2\nbreak loop$ID"},
		code: `var (
			stop$ID   bool
			result$ID ctrl.Result
			err$ID    error
		)
		loop$ID:
		for {
			$inner
			break
		}
		if stop$ID {
			$return(result$ID, err$ID)
		}`,
	}),
	one("switch", change{
		slots: []string{"branch"},
		code: `switch {
		case $mustFinalize:
			$finalize
		default:
			$live
		}`,
	}),
	one("switch-on-state", change{
		slots: []string{"branch"},
		code: `current := stateLive
		if $mustFinalize {
			current = stateDeleting
		}
		switch current {
		case stateLive:
			$live
		case stateDeleting:
			$finalize
		}
		return ctrl.Result{}, nil`,
		shared: `type state int

		const (
			stateLive state = iota
			stateDeleting
		)`,
	}),
	one("switch-on-error", change{
		slots: []string{"check"},
		code: `switch err := $1; err {
		case nil:
		default:
			$return(ctrl.Result{}, err)
		}`,
	}),
	one("type-switch", change{
		slots: []string{"rest"},
		bind:  bindings{object: "typed"},
		code: `switch typed := client.Object($obj).(type) {
		case *$Kind:
			$inner
		default:
			return ctrl.Result{}, fmt.Errorf("unexpected type %T", typed)
		}`,
	}),
	one("select", change{
		slots: blocks,
		code: `select {
		case <-ctx.Done():
			return ctrl.Result{}, ctx.Err()
		default:
			$inner
		}`,
	}),
	one("live-first", change{
		slots: []string{"branch"},
		code: `if !($mustFinalize) {
			$live
		} else {
			$finalize
		}`,
	}),
	one("nested-finalize", change{
		slots: []string{"finalize"},
		code: `if $has($releasedName) {
			$cleanup
			$release
		}
		return ctrl.Result{}, nil`,
	}),
	one("condition-variable", change{
		slots: []string{"branch"},
		code: `finalizing := $mustFinalize
		if finalizing {
			$finalize
		}
		$live`,
	}),
	one("double-negation", change{slots: []string{"deleting", "has", "paused", "gone"}, code: `!(!($inner))`}),
	one("compare-with-false", change{slots: []string{"deleting", "has", "paused", "gone"}, code: `(($inner) != false)`}),
	one("de-morgan", change{slots: []string{"both"}, code: `!(!($1) || !($2))`}),
	one("locked", change{
		slots:  []string{"body"},
		fields: `mutex sync.Mutex`,
		code: `r.mutex.Lock()
		defer r.mutex.Unlock()
		$inner`,
	}),
}
