package function

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/types"
)

// signaturesTSV lists the functions, operators and casts of PostgreSQL 16; signatures.sql has the columns.
//
//go:embed signatures.tsv
var signaturesTSV string

func postgresSignatures() iter.Seq[*Function] {
	kinds := map[string]Kind{
		"f": Scalar, "p": Operator, "c": Cast, "s": SetReturning,
		"a": Aggregate, "o": OrderedSet, "h": Hypothetical, "w": Window,
	}
	volatilities := map[string]Volatility{"i": Immutable, "s": Stable, "v": Volatile}
	contexts := map[string]CastContext{"i": Implicit, "a": Assignment, "e": Explicit}
	return func(yield func(*Function) bool) {
		for line := range strings.Lines(signaturesTSV) {
			col := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			f := &Function{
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
