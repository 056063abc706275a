package catalog

import (
	"context"
	"time"
)

type lockTimeoutKey struct{}

// WithLockTimeout returns the context of a statement that waits no longer than limit for any lock.
func WithLockTimeout(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, lockTimeoutKey{}, limit)
}

// LockTimeout returns the lock_timeout of a statement's context, for a source that does the waiting itself. 0 is no limit.
func LockTimeout(ctx context.Context) time.Duration {
	limit, _ := ctx.Value(lockTimeoutKey{}).(time.Duration)
	return limit
}
