package dialect

import (
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// PostgreSQL rounds a quotient to about 16 digits, at a scale that it picks by the leading digits of the operands in base
// 10000. Trino is made to pick the same one. All its quotients then have the scale of the longest, so they can be
// compared and computed with, but not returned.

// quotientScale suits quotients from about 1e-8 to 1e14. Any other is an error, after which the query starts again without it.
const quotientScale = 24

// quotient divides two numbers of fixed scales, in Trino's SQL.
func (w *writer) quotient(dividend, divisor value) value {
	const groupDigits, significant = 4, 16
	a, b := w.fitting(dividend.digits), w.fitting(divisor.digits)
	if a.varies || b.varies || max(a.scale, b.scale) > quotientScale {
		w.refuse("a %s source does not divide numbers of varying scale as PostgreSQL does", w.name)
	}
	atScale := func(sql string, scale int) string {
		return fmt.Sprintf("CAST(%s AS DECIMAL(%d,%d))", sql, w.decimals.precision, scale)
	}
	// A lambda names values that are needed several times.
	let := func(names, first, second, body string) string {
		return fmt.Sprintf("zip_with(ARRAY[%s], ARRAY[%s], (%s) -> %s)[1]", first, second, names, body)
	}
	groups := func(scale int) int { return (scale + groupDigits - 1) / groupDigits }
	text := func(name string, scale int) string {
		return fmt.Sprintf("ltrim(replace(CAST(abs(%s) AS VARCHAR), '.'), '0') || '%s'", name, strings.Repeat("0", groups(scale)*groupDigits-scale))
	}
	leading := func(name string) string {
		return "CAST(substr(" + name + ", 1, (length(" + name + ") - 1) % 4 + 1) AS INTEGER)"
	}
	weight := let("x, y", text("a", a.scale), text("b", b.scale),
		fmt.Sprintf("(length(x) + 3) / 4 - (length(y) + 3) / 4 - IF(%s <= %s, 1, 0)", leading("x"), leading("y")))
	var cases strings.Builder
	for scale := groupDigits; scale <= quotientScale; scale += groupDigits {
		fmt.Fprintf(&cases, " WHEN %d THEN %s", (significant-scale)/groupDigits+groups(a.scale)-groups(b.scale),
			atScale(atScale("a", max(scale, a.scale, b.scale))+" / b", quotientScale))
	}
	body := fmt.Sprintf("IF(a <> 0 AND b <> 0, CASE %s%s ELSE fail('%s: a quotient has too many digits') END, %s)",
		weight, &cases, sqlerr.StatementTooComplex, atScale("a / b", quotientScale))
	return value{
		sql:    let("a, b", atScale(dividend.sql, a.scale), atScale(divisor.sql, b.scale), body),
		digits: digits{known: true, whole: w.decimals.precision - quotientScale, scale: quotientScale, varies: true},
	}
}
