package settings

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

const maxInt = math.MaxInt32

// change is an attempt to set a parameter.
type change struct{ name, value, current string }

func (c change) invalid() *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, c.name, c.value)
}

// checker checks a value, and returns it as SHOW will print it.
type checker func(change) (string, error)

// acceptor is the type of a parameter's values.
type acceptor struct {
	// kind is the type's name in pg_settings.
	kind string
	// check is nil for a parameter that cannot be changed.
	check     checker
	words     []string
	low, high string
	units     []unit
}

func text(check checker) acceptor { return acceptor{kind: "string", check: check} }

// constant has the type of another acceptor, and accepts nothing.
func constant(like acceptor) acceptor {
	like.check = nil
	return like
}

var (
	anyText = text(func(c change) (string, error) { return c.value, nil })
	boolean = acceptor{kind: "bool", check: truth}
)

func truth(c change) (string, error) {
	value := strings.ToLower(c.value)
	abbreviates := func(word string) bool { return value != "" && value != "o" && strings.HasPrefix(word, value) }
	switch {
	case slices.ContainsFunc([]string{"true", "yes", "on", "1"}, abbreviates):
		return "on", nil
	case slices.ContainsFunc([]string{"false", "no", "off", "0"}, abbreviates):
		return "off", nil
	}
	return "", sqlerr.New(sqlerr.InvalidParameterValue, `parameter "%s" requires a Boolean value`, c.name)
}

// oneOf takes one of some words. If "on" is one, so are the other spellings of a Boolean.
func oneOf(words ...string) acceptor {
	return acceptor{kind: "enum", words: words, check: func(c change) (string, error) {
		value := strings.ToLower(c.value)
		if word, err := truth(c); err == nil {
			value = word
		}
		if !slices.Contains(words, value) {
			return "", c.invalid().WithHint("Available values: %s.", strings.Join(words, ", "))
		}
		return value, nil
	}}
}

// only narrows an acceptor to the values whose meaning the gateway can give.
func only(accept acceptor, supported ...string) acceptor {
	check := accept.check
	accept.check = func(c change) (string, error) {
		value, err := check(c)
		if err == nil && !slices.Contains(supported, value) {
			return "", sqlerr.Unsupported("%s = %s", c.name, parser.QuoteString(value)).
				WithHint("Supported values: %s.", strings.Join(supported, ", "))
		}
		return value, err
	}
	return accept
}

// unit is a unit of measure, with its size in the base unit.
type unit struct {
	name string
	size float64
}

// The units of each kind of quantity, largest first.
var (
	milliseconds = []unit{{"d", 86_400_000}, {"h", 3_600_000}, {"min", 60_000}, {"s", 1000}, {"ms", 1}, {"us", 0.001}}
	seconds      = []unit{{"d", 86_400}, {"h", 3600}, {"min", 60}, {"s", 1}, {"ms", 0.001}, {"us", 0.000001}}
	pages        = []unit{{"TB", 1 << 27}, {"GB", 1 << 17}, {"MB", 1 << 7}, {"kB", 1.0 / 8}, {"B", 1.0 / 8192}}
	kilobytes    = []unit{{"TB", 1 << 30}, {"GB", 1 << 20}, {"MB", 1 << 10}, {"kB", 1}, {"B", 1.0 / 1024}}
)

// parseQuantity reads a number with an optional unit, and returns it in the base unit.
func parseQuantity(spelled string, units []unit) (float64, bool) {
	spelled = strings.TrimSpace(spelled)
	if n, err := strconv.ParseInt(spelled, 0, 64); err == nil {
		return float64(n), true
	}
	for _, u := range append([]unit{{"", 1}}, units...) {
		digits, ok := strings.CutSuffix(spelled, u.name)
		if n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64); ok && err == nil && !math.IsNaN(n) {
			return n * u.size, true
		}
	}
	return 0, false
}

// integer takes a whole number in a range, and prints it in the largest unit that divides it.
func integer(low, high int, units ...unit) acceptor {
	return acceptor{kind: "integer", low: strconv.Itoa(low), high: strconv.Itoa(high), units: units, check: func(c change) (string, error) {
		n, ok := parseQuantity(c.value, units)
		if n = math.RoundToEven(n); !ok || n > maxInt || n < -maxInt-1 {
			return "", c.invalid()
		}
		if int(n) < low || int(n) > high {
			base := strings.TrimRight(" "+baseUnit(units), " ")
			return "", sqlerr.New(sqlerr.InvalidParameterValue,
				`%d%s is outside the valid range for parameter "%s" (%d .. %d)`, int(n), base, c.name, low, high)
		}
		for _, u := range units {
			if n > 0 && math.Mod(n, u.size) == 0 {
				return strconv.Itoa(int(n/u.size)) + u.name, nil
			}
		}
		return strconv.Itoa(int(n)), nil
	}}
}

// baseUnit names the unit of size 1, which for pages is not one that a value may be given in.
func baseUnit(units []unit) string {
	if i := slices.IndexFunc(units, func(u unit) bool { return u.size == 1 }); i >= 0 {
		return units[i].name
	} else if units != nil {
		return "8kB"
	}
	return ""
}

func fraction(low, high float64) acceptor {
	spell := func(n float64) string { return strconv.FormatFloat(n, 'g', 6, 64) }
	return acceptor{kind: "real", low: spell(low), high: spell(high), check: func(c change) (string, error) {
		n, ok := parseQuantity(c.value, nil)
		if !ok {
			return "", c.invalid()
		}
		if n < low || n > high {
			return "", sqlerr.New(sqlerr.InvalidParameterValue,
				`%s is outside the valid range for parameter "%s" (%s .. %s)`, spell(n), c.name, spell(low), spell(high))
		}
		return spell(n), nil
	}}
}

// printable keeps a name that may reach a log to printable ASCII, and to the length of an identifier.
func printable(c change) (string, error) {
	const hex, maxLength = "0123456789abcdef", 63
	var clean []byte
	for _, b := range []byte(c.value[:min(len(c.value), maxLength)]) {
		if b < ' ' || b > '~' {
			clean = append(clean, '\\', 'x', hex[b>>4], hex[b&15])
		} else {
			clean = append(clean, b)
		}
	}
	return string(clean), nil
}

// encoding lets SQL_ASCII through, which means no conversion.
func encoding(c change) (string, error) {
	name := strings.NewReplacer("-", "", "_", "", "'", "").Replace(strings.ToUpper(c.value))
	if canonical, ok := map[string]string{"UTF8": "UTF8", "UNICODE": "UTF8", "SQLASCII": "SQL_ASCII"}[name]; ok {
		c.value = canonical
	}
	return only(anyText, "UTF8", "SQL_ASCII").check(c)
}

func nameList(c change) (string, error) {
	if _, ok := parser.SplitNames(c.value); !ok {
		return "", c.invalid().WithDetail("List syntax is invalid.")
	}
	return c.value, nil
}

func timeZone(c change) (string, error) {
	zone, err := datetime.LoadZone(c.value)
	if err != nil {
		return "", c.invalid()
	}
	return zone.Name(), nil
}

// dateStyle keeps the part of the current value that the new one leaves out.
func dateStyle(c change) (string, error) {
	s := datetime.DefaultSettings()
	if s.SetDateStyle(c.current) != nil || s.SetDateStyle(c.value) != nil {
		return "", c.invalid()
	}
	return s.DateStyle(), nil
}
