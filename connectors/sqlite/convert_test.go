package sqlite

import (
	"testing"

	"github.com/pgweir/pgweir/sql/types"
)

func TestConvert(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		declared string
		stored   any
		want     string
	}{
		{"unsigned big int", int64(-1), "-1"},
		{"INTEGER", 1.5, refused},
		{"INTEGER", "", refused},
		{"DOUBLE", int64(2), "2"},
		{"DOUBLE", int64(1<<53 + 1), refused},
		{"VARCHAR(1)", "long", "long"},
		{"TEXT", "\xff", refused},
		{"TEXT", []byte("a"), refused},
		{"POINT", "(1,2)", "(1,2)"},
		{"BLOB", []byte{1}, `\x01`},
		{"BOOLEAN", "false", "f"},
		{"BOOLEAN", int64(2), refused},
		{"decimal(10, 2)", 0.30000000000000004, "0.30"},
		{"decimal(10, 2)", 1.005, refused},
		{"decimal(3)", int64(1000), refused},
		{"NUMERIC", 1e20, "100000000000000000000"},
		{"DATE", "1999-01-02 00:00:00+00:00", "1999-01-02"},
		{"DATE", "1999-01-02 10:00:00", refused},
		{"DATETIME", "2020-01-02T03:04:05.5+01:00", "2020-01-02 02:04:05.5"},
		{"DATETIME", "now", refused},
		{"DATETIME", int64(1700000000), refused},
	} {
		typ, _ := columnType(c.declared)
		got := refused
		if d, fits := convert(c.stored, typ); fits {
			got = string(typ.Codec().AppendText(nil, d, types.DefaultFormat()))
		}
		if got != c.want {
			t.Errorf("%v as %s: got %s, want %s", c.stored, c.declared, got, c.want)
		}
	}
}
