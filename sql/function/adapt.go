package function

import "github.com/pgweir/pgweir/sql/types"

// Of1 adapts a typed Go function of one argument. The adapters suit strict functions, which never see NULL.
func Of1[A, R any](f func(A) (R, error)) Eval {
	return func(_ *Call, args []types.Datum) (types.Datum, error) { return f(args[0].(A)) }
}

// Of2 adapts a typed Go function of two arguments.
func Of2[A, B, R any](f func(A, B) (R, error)) Eval {
	return func(_ *Call, args []types.Datum) (types.Datum, error) { return f(args[0].(A), args[1].(B)) }
}

// Of3 adapts a typed Go function of three arguments.
func Of3[A, B, C, R any](f func(A, B, C) (R, error)) Eval {
	return func(_ *Call, args []types.Datum) (types.Datum, error) {
		return f(args[0].(A), args[1].(B), args[2].(C))
	}
}

// Pure1 adapts a function of one argument that cannot fail.
func Pure1[A, R any](f func(A) R) Eval {
	return func(_ *Call, args []types.Datum) (types.Datum, error) { return f(args[0].(A)), nil }
}

// Pure2 adapts a function of two arguments that cannot fail.
func Pure2[A, B, R any](f func(A, B) R) Eval {
	return func(_ *Call, args []types.Datum) (types.Datum, error) { return f(args[0].(A), args[1].(B)), nil }
}
