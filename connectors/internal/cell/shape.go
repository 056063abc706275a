// Package cell gives types to values that arrive as text, and reads them. It guesses nothing that could lose a digit
// or swap a day for a month.
package cell

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/types"
)

// Shape is a set of ways to read a text. That of a column is what all its values have in common.
type Shape uint16

// The ways. A date can also be read as a timestamp, and an integer as a number.
const (
	Bool Shape = 1 << iota
	Integer
	// Point and Comma are numbers, by their decimal mark.
	Point
	Comma
	Date
	Timestamp
	// Instant is a timestamp with a zone.
	Instant
	Time
	// DayFirst and MonthFirst are the orders in which a date or a timestamp makes sense. One that starts with its year has both.
	DayFirst
	MonthFirst

	Marks  = Point | Comma
	Orders = DayFirst | MonthFirst
	// Unseen is the shape of a column without values.
	Unseen = ^Shape(0)
)

// ShapeOf returns the ways to read a text, of which there may be none.
func ShapeOf(text []byte) Shape {
	text = bytes.TrimSpace(text)
	if _, ok := readInteger(text); ok {
		return Integer | Marks
	} else if _, ok := readBool(text); ok {
		return Bool
	} else if isTime(text) {
		return Time
	}
	var scratch [48]byte
	var shape Shape
	for _, mark := range [...]Shape{Point, Comma} {
		if _, ok := appendNumber(scratch[:0], text, mark); ok {
			shape |= mark
		}
	}
	if shape != 0 {
		return shape
	}
	return readMoment(text).shape()
}

// ISOShapeOf is ShapeOf where only the dates and timestamps of ISO 8601 count.
func ISOShapeOf(text []byte) Shape {
	if len(text) < len("2006-01-02") || text[4] != '-' || text[7] != '-' {
		return 0
	}
	return readMoment(text).shape()
}

// Type returns the narrowest type that holds every value of the shape.
func (s Shape) Type() types.Type {
	if s&Orders == 0 {
		s &^= Date | Timestamp | Instant
	}
	for _, fit := range [...]struct {
		shape Shape
		oid   types.OID
	}{
		{Bool, types.Bool}, {Integer, types.Int8}, {Marks, types.Numeric}, {Date, types.Date},
		{Timestamp, types.Timestamp}, {Instant, types.Timestamptz}, {Time, types.Time},
	} {
		if s&fit.shape != 0 && s != Unseen {
			return types.Of(fit.oid)
		}
	}
	return types.Of(types.Text)
}

// Narrow returns what is left of some choices, Marks or Orders, by the evidence of columns. Columns that disagree prove nothing.
func Narrow(choices Shape, columns []Shape) Shape {
	left := choices
	for _, s := range columns {
		if s&choices != 0 {
			left &= s
		}
	}
	if left == 0 {
		return choices
	}
	return left
}

func readBool(text []byte) (value, ok bool) {
	value = len(text) == 4 && bytes.EqualFold(text, []byte("true"))
	return value, value || len(text) == 5 && bytes.EqualFold(text, []byte("false"))
}

// Names returns a column's name for each of a source's: one that SQL can spell, and that no other column has.
func Names(keys []string) []string {
	const longest = 63
	names, taken := make([]string, len(keys)), map[string]bool{}
	for i, key := range keys {
		if key = strings.ReplaceAll(key, "\x00", ""); key == "" {
			key = "column" + strconv.Itoa(i+1)
		}
		for n, suffix := 2, ""; names[i] == ""; n, suffix = n+1, "_"+strconv.Itoa(n) {
			if name := strings.ToValidUTF8(key[:min(len(key), longest-len(suffix))], "") + suffix; name != "" && !taken[name] {
				names[i], taken[name] = name, true
			}
		}
	}
	return names
}
