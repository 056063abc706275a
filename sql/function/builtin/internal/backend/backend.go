// Package backend implements the functions by which sessions find, signal and wait for each other. None is sent to a source.
package backend

import (
	"context"
	"fmt"
	"time"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Register defines the family.
func Register(t define.Table) {
	for signatures, eval := range map[string]evaluator{
		"pg_backend_pid()":                pid,
		"current_query()":                 query,
		"txid_current()":                  transactionID,
		"pg_cancel_backend(int4)":         cancel,
		"pg_terminate_backend(int4,int8)": terminate,
		"pg_advisory_unlock_all()":        unlockAll,
	} {
		t.Func(signatures, eval.inSession).Local()
	}
	t.Func("pg_sleep(float8) pg_sleep_for(interval) pg_sleep_until(timestamptz)", sleep).Local()
	advisory := func(name string, eval evaluator) {
		t.Func(fmt.Sprintf("%s(int8) %[1]s(int4,int4)", name), eval.inSession).Local()
	}
	for suffix, shared := range map[string]bool{"": false, "_shared": true} {
		advisory("pg_advisory_unlock"+suffix, unlock(shared))
		for infix, transaction := range map[string]bool{"": false, "xact_": true} {
			advisory("pg_advisory_"+infix+"lock"+suffix, lock(shared, transaction, true))
			advisory("pg_try_advisory_"+infix+"lock"+suffix, lock(shared, transaction, false))
		}
	}
}

// void is the value of a function that returns nothing.
const void = ""

type evaluator func(ctx context.Context, b Session, args []types.Datum) (types.Datum, error)

func (eval evaluator) inSession(c *function.Call, args []types.Datum) (types.Datum, error) {
	b, ok := c.Env.(Session)
	if !ok {
		return nil, sqlerr.Unsupported("this function outside a client's session")
	}
	return eval(c.Context, b, args)
}

func pid(_ context.Context, b Session, _ []types.Datum) (types.Datum, error) {
	return int64(b.PID()), nil
}

func query(_ context.Context, b Session, _ []types.Datum) (types.Datum, error) {
	return b.Query(), nil
}

func transactionID(_ context.Context, b Session, _ []types.Datum) (types.Datum, error) {
	return b.TransactionID(), nil
}

func signal(b Session, pid types.Datum, terminate bool) (<-chan struct{}, error) {
	ended, err := b.Signal(int32(pid.(int64)), terminate)
	if ended == nil && err == nil {
		b.Warn(sqlerr.New(sqlerr.Warning, "PID %d is not a PostgreSQL backend process", pid))
	}
	return ended, err
}

func cancel(_ context.Context, b Session, args []types.Datum) (types.Datum, error) {
	ended, err := signal(b, args[0], false)
	return ended != nil, err
}

func terminate(ctx context.Context, b Session, args []types.Datum) (types.Datum, error) {
	const longest = 1e12 // milliseconds, which a Duration can hold
	milliseconds := args[1].(int64)
	if milliseconds < 0 {
		return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, `"timeout" must not be negative`)
	}
	ended, err := signal(b, args[0], true)
	if err != nil {
		return nil, err
	}
	if ended == nil || milliseconds == 0 {
		return ended != nil, nil
	}
	select {
	case <-ended:
		return true, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-time.After(time.Duration(min(milliseconds, longest)) * time.Millisecond):
		b.Warn(sqlerr.New(sqlerr.Warning, "backend with PID %d did not terminate within %d milliseconds", args[0], milliseconds))
		return false, nil
	}
}

func lockOf(args []types.Datum, shared bool) function.AdvisoryLock {
	l := function.AdvisoryLock{Key: args[0].(int64), Pair: len(args) == 2, Shared: shared}
	if l.Pair {
		l.Key = l.Key<<32 | int64(uint32(args[1].(int64)))
	}
	return l
}

func lock(shared, transaction, wait bool) evaluator {
	return func(ctx context.Context, b Session, args []types.Datum) (types.Datum, error) {
		taken, err := b.Lock(ctx, lockOf(args, shared), transaction, wait)
		if wait {
			return void, err
		}
		return taken, err
	}
}

func unlock(shared bool) evaluator {
	mode := "ExclusiveLock"
	if shared {
		mode = "ShareLock"
	}
	return func(_ context.Context, b Session, args []types.Datum) (types.Datum, error) {
		held := b.Unlock(lockOf(args, shared))
		if !held {
			b.Warn(sqlerr.New(sqlerr.Warning, "you don't own a lock of type %s", mode))
		}
		return held, nil
	}
}

func unlockAll(_ context.Context, b Session, _ []types.Datum) (types.Datum, error) {
	b.UnlockAll()
	return void, nil
}
