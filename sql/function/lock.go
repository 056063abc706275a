package function

// AdvisoryLock is a lock in the current catalog, as the built-in functions ask the server for it.
type AdvisoryLock struct {
	// Key is one bigint or, with Pair, two integers side by side.
	Key          int64
	Pair, Shared bool
}
