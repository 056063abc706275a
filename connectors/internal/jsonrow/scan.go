// Package jsonrow maps JSON objects to rows and back. It reads bytes in place, and converts only the fields that are wanted.
package jsonrow

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// maxDepth bounds the nesting of a document.
const maxDepth = 1000

// Member is a key and its value, both as they were written.
type Member struct{ Key, Value []byte }

// Object holds the members of the object that it last scanned. They share that text's memory.
type Object struct {
	Members []Member
	text    []byte
	// failure is the offset of a syntax error.
	failure int
}

// Scan reads the object at the start of text, and returns what follows it. The error io.ErrUnexpectedEOF asks for more text.
func (o *Object) Scan(text []byte) (rest []byte, _ error) {
	o.text, o.Members = text, o.Members[:0]
	start := o.space(0)
	if start < len(text) && text[start] != '{' {
		return nil, sqlerr.New(sqlerr.InvalidTextRepresentation, "expected a JSON object, but found %.20q", text[start:])
	}
	if end := o.value(start, 0); end >= 0 {
		return text[end:], nil
	} else if o.failure >= len(text) {
		return nil, io.ErrUnexpectedEOF
	}
	invalid := sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid JSON at %.20q", text[o.failure:])
	if bytes.HasPrefix(text[o.failure:], []byte("NaN")) || bytes.HasPrefix(text[o.failure:], []byte("Infinity")) {
		return nil, invalid.WithHint("JSON has no NaN and no Infinity. Write null, or a string.")
	}
	return nil, invalid
}

// ScanWhole is Scan for a text that holds nothing else.
func (o *Object) ScanWhole(text []byte) error {
	rest, err := o.Scan(text)
	if err == io.ErrUnexpectedEOF { //nolint:errorlint // Scan does not wrap it
		return sqlerr.New(sqlerr.InvalidTextRepresentation, "the JSON object ends unexpectedly")
	} else if o.space(len(text)-len(rest)) < len(text) {
		return sqlerr.New(sqlerr.InvalidTextRepresentation, "the JSON object is followed by %.20q", rest)
	}
	return err
}

// The methods below take an offset, and return the one after what they read, or -1.

func (o *Object) fail(i int) int {
	o.failure = i
	return -1
}

func (o *Object) at(i int) byte {
	if i < len(o.text) {
		return o.text[i]
	}
	return 0
}

func (o *Object) space(i int) int {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'
	for text := o.text; i < len(text) && text[i] <= ' ' && spaces>>text[i]&1 != 0; {
		i++
	}
	return i
}

func (o *Object) value(i, depth int) int {
	switch o.at(i) {
	case '"':
		return o.string(i)
	case '{', '[':
		return o.container(i, depth)
	case 't':
		return o.word(i, "true")
	case 'f':
		return o.word(i, "false")
	case 'n':
		return o.word(i, "null")
	}
	return o.number(i)
}

func (o *Object) container(i, depth int) int {
	closing := o.text[i] + 2 // so it is for both kinds of bracket
	if depth == maxDepth {
		return o.fail(i)
	} else if i = o.space(i + 1); o.at(i) == closing {
		return i + 1
	}
	for {
		var key []byte
		if closing == '}' {
			end := o.string(i)
			if end < 0 {
				return end
			}
			if key, i = o.text[i:end], o.space(end); o.at(i) != ':' {
				return o.fail(i)
			}
			i = o.space(i + 1)
		}
		end := o.value(i, depth+1)
		if end < 0 {
			return end
		} else if depth == 0 {
			o.Members = append(o.Members, Member{key, o.text[i:end]})
		}
		if i = o.space(end); o.at(i) == closing {
			return i + 1
		} else if o.at(i) != ',' {
			return o.fail(i)
		}
		i = o.space(i + 1)
	}
}

func (o *Object) string(i int) int {
	if o.at(i) != '"' {
		return o.fail(i)
	}
	text := o.text
	for i = skipPlain(text, i+1); i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			return i + 1
		case c < ' ':
			return o.fail(i)
		case c != '\\':
		case o.at(i+1) == 'u':
			for end := i + 5; i < end; {
				if i++; i > end-4 && bytes.IndexByte([]byte("0123456789abcdefABCDEF"), o.at(i)) < 0 {
					return o.fail(i)
				}
			}
		default:
			if i++; bytes.IndexByte([]byte(`"\/bfnrt`), o.at(i)) < 0 {
				return o.fail(i)
			}
		}
	}
	return o.fail(i)
}

// skipPlain goes towards the first quote, backslash or control character, eight bytes at a time.
func skipPlain(text []byte, i int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		w := binary.LittleEndian.Uint64(text[i:])
		// The lowest byte that borrows in one of the subtractions is such a character.
		if found := (((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones) | (w - ones*' ')) &^ w & tops; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	return i
}

func (o *Object) word(i int, word string) int {
	for n := range len(word) {
		if o.at(i+n) != word[n] {
			return o.fail(i + n)
		}
	}
	return i + len(word)
}

func (o *Object) number(i int) int {
	if o.at(i) == '-' {
		i++
	}
	if o.at(i) == '0' {
		i++
	} else {
		i = o.digits(i)
	}
	if i >= 0 && o.at(i) == '.' {
		i = o.digits(i + 1)
	}
	if i >= 0 && o.at(i)|' ' == 'e' {
		if i++; o.at(i) == '+' || o.at(i) == '-' {
			i++
		}
		i = o.digits(i)
	}
	return i
}

func (o *Object) digits(i int) int {
	start := i
	for text := o.text; i < len(text) && text[i]-'0' < 10; {
		i++
	}
	if i == start {
		return o.fail(i)
	}
	return i
}

// unquote returns the content of a string that has been scanned.
func unquote(quoted []byte) ([]byte, error) {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1], nil
	}
	value, err := jsonb.Parse(string(quoted))
	return []byte(value.Str()), err
}

// Name returns the key's text. One that no text can hold stays as it was written.
func (m Member) Name() string {
	if name, err := unquote(m.Key); err == nil {
		return string(name)
	}
	return string(m.Key[1 : len(m.Key)-1])
}

// elements returns those of an array that has been scanned.
func elements(array []byte) []Member {
	o := Object{text: array}
	o.container(0, 0)
	return o.Members
}
