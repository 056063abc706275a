package formatting

import (
	"cmp"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// slot is a field that patterns read into. One that holds 0 counts as not given.
type slot int

const (
	slotIgnored slot = iota
	slotCentury
	slotYear
	slotMonth
	slotWeek
	slotMonthWeek
	slotYearDay
	slotDay
	slotWeekday // from Sunday as 1
	slotJulian
	slotHour
	slotMinute
	slotSecond
	slotSecondOfDay
	slotMilli
	slotMicro
	slotZoneHour
	slotZoneMinute
	slotPM
	slotBC
	slotCount
)

// dateReader fills slots from a text. It keeps the first error.
type dateReader struct {
	text, rest string
	err        error
	// exact is set by FX. Without it spaces are free, and skipped counts those that no node has claimed.
	exact   bool
	skipped int

	slots                         [slotCount]int
	convention                    convention
	yearDigits, precision         int
	twelveHour, hasZone, zoneWest bool
}

func (t dateTemplate) read(text string) (*dateReader, error) {
	r := &dateReader{text: text, rest: text}
	for i, n := range t {
		if r.rest == "" || r.err != nil {
			break
		}
		if (n.datePattern != nil || i == 0) && !strings.EqualFold(n.text, "FX") {
			r.skipSpaces()
		}
		if n.datePattern == nil {
			r.literal(n)
		} else {
			r.pattern(n)
		}
	}
	return r, r.err
}

func (r *dateReader) skipSpaces() {
	if !r.exact {
		rest := scan.SkipSpaces(r.rest)
		r.rest, r.skipped = rest, r.skipped+len(r.rest)-len(rest)
	}
}

// literal passes over one character, whatever it is. A separator passes only over a separator.
func (r *dateReader) literal(n dateNode) {
	missing := r.skipped > 0
	if n.separator {
		missing = !isSeparator(scan.First(r.rest))
	}
	if missing && !r.exact {
		r.skipped--
	} else {
		r.rest = skipChars(r.rest, 1)
	}
}

func (r *dateReader) pattern(n dateNode) {
	switch r.convention = cmp.Or(r.convention, n.convention); {
	case n.convention != anyConvention && n.convention != r.convention:
		r.fail(errFormat("invalid combination of date conventions").
			WithHint("Do not mix Gregorian and ISO week date conventions in a formatting template."))
	case n.read == nil:
		r.fail(sqlerr.New(sqlerr.FeatureNotSupported, `formatting field "%s" is only supported in to_char`, n.text))
	default:
		n.read(n, r)
	}
	if n.digits && n.ordinal != "" {
		r.rest = skipChars(r.rest, len(n.ordinal))
	}
	r.skipped = 0
	r.skipSpaces()
}

func (r *dateReader) fail(err error) { r.err = cmp.Or(r.err, err) }

func errFormat(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidDatetimeFormat, format, args...)
}

func errValue(n dateNode, value string) *sqlerr.Error {
	return errFormat(`invalid value "%s" for "%s"`, strings.ToValidUTF8(value, ""), n.text)
}

func (r *dateReader) set(n dateNode, to slot, value int) {
	if old := r.slots[to]; old != 0 && old != value && to != slotIgnored {
		r.fail(errFormat(`conflicting values for "%s" field in formatting string`, n.text).
			WithDetail("This value contradicts a previous setting for the same field type."))
	}
	r.slots[to] = value
	r.twelveHour = r.twelveHour || to == slotPM
	r.hasZone = r.hasZone || to == slotZoneHour || to == slotZoneMinute
}

// number reads an integer into a slot, and returns how many characters it took.
func (r *dateReader) number(n dateNode, to slot, width int) int {
	const hint = `If your source string is not fixed-width, try using the "FM" modifier.`
	start := scan.SkipSpaces(r.rest)
	field := start[:min(width, len(start))]
	value, rest, fits := scan.Int(r.rest, 32)
	if !n.delimited {
		value, rest, fits = scan.Int(field, 32)
		used := len(field) - len(rest)
		if rest = start[used:]; len(field) < width {
			r.fail(errFormat(`source string too short for "%s" formatting field`, n.text).
				WithDetail("Field requires %d characters, but only %d remain.", width, len(field)).WithHint(hint))
		} else if used > 0 && used < width {
			r.fail(errValue(n, field).
				WithDetail("Field requires %d characters, but only %d could be parsed.", width, used).WithHint(hint))
		}
	}
	taken := len(r.rest) - len(rest)
	if r.rest = rest; taken == 0 {
		r.fail(errValue(n, field).WithDetail("Value must be an integer."))
	} else if !fits {
		r.fail(sqlerr.New(sqlerr.DatetimeFieldOverflow, `value for "%s" in source string is out of range`, n.text).
			WithDetail("Value must be in the range -2147483648 to 2147483647."))
	}
	r.set(n, to, value)
	return taken
}

func readNumber(to slot, width int) func(dateNode, *dateReader) {
	return func(n dateNode, r *dateReader) { r.number(n, to, cmp.Or(width, len(n.text))) }
}

func readHour12(n dateNode, r *dateReader) {
	r.number(n, slotHour, 2)
	r.twelveHour = true
}

func readISOWeekday(n dateNode, r *dateReader) {
	r.number(n, slotWeekday, 1)
	if r.slots[slotWeekday]++; r.slots[slotWeekday] > 7 {
		r.slots[slotWeekday] = 1
	}
}

// readFraction reads digits that follow the decimal point, so that 3 is 300 milliseconds.
func readFraction(to slot, width int) func(dateNode, *dateReader) {
	return func(n dateNode, r *dateReader) {
		full := 6
		if to == slotMilli {
			full = 3
		}
		if _, rounds := scan.CutFold(n.text, "FF"); rounds {
			r.precision = width
		}
		taken := r.number(n, to, width)
		r.slots[to] *= pow10(max(full-taken, 0))
	}
}

// readYear completes a short year to the one nearest 2020.
func readYear(width int) func(dateNode, *dateReader) {
	return func(n dateNode, r *dateReader) {
		if r.yearDigits = width; r.number(n, slotYear, width) >= 4 || width == 4 {
			return
		}
		switch year := &r.slots[slotYear]; {
		case *year >= 70 && *year < 100:
			*year += 1900
		case *year < 520:
			*year += 2000
		default:
			*year += 1000
		}
	}
}

func readGroupedYear(n dateNode, r *dateReader) {
	thousands, rest, fits := scan.Int(r.rest, 16)
	rest, grouped := strings.CutPrefix(rest, ",")
	rest = scan.SkipSpaces(rest)
	field := rest[:min(3, len(rest))]
	years, unused, _ := scan.Int(field, 16)
	if !fits || !grouped || unused == field || r.rest[0] == ',' {
		r.fail(errFormat(`invalid input string for "Y,YYY"`))
	}
	r.rest, r.yearDigits = rest[len(field)-len(unused):], 4
	r.set(n, slotYear, thousands*1000+years)
}

// readZoneHour takes back a minus sign that was passed over as a separator.
func readZoneHour(n dateNode, r *dateReader) {
	if c := scan.First(r.rest); c == '+' || c == '-' || c == ' ' {
		r.zoneWest, r.rest = c == '-', r.rest[1:]
	} else {
		r.zoneWest = r.skipped > 0 && strings.HasSuffix(r.text[:len(r.text)-len(r.rest)], "-")
	}
	r.number(n, slotZoneHour, 2)
}

// readWord takes the longest name that fits. Months and weekdays count from 1, and flags from 0.
func readWord(to slot, names []string) func(dateNode, *dateReader) {
	first := 1
	if to == slotPM || to == slotBC {
		first = 0
	}
	return func(n dateNode, r *dateReader) {
		index, length := 0, 0
		for i, name := range names {
			if _, ok := scan.CutFold(r.rest, name); ok && len(name) > length {
				index, length = i, len(name)
			}
		}
		if length == 0 {
			value, _ := scan.While(r.rest, func(c byte) bool { return !scan.IsSpace(c) })
			r.fail(errValue(n, value).WithDetail("The given value did not match any of the allowed values for this field."))
		}
		r.rest = r.rest[length:]
		r.set(n, to, first+index)
	}
}
