package sqlerr

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestEveryErrorHasACode(t *testing.T) {
	for err, want := range map[error]Code{
		fmt.Errorf("wrapped: %w", New(DivisionByZero, "division by zero")): DivisionByZero,
		Unsupported("TABLESAMPLE"):  FeatureNotSupported,
		context.Canceled:            QueryCanceled,
		errors.New("anything else"): InternalError,
	} {
		if got := From(err).Code; got != want {
			t.Errorf("%v has the code %s, want %s", err, got, want)
		}
	}
}

func TestFirstPositionStays(t *testing.T) {
	shared := New(SyntaxError, "bad")
	if got := shared.At(3).At(9).Position; got != 3 || shared.Position != 0 {
		t.Errorf("the copy points at %d and the original at %d", got, shared.Position)
	}
}

func TestClosest(t *testing.T) {
	names := []string{"customer", "customers", "größe", "id"}
	for typed, want := range map[string]string{"custmer": "customer", "customerss": "customers", "grösse": "größe", "x": "", "orders": ""} {
		if got, found := Closest(typed, names); got != want || found != (want != "") {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}
