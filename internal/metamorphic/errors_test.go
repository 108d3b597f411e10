package metamorphic_test

// This file has the rewrites that carry an error or a Result by another route.
// Every route keeps a NotFound recognisable, and keeps the Result beside its error.

var errorRoutes = []rewrite{
	one("poll", change{
		slots: requests,
		code: `wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) {
			err := $inner
			if apierrors.IsTooManyRequests(err) {
				return false, nil
			}
			return true, err
		})`,
	}),
	one("poll-until-cancel", change{
		slots: requests,
		code: `wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
			if err := $inner; err != nil {
				return false, err
			}
			return true, nil
		})`,
	}),
	one("retry-on-error", change{
		slots: requests,
		code:  `retry.OnError(retry.DefaultBackoff, apierrors.IsTooManyRequests, func() error { return $inner })`,
	}),
	one("retry-on-conflict", change{
		slots: []string{"body"},
		code: `var result$ID ctrl.Result
		err$ID := retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
			result$ID, err = ` + blockValue + `
			return err
		})
		return result$ID, err$ID`,
	}),
	one("retry-each-request", change{
		slots: requests,
		code:  `retry.RetryOnConflict(retry.DefaultRetry, func() error { return $inner })`,
	}),
	one("errgroup-requests", change{
		slots: requests,
		code: `func() error {
			var group errgroup.Group
			group.Go(func() error { return $inner })
			return group.Wait()
		}()`,
	}),
	one("errgroup-branches", change{
		slots: []string{"finalize", "live"},
		code: `var result$ID ctrl.Result
		group$ID, ctx$ID := errgroup.WithContext(ctx)
		group$ID.Go(func() (err error) {
			result$ID, err = func(ctx context.Context) (ctrl.Result, error) {
				$inner
			}(ctx$ID)
			return err
		})
		err$ID := group$ID.Wait()
		return result$ID, err$ID`,
	}),
	one("channel", change{
		slots: requests,
		code: `func() error {
			done := make(chan error, 1)
			go func() { done <- $inner }()
			return <-done
		}()`,
	}),
	one("join", change{slots: requests, code: `errors.Join($inner)`}),
	one("join-collected", change{
		slots: []string{"body"},
		code: `var errs []error
		result$ID, err$ID := ` + blockValue + `
		if err$ID != nil {
			errs = append(errs, err$ID)
		}
		return result$ID, errors.Join(errs...)`,
	}),
	one("wrap", change{
		slots: requests,
		code:  `describe("$ID", $inner)`,
		shared: `func describe(action string, err error) error {
			if err == nil {
				return nil
			}
			return fmt.Errorf("%s: %w", action, err)
		}`,
	}),
	one("wrap-inline", change{
		slots: []string{"check"},
		code: `if err := $1; err != nil {
			$return(ctrl.Result{}, fmt.Errorf("reconciling %s: %w", req.Name, err))
		}`,
	}),
	one("error-type", change{
		slots: requests,
		code:  `asRequestError($inner)`,
		shared: `type requestError struct{ cause error }

		func (e *requestError) Error() string { return "request failed: " + e.cause.Error() }

		func (e *requestError) Unwrap() error { return e.cause }

		func asRequestError(err error) error {
			if err != nil {
				return &requestError{cause: err}
			}
			return nil
		}`,
	}),
	one("deferred-handler", change{
		slots: []string{"body"},
		code:  `return r.run$ID($args)`,
		decls: `func (r *$Self) run$ID($params) (_ ctrl.Result, failure error) {
			defer func() {
				if failure != nil {
					failure = fmt.Errorf("reconciling %s: %w", req.Name, failure)
				}
			}()
			$inner
		}`,
	}),
	one("deferred-report", change{
		slots: objectBlocks,
		code:  `return r.run$ID($args)`,
		decls: `func (r *$Self) run$ID($params) (final ctrl.Result, failure error) {
			defer report(&final, &failure)
			$inner
		}`,
		shared: `func report(result *ctrl.Result, err *error) {
			if *err != nil {
				ctrl.Log.Error(*err, "failed", "delay", result.RequeueAfter)
			}
		}`,
	}),
	one("named-results", change{
		slots: stages,
		code:  runStage(`r.run$ID($args)`),
		bind:  bindings{exit: "halt, final, failure = true, $1, $2\nbreak stage"},
		decls: `func (r *$Self) run$ID($params) (halt bool, final ctrl.Result, failure error) {
		stage:
			switch {
			default:
				$inner
			}
			return
		}`,
	}),
	one("outcome-struct", change{
		slots: stages,
		code: `if out := r.run$ID($args); out.stop {
			$return(out.result, out.err)
		}`,
		bind: bindings{exit: "return outcome{stop: true, result: $1, err: $2}"},
		decls: `func (r *$Self) run$ID($params) outcome {
			$inner
			return outcome{}
		}`,
		shared: `type outcome struct {
			stop   bool
			result ctrl.Result
			err    error
		}`,
	}),
	one("outcome-interface", change{
		slots: stages,
		code: `if decided := r.run$ID($args); decided.Stops() {
			result, err := decided.Output()
			$return(result, err)
		}`,
		bind: bindings{exit: "return stopWith{$1, $2}"},
		decls: `func (r *$Self) run$ID($params) decision {
			$inner
			return proceed{}
		}`,
		shared: `type decision interface {
			Stops() bool
			Output() (ctrl.Result, error)
		}

		type proceed struct{}

		func (proceed) Stops() bool { return false }

		func (proceed) Output() (ctrl.Result, error) { return ctrl.Result{}, nil }

		type stopWith struct {
			result ctrl.Result
			err    error
		}

		func (stopWith) Stops() bool { return true }

		func (s stopWith) Output() (ctrl.Result, error) { return s.result, s.err }`,
	}),
	one("result-pointer", change{
		slots: stages,
		code: `if result, err := r.run$ID($args); result != nil {
			$return(*result, err)
		}`,
		bind: bindings{exit: "return &$1, $2"},
		decls: `func (r *$Self) run$ID($params) (*ctrl.Result, error) {
			$inner
			return nil, nil
		}`,
	}),
	one("result-parameter", change{
		slots: []string{"rest"},
		code: `var result$ID ctrl.Result
		err$ID := r.fill$ID($args, &result$ID)
		return result$ID, err$ID`,
		decls: blockMethod + `
		func (r *$Self) fill$ID($params, result *ctrl.Result) (err error) {
			*result, err = r.run$ID($args)
			return err
		}`,
	}),
	{name: "own-not-found", changes: []change{
		{slots: []string{"gone"}, code: `(apierrors.ReasonForError($1) == metav1.StatusReasonNotFound)`},
		{slots: []string{"unlessGone"}, code: `unlessGone($1)`, shared: `func unlessGone(err error) error {
			if $gone(err) {
				return nil
			}
			return err
		}`},
	}},
}
