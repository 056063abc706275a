package cell

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// Column says how to read a column's values.
type Column struct {
	Type types.Type
	// Inferred lets through only values of the type's Shape. PostgreSQL's own input would cut 007 to 7, and a timestamp to a date.
	Inferred bool
	// Style has the Marks and Orders that may be meant. Without a mark, numbers are in PostgreSQL's spelling alone.
	Style Shape
}

// Reader turns the texts of one column into PostgreSQL's binary form.
type Reader struct {
	Column
	codec types.Codec
	// formats has one that reads the day first, and one that reads the month first. No session's settings apply.
	formats     [2]*types.Format
	read        func(text []byte) ([]byte, error)
	out, number []byte
}

// NewReader returns a reader for one goroutine.
func NewReader(c Column) *Reader {
	r := &Reader{Column: c, codec: c.Type.Codec(), formats: [2]*types.Format{types.DefaultFormat(), types.DefaultFormat()}, out: []byte{}}
	_ = r.formats[0].SetDateStyle("DMY") // it is a valid style
	if r.Style&Orders == 0 {
		r.Style |= Orders
	}
	switch r.read = r.parse; c.Type.OID {
	case types.Text:
		r.read = func(text []byte) ([]byte, error) { return text, CheckText(text) }
	case types.Bool:
		r.read = r.readBool
	case types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8:
		if r.read = r.readNumber; c.Type.OID == types.Numeric && c.Type.Mod == types.NoMod && c.Style&Marks == 0 {
			r.read = r.readNumeric
		}
	case types.Date, types.Timestamp, types.Timestamptz:
		r.read = r.readMoment
	case types.Time:
		r.read = r.readTime
	default:
	}
	return r
}

// Read returns a value that is valid until the next call, and may share text's memory. text is not nil.
func (r *Reader) Read(text []byte) ([]byte, error) { return r.read(text) }

// CheckText says why bytes cannot be a text.
func CheckText(text []byte) error {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	return nil
}

// Misfit is the error for a value that differs from those from which its column's type was inferred.
func Misfit(text []byte, t types.Type) error {
	return sqlerr.New(sqlerr.InvalidTextRepresentation, "the value %.80q does not fit the inferred type %s", text, t)
}

func (r *Reader) datum(text []byte, format *types.Format) (types.Datum, error) {
	if err := CheckText(text); err != nil {
		return nil, err
	}
	return r.codec.Parse(string(text), format)
}

func (r *Reader) encode(value types.Datum, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	r.out = r.codec.AppendBinary(r.out[:0], value)
	return r.out, nil
}

func (r *Reader) parse(text []byte) ([]byte, error) {
	if r.Style&Orders == DayFirst {
		return r.encode(r.datum(text, r.formats[0]))
	}
	return r.encode(r.datum(text, r.formats[1]))
}

// otherwise reads a text that lacks the column's shape.
func (r *Reader) otherwise(text []byte) ([]byte, error) {
	if r.Inferred {
		return nil, Misfit(text, r.Type)
	}
	return r.parse(text)
}

func (r *Reader) readBool(text []byte) ([]byte, error) {
	if string(text) == "true" {
		return r.encode(true, nil)
	} else if string(text) == "false" {
		return r.encode(false, nil)
	} else if value, ok := readBool(bytes.TrimSpace(text)); ok {
		return r.encode(value, nil)
	}
	return r.otherwise(text)
}

func (r *Reader) readTime(text []byte) ([]byte, error) {
	if isTime(bytes.TrimSpace(text)) {
		return r.parse(text)
	}
	return r.otherwise(text)
}

// readNumeric is a short cut for an unconstrained numeric in PostgreSQL's spelling.
func (r *Reader) readNumeric(text []byte) ([]byte, error) {
	value, short := readShortDecimal(text)
	if !short {
		return r.readNumber(text)
	}
	r.out = value.AppendBinary(r.out[:0])
	return r.out, nil
}

func (r *Reader) readNumber(text []byte) ([]byte, error) {
	text = bytes.TrimSpace(text)
	n, whole := readInteger(text)
	switch oid := r.Type.OID; {
	case whole && oid == types.Int8:
		r.out = binary.BigEndian.AppendUint64(r.out[:0], uint64(n))
		return r.out, nil
	case whole && oid == types.Int4 && n == int64(int32(n)):
		r.out = binary.BigEndian.AppendUint32(r.out[:0], uint32(n))
		return r.out, nil
	case whole:
		return r.parse(text)
	}
	number, err := r.spell(text)
	if err != nil {
		return nil, err
	} else if number == nil && r.Style&Marks == Comma && bytes.IndexByte(text, '.') >= 0 && !r.Inferred {
		return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "%.80q is no number with a decimal comma", text)
	} else if number == nil {
		return r.otherwise(text)
	}
	if oid := r.Type.OID; oid == types.Int2 || oid == types.Int4 || oid == types.Int8 {
		// Many programs write 1.0 for 1.
		if integer, fraction, _ := bytes.Cut(number, []byte(".")); len(bytes.Trim(fraction, "0")) == 0 && len(integer) > 0 {
			number = integer
		}
		if _, fits := readInteger(number); !fits {
			return r.otherwise(number)
		}
	}
	if r.Type.OID == types.Numeric && r.Type.Mod == types.NoMod {
		if value, short := readShortDecimal(number); short {
			r.out = value.AppendBinary(r.out[:0])
			return r.out, nil
		}
	}
	return r.parse(number)
}

// spell returns a number as PostgreSQL writes it, or nil.
func (r *Reader) spell(text []byte) (number []byte, _ error) {
	if r.Style&Marks == 0 {
		return text, nil
	}
	r.number = r.number[:0]
	for _, mark := range [...]Shape{Point, Comma} {
		if r.Style&mark == 0 {
			continue
		}
		start, ok := len(r.number), false
		if r.number, ok = appendNumber(r.number, text, mark); ok && number != nil && !bytes.Equal(number, r.number[start:]) {
			return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "the number %q is ambiguous: it may be %s or %s", text, number, r.number[start:]).
				WithHint("Set the option DECIMAL to '.' or ','.")
		} else if ok {
			number = r.number[start:]
		}
	}
	return number, nil
}

func (r *Reader) readMoment(text []byte) ([]byte, error) {
	text = bytes.TrimSpace(text)
	m, need := readMoment(text), Instant
	switch r.Type.OID {
	case types.Date:
		need = Date
	case types.Timestamp:
		need = Timestamp
	default:
	}
	orders := m.orders & r.Style
	if orders == 0 || m.shape()&need == 0 || r.Type.Mod != types.NoMod {
		return r.parseMoment(text)
	} else if orders == Orders && m.days[0] != m.days[1] {
		return nil, ambiguousDate(text)
	}
	day := m.days[0]
	if orders == MonthFirst {
		day = m.days[1]
	}
	if need == Date {
		r.out = binary.BigEndian.AppendUint32(r.out[:0], uint32(day))
	} else {
		r.out = binary.BigEndian.AppendUint64(r.out[:0], uint64(int64(day)*datetime.MicrosPerDay+m.micros))
	}
	return r.out, nil
}

var relativeDay = regexp.MustCompile(`(?i)now|today|tomorrow|yesterday`)

// parseMoment reads the forms that only PostgreSQL's input knows.
func (r *Reader) parseMoment(text []byte) ([]byte, error) {
	if !r.Inferred && relativeDay.Match(text) {
		return nil, sqlerr.New(sqlerr.InvalidDatetimeFormat, "%.80q names no fixed time", text)
	} else if r.Inferred || r.Style&Orders != Orders {
		return r.otherwise(text)
	}
	dayFirst, err := r.datum(text, r.formats[0])
	if monthFirst, other := r.datum(text, r.formats[1]); other == nil && err != nil {
		return r.encode(monthFirst, nil)
	} else if other == nil && dayFirst != monthFirst && !bytes.Contains(text[:min(len(text), 3)], []byte(".")) {
		return nil, ambiguousDate(text)
	}
	return r.encode(dayFirst, err)
}

func ambiguousDate(text []byte) error {
	return sqlerr.New(sqlerr.InvalidDatetimeFormat, "the date %.80q is ambiguous: its day or its month may come first", text).
		WithHint("Set the option DATE_ORDER to 'DMY' or 'MDY'.")
}
