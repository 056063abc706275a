package define

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// signaturesTSV lists the functions, operators and casts of PostgreSQL 16; signatures.sql has the columns.
//
//go:embed signatures.tsv
var signaturesTSV string

// NewTable returns a table with the signatures of PostgreSQL 16, none of them implemented yet.
func NewTable() Table {
	t := Table{new(function.Registry)}
	for f := range postgresSignatures() {
		t.Add(f)
	}
	return t
}

func postgresSignatures() iter.Seq[*function.Function] {
	kinds := map[string]function.Kind{
		"f": function.Scalar, "p": function.Operator, "c": function.Cast, "s": function.SetReturning,
		"a": function.Aggregate, "o": function.OrderedSet, "h": function.Hypothetical, "w": function.Window,
	}
	volatilities := map[string]function.Volatility{"i": function.Immutable, "s": function.Stable, "v": function.Volatile}
	contexts := map[string]function.CastContext{"i": function.Implicit, "a": function.Assignment, "e": function.Explicit}
	return func(yield func(*function.Function) bool) {
		for line := range strings.Lines(signaturesTSV) {
			col := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			f := &function.Function{
				Kind: kinds[col[0]], Name: col[1], Result: oidOf(col[3]), Volatility: volatilities[col[4]],
				Strict: col[5] == "t", Variadic: oidOf(col[6]), ArgNames: list(col[7], ","), Context: contexts[col[10]],
			}
			f.DirectArgs, _ = strconv.Atoi(col[10])
			for _, arg := range list(col[2], ",") {
				f.Args = append(f.Args, oidOf(arg))
			}
			for _, value := range list(col[8], ";") {
				value, _, _ = strings.Cut(value, "::")
				f.Defaults = append(f.Defaults, strings.Trim(value, "'"))
			}
			for _, out := range list(col[9], ",") {
				name, typeName, _ := strings.Cut(out, " ")
				f.Out = append(f.Out, types.Field{Name: name, Type: types.Of(oidOf(typeName))})
			}
			if !yield(f) {
				return
			}
		}
	}
}

func oidOf(name string) types.OID {
	oid, _ := types.ByName(name)
	return oid
}

func list(s, separator string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(s, separator)
}
