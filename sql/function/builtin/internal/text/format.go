package text

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func concat(c *function.Call, args []types.Datum) (types.Datum, error) {
	return concatFrom(c, args, 0, "")
}

func concatWithSeparator(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, nil
	}
	return concatFrom(c, args, 1, args[0].(string))
}

func concatFrom(c *function.Call, args []types.Datum, first int, separator string) (types.Datum, error) {
	values, argTypes, ok := value.Variadic(c, args, first)
	if !ok {
		return nil, nil
	}
	var result value.Buffer
	before := ""
	for i, d := range values {
		if d != nil {
			result.Add(before, value.Text(c, argTypes[i], d))
			before = separator
		}
	}
	return result.Result()
}

// formatter is one call of format.
type formatter struct {
	call   *function.Call
	values []types.Datum
	types  []types.Type
	// rest is the template that is still to be read, and next the argument that a plain specifier takes.
	rest   string
	next   int
	result value.Buffer
}

func format(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, nil
	}
	f := formatter{call: c, rest: args[0].(string)}
	f.values, f.types, _ = value.Variadic(c, args, 1)
	for f.result.Err() == nil {
		literal, rest, found := strings.Cut(f.rest, "%")
		f.result.Add(literal)
		if f.rest = rest; !found {
			break
		}
		if f.accept("%") {
			f.result.Add("%")
		} else if err := f.specifier(); err != nil {
			return nil, err
		}
	}
	return f.result.Result()
}

func (f *formatter) accept(prefix string) (found bool) {
	f.rest, found = strings.CutPrefix(f.rest, prefix)
	return found
}

func numberOutOfRange() error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "number is out of range")
}

func badSpecifier(message string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, message, args...).WithHint(`For a single "%%" use "%%%%".`)
}

// number reads digits, and returns -1 if there are none. Something must follow.
func (f *formatter) number() (int, error) {
	rest := strings.TrimLeft(f.rest, "0123456789")
	digits := f.rest[:len(f.rest)-len(rest)]
	n, err := strconv.ParseInt(digits, 10, 32)
	switch f.rest = rest; {
	case digits != "" && err != nil:
		return 0, numberOutOfRange()
	case rest == "":
		return 0, badSpecifier("unterminated format() type specifier")
	case digits == "":
		return -1, nil
	}
	return int(n), nil
}

// spec is %[position$][-][width or *[position$]]verb. A position of -1 means the next argument.
type spec struct {
	position, width, widthPosition int
	alignLeft, widthIsArgument     bool
}

func (f *formatter) parseSpec() (s spec, err error) {
	s.widthPosition = -1
	if s.position, err = f.number(); err != nil {
		return s, err
	}
	if s.position >= 0 && !f.accept("$") {
		return spec{position: -1, width: s.position}, nil
	}
	if s.position == 0 {
		return s, argumentZero()
	}
	for f.accept("-") {
		s.alignLeft = true
	}
	if s.widthIsArgument = f.accept("*"); !s.widthIsArgument {
		s.width, err = f.number()
		s.width = max(s.width, 0)
		return s, err
	}
	switch s.widthPosition, err = f.number(); {
	case err != nil || s.widthPosition < 0:
	case !f.accept("$"):
		err = sqlerr.New(sqlerr.InvalidParameterValue, `width argument position must be ended by "$"`)
	case s.widthPosition == 0:
		err = argumentZero()
	case f.rest == "":
		_, err = f.number()
	}
	return s, err
}

func argumentZero() error {
	return sqlerr.New(sqlerr.InvalidParameterValue, "format specifies argument 0, but arguments are numbered from 1")
}

func (f *formatter) argument(position int) (text string, null bool, err error) {
	if position > 0 {
		f.next = position - 1
	}
	if f.next >= len(f.values) {
		return "", false, sqlerr.New(sqlerr.InvalidParameterValue, "too few arguments for format()")
	}
	d, t := f.values[f.next], f.types[f.next]
	if f.next++; d == nil {
		return "", true, nil
	}
	return value.Text(f.call, t, d), false, nil
}

func (f *formatter) widthArgument(position int) (int, error) {
	text, null, err := f.argument(position)
	if null || err != nil {
		return 0, err
	}
	width, err := types.Of(types.Int4).Codec().Parse(text, f.call.Env.Format())
	if err != nil {
		return 0, err
	}
	if width.(int64) == math.MinInt32 {
		return 0, numberOutOfRange()
	}
	return int(width.(int64)), nil
}

func (f *formatter) specifier() error {
	s, err := f.parseSpec()
	if err != nil {
		return err
	}
	verb, size := utf8.DecodeRuneInString(f.rest)
	if f.rest = f.rest[size:]; !strings.ContainsRune("sIL", verb) {
		return badSpecifier(`unrecognized format() type specifier "%c"`, verb)
	}
	if s.widthIsArgument {
		if s.width, err = f.widthArgument(s.widthPosition); err != nil {
			return err
		}
	}
	text, null, err := f.argument(s.position)
	switch {
	case err != nil:
		return err
	case verb == 'I' && null:
		return sqlerr.New(sqlerr.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case verb == 'I':
		text = quoteIdent(text)
	case verb == 'L' && null:
		text = "NULL"
	case verb == 'L':
		text = quoteLiteral(text)
	}
	padding, err := repeat(" ", int64(max(s.width, -s.width)-utf8.RuneCountInString(text)))
	if s.alignLeft || s.width < 0 {
		f.result.Add(text, padding)
	} else {
		f.result.Add(padding, text)
	}
	return err
}
