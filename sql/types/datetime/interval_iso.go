package datetime

import (
	"math"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
)

// isoHalf describes what stands before or after the T of an ISO 8601 interval.
type isoHalf struct {
	designators map[byte]civil.Unit
	// The alternative form has three units, either with a separator or packed into so many digits.
	units        [3]civil.Unit
	separator    byte
	packedDigits int
	// packedFraction is the unit of a fraction in the packed form.
	packedFraction civil.Unit
}

var (
	isoDate = isoHalf{
		designators: map[byte]civil.Unit{'Y': civil.Years, 'M': civil.Months, 'W': civil.Weeks, 'D': civil.Days},
		units:       [3]civil.Unit{civil.Years, civil.Months, civil.Days},
		separator:   '-', packedDigits: 8, packedFraction: civil.Days,
	}
	isoTime = isoHalf{
		designators: map[byte]civil.Unit{'H': civil.Hours, 'M': civil.Minutes, 'S': civil.Seconds},
		units:       [3]civil.Unit{civil.Hours, civil.Minutes, civil.Seconds},
		separator:   ':', packedDigits: 6, packedFraction: civil.Microseconds,
	}
)

// parseISOInterval reads P1Y2M3DT4H5M6S, P0001-02-03T04:05:06 or P00010203T040506.
func parseISOInterval(text string) (sum intervalSum, err error) {
	if len(text) < 2 || text[0] != 'P' {
		return sum, errSyntax
	}
	half := isoDate
	for piece := range strings.SplitSeq(text[1:], "T") {
		if err := half.read(piece, &sum); err != nil {
			return sum, err
		}
		half = isoTime
	}
	return sum, nil
}

func (h isoHalf) read(text string, sum *intervalSum) error {
	for rest := text; rest != ""; {
		whole, fraction, after, err := cutISONumber(rest)
		if err != nil {
			return err
		}
		unit, designated := h.designators[scan.First(after)]
		digits, _ := scan.While(strings.TrimPrefix(text, "-"), scan.IsDigit)
		switch {
		case designated:
		case rest != text || after != "" && after[0] != h.separator:
			return errSyntax
		case after == "" && len(digits) == h.packedDigits:
			for i, amount := range [...]int64{whole / 10000, whole / 100 % 100, whole % 100} {
				if err := sum.add(h.units[i], amount, 0); err != nil {
					return err
				}
			}
			return sum.add(h.packedFraction, 0, fraction)
		default:
			return h.readSeparated(text, sum)
		}
		if err := sum.add(unit, whole, fraction); err != nil {
			return err
		}
		rest = after[1:]
	}
	return nil
}

func (h isoHalf) readSeparated(text string, sum *intervalSum) error {
	for _, unit := range h.units {
		whole, fraction, rest, err := cutISONumber(text)
		if err != nil {
			return err
		}
		if err := sum.add(unit, whole, fraction); err != nil || rest == "" {
			return err
		}
		if rest[0] != h.separator {
			break
		}
		text = rest[1:]
	}
	return errSyntax
}

func cutISONumber(s string) (whole int64, fraction float64, rest string, err error) {
	const maxExact = 1e15
	f, rest, inRange := scan.Float(s, 64)
	if rest == s || !inRange || s[0] == '+' || scan.IsLetter(s[0]) {
		return 0, 0, "", errSyntax
	}
	if math.IsNaN(f) || math.Abs(f) > maxExact {
		return 0, 0, "", errField
	}
	return int64(f), f - math.Trunc(f), rest, nil
}
