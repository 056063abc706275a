package copyformat

import (
	"bytes"
	"strconv"
	"strings"
)

func (r *reader) skipHeader() (more bool, err error) {
	if !r.Header {
		return true, nil
	}
	if more, err = r.readLine(); !more || err != nil || !r.MatchHeader {
		return more, err
	}
	if err := r.split(false); err != nil {
		return false, err
	}
	if len(r.fields) != len(r.columns) {
		return false, malformed("wrong number of fields in header line: got %d, expected %d", len(r.fields), len(r.columns))
	}
	for i, c := range r.columns {
		if string(r.fields[i]) != c.Name {
			return false, malformed(`column name mismatch in header line field %d: got "%s", expected "%s"`, i+1, r.fields[i], c.Name)
		}
	}
	return true, nil
}

// nextLine reads a row of the text or CSV format into fields.
func (r *reader) nextLine() (more bool, err error) {
	if r.plain = r.readPlainLine(); !r.plain {
		if more, err = r.readLine(); !more || err != nil {
			return false, err
		}
	}
	if r.fields = r.fields[:0]; len(r.columns) > 0 || len(r.raw) > 0 {
		err = r.split(true)
	}
	switch r.misshapen = err == nil && len(r.fields) != len(r.columns); {
	case err != nil:
		return false, err
	case len(r.fields) > len(r.columns):
		return false, malformed("extra data after last expected column")
	case len(r.fields) < len(r.columns):
		return false, malformed(`missing data for column "%s"`, r.columns[len(r.fields)].Name)
	}
	return true, nil
}

// readPlainLine takes the usual line at once: one that has arrived whole, and has neither quotes nor escapes.
func (r *reader) readPlainLine() bool {
	arrived, _ := r.in.Peek(r.in.Buffered())
	line, _, whole := bytes.Cut(arrived, []byte{'\n'})
	if !whole || r.newline == "" || r.newline == "\r" {
		return false
	}
	length := len(line) + 1
	if r.newline == "\r\n" {
		if line, whole = bytes.CutSuffix(line, []byte{'\r'}); !whole {
			return false
		}
	}
	if bytes.IndexByte(line, '\r') >= 0 || bytes.IndexByte(line, '\\') >= 0 || r.CSV && bytes.IndexByte(line, r.Quote) >= 0 {
		return false
	}
	r.raw, r.line = append(r.raw[:0], line...), r.line+1
	_, _ = r.in.Discard(length) // it has arrived
	return true
}

// readLine reads up to a line break that is neither escaped nor quoted into raw, and reports whether there was a line.
func (r *reader) readLine() (more bool, err error) {
	r.raw, r.line = r.raw[:0], r.line+1
	for escaped, quoted := false, false; len(r.raw) < maxRow; {
		b, err := r.in.ReadByte()
		switch {
		case err != nil && atEnd(err):
			return len(r.raw) > 0 && string(r.raw) != endMarker, nil
		case err != nil:
			return false, err
		case escaped:
			escaped = false
		case !r.CSV && b == '\\', quoted && b == r.Escape && b != r.Quote:
			escaped = true
		case r.CSV && b == r.Quote:
			quoted = !quoted
		case quoted && b == '\n' && r.newline != "\r":
			r.line++
		case !quoted && (b == '\n' || b == '\r'):
			return string(r.raw) != endMarker, r.endLine(b)
		}
		r.raw = append(r.raw, b)
	}
	return false, rowTooLong()
}

// endLine reads the rest of a line break. One of another kind than the first is more likely damage than a new row.
func (r *reader) endLine(first byte) error {
	newline := "\n"
	if first == '\r' {
		newline = "\r"
		if next, _ := r.in.Peek(1); r.newline != "\r" && string(next) == "\n" { // a failure to read comes again
			newline = "\r\n"
			_, _ = r.in.Discard(1)
		}
	}
	if r.newline == "" || r.newline == newline {
		r.newline = newline
		return nil
	}
	how, what := "literal", "newline"
	if r.CSV {
		how = "unquoted"
	}
	if first == '\r' {
		what = "carriage return"
	}
	return malformed("%s %s found in data", how, what)
}

// split cuts raw into fields. In a row, unlike the header, the options on columns apply.
func (r *reader) split(isRow bool) error {
	r.fields, r.values = r.fields[:0], r.values[:0]
	field := r.textField
	if r.CSV {
		field = r.csvField
	}
	for rest := r.raw; ; {
		value, length := rest, len(rest)
		if !r.plain {
			start := len(r.values)
			var err error
			if length, err = field(rest); err != nil {
				return err
			}
			value = r.values[start:]
		} else if end := bytes.IndexByte(rest, r.Delimiter); end >= 0 {
			value, length = rest[:end], end
		}
		null := string(rest[:length]) == r.Null
		if i := len(r.fields); isRow && i < len(r.columns) && len(r.ForceNotNull)+len(r.ForceNull) > 0 {
			id := r.columns[i].ID
			null = null && !r.ForceNotNull[id] || !null && r.ForceNull[id] && string(value) == r.Null
		}
		if null {
			value = nil
		}
		if r.fields = append(r.fields, value); length == len(rest) || len(r.fields) > len(r.columns) {
			return nil
		}
		rest = rest[length+1:]
	}
}

// textField appends the value of the field that starts line to values, and returns the field's length.
func (r *reader) textField(line []byte) (int, error) {
	for i := 0; i < len(line); i++ {
		b := line[i]
		switch {
		case b == r.Delimiter:
			return i, nil
		case b != '\\':
		case i+1 == len(line):
			return len(line), nil
		case line[i+1] == '.':
			return 0, malformed("end-of-copy marker corrupt")
		default:
			var length int
			b, length = unescape(line[i+1:])
			i += length
		}
		r.values = append(r.values, b)
	}
	return len(line), nil
}

// unescape returns the byte that the text after a backslash starts with, and how much of the text spells it.
func unescape(text []byte) (b byte, length int) {
	number := func(text []byte, digits string, base, most int) (byte, int) {
		n := 0
		for n < min(most, len(text)) && strings.IndexByte(digits, text[n]) >= 0 {
			n++
		}
		value, _ := strconv.ParseUint(string(text[:n]), base, 16) // without digits, n says so
		return byte(value), n
	}
	if b, n := number(text, "01234567", 8, 3); n > 0 {
		return b, n
	}
	if b, n := number(text[1:], "0123456789abcdefABCDEF", 16, 2); text[0] == 'x' && n > 0 {
		return b, n + 1
	}
	if i := strings.IndexByte(controlLetters, text[0]); i >= 0 {
		return controls[i], 1
	}
	return text[0], 1
}

// csvField is textField for CSV, where any part of a field may be quoted.
func (r *reader) csvField(line []byte) (int, error) {
	quoted := false
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case quoted && b == r.Escape && i+1 < len(line) && (line[i+1] == r.Quote || line[i+1] == r.Escape):
			i++
			r.values = append(r.values, line[i])
		case b == r.Quote:
			quoted = !quoted
		case b == r.Delimiter && !quoted:
			return i, nil
		default:
			r.values = append(r.values, b)
		}
	}
	if quoted {
		return 0, malformed("unterminated CSV quoted field")
	}
	return len(line), nil
}
