package formatting

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// numberReader collects a sign and digits. Each node of the template takes about one character.
type numberReader struct {
	*numberTemplate
	rest string
	// sign is a space until one is read.
	sign            byte
	digits          []byte
	count, decimals int
	afterPoint      bool
}

func toNumber(_ *function.Call, t *numberTemplate, text string) (types.Datum, error) {
	if len(t.nodes) == 0 {
		return nil, nil
	}
	for _, pattern := range []string{"EEEE", "RN"} {
		if t.has[pattern] {
			return nil, sqlerr.New(sqlerr.FeatureNotSupported, `"%s" not supported for input`, pattern)
		}
	}
	r := numberReader{numberTemplate: t, rest: text, sign: ' '}
	for _, n := range t.nodes {
		r.node(n)
	}
	v, err := numeric.Parse(string(r.sign) + strings.TrimSuffix(string(r.digits), "."))
	if err != nil {
		return nil, err
	}
	if v, err = v.Constrain(t.whole+t.shift+r.decimals, r.decimals); err != nil || !t.has["V"] {
		return v, err
	}
	factor, err := numeric.FromInt(10).Pow(numeric.FromInt(int64(-t.shift)))
	if err != nil {
		return nil, err
	}
	return v.Mul(factor)
}

func (r *numberReader) node(n numberNode) {
	switch n.pattern {
	case "":
		r.rest = skipChars(r.rest, 1)
	case "9", "0", ".":
		r.place(n)
		r.rest = skipChars(r.rest, 1)
	case ",":
		if !r.has["FM"] {
			r.rest = strings.TrimPrefix(r.rest, ",")
		}
	case "L":
		r.skipDecoration(1)
	case "TH":
		if !r.has["."] {
			r.skipDecoration(2)
		}
	case "MI", "PL", "SG":
		if c := scan.First(r.rest); c == '-' && n.pattern != "PL" || c == '+' && n.pattern != "MI" {
			r.sign, r.rest = c, r.rest[1:]
		} else {
			r.skipDecoration(1)
		}
	}
}

// skipDecoration passes over so many characters, but none that could be part of the number.
func (r *numberReader) skipDecoration(count int) {
	for ; count > 0 && strings.IndexByte("0123456789.,+-", scan.First(r.rest)) < 0; count-- {
		r.rest = skipChars(r.rest, 1)
	}
}

func isSign(c byte) bool { return c == '+' || c == '-' }

// place reads a digit or the point, with a sign on either side. It leaves its last character for the caller to pass.
func (r *numberReader) place(n numberNode) {
	r.rest = strings.TrimPrefix(r.rest, " ")
	if c := scan.First(r.rest); r.sign == ' ' && r.count == 0 && n.pattern != "." {
		if c == '<' && r.has["PR"] {
			c = '-'
		}
		if isSign(c) {
			r.sign, r.rest = c, r.rest[1:]
		}
	}
	c, taken := scan.First(r.rest), true
	switch {
	case scan.IsDigit(c) && r.afterPoint && r.decimals == r.fraction:
		return
	case scan.IsDigit(c):
		if r.count++; r.afterPoint {
			r.decimals++
		}
	case c == '.' && r.has["."] && !r.afterPoint:
		r.afterPoint = true
	default:
		taken = false
	}
	if taken {
		r.digits = append(r.digits, c)
	}
	switch {
	case r.sign != ' ' || r.count == 0:
	case taken && r.has["S"] && isSign(scan.First(r.rest[1:])):
		r.sign, r.rest = r.rest[1], r.rest[1:]
	case isSign(c) && (r.placesMinus() || r.has["PL"]):
		r.sign = c
	}
}
