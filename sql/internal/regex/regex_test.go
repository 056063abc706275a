package regex

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

func TestLongSearchWatchesContext(t *testing.T) {
	re, err := Compile(`^(a*)*(a*)(a*)\1\2\3b?c$`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	re.Reset(ctx, strings.Repeat("a", 100_000)+"c")
	if m, err := re.Find(0); m != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestHugeExpressionsAreRefused(t *testing.T) {
	for _, pattern := range []string{
		strings.Repeat("(", 1_000_000),
		strings.Repeat("(a)", 1_000_000),
		strings.Repeat("(", 100) + "a" + strings.Repeat(")+", 100),
	} {
		if _, err := Compile(pattern, Options{}); !sqlerr.Is(err, sqlerr.InvalidRegularExpression) {
			t.Errorf("%.20s…: got %v", pattern, err)
		}
	}
}
