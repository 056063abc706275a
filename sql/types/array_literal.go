package types

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// arrayParser splits a literal such as [0:1]={a,"b c"} into strings.
type arrayParser struct {
	text, rest string
	elems      []Datum
}

// parseArrayLiteral returns an array of the elements' texts.
func parseArrayLiteral(text string) (*Array, error) {
	p := arrayParser{text: text, rest: text}
	declared, err := p.bounds()
	switch {
	case err != nil:
		return nil, err
	case declared != nil && !p.accept('='):
		return nil, p.malformed(`Missing "=" after array dimensions.`)
	case declared != nil && p.peek() != '{':
		return nil, p.malformed(`Array contents must start with "{".`)
	case p.peek() != '{':
		return nil, p.malformed(`Array value must start with "{" or dimension information.`)
	}
	p.text, p.rest = p.rest, p.rest[1:] // an error within the braces quotes only them
	var dims []Dim
	if !p.accept('}') {
		if dims, err = p.level(1); err != nil {
			return nil, err
		}
	}
	if p.peek() != 0 {
		return nil, p.malformed("Junk after closing right brace.")
	}
	if p.text = text; declared == nil {
		return &Array{Dims: dims, Elems: p.elems}, nil
	}
	if !slices.EqualFunc(declared, dims, func(a, b Dim) bool { return a.Len == b.Len }) {
		return nil, p.malformed("Specified array dimensions do not match array contents.")
	}
	for _, dim := range declared {
		if err := dim.checkBounds(); err != nil {
			return nil, err
		}
	}
	return &Array{Dims: declared, Elems: p.elems}, nil
}

// peek skips white space and returns the next byte, or 0.
func (p *arrayParser) peek() byte {
	p.rest = scan.SkipSpaces(p.rest)
	return scan.First(p.rest)
}

func (p *arrayParser) accept(c byte) bool {
	found := p.peek() == c
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

func (p *arrayParser) malformed(detail string) error {
	return sqlerr.New(sqlerr.InvalidTextRepresentation, `malformed array literal: "%s"`, p.text).WithDetail("%s", detail)
}

func (p *arrayParser) unexpected() error {
	switch c := p.peek(); c {
	case 0:
		return p.malformed("Unexpected end of input.")
	case '{', '}', ',', '\\':
		return p.malformed(`Unexpected "` + string(c) + `" character.`)
	}
	return p.malformed("Unexpected array element.")
}

func (p *arrayParser) bounds() (dims []Dim, err error) {
	for p.accept('[') {
		if len(dims) == maxDims {
			return nil, errTooManyDims(maxDims + 1)
		}
		lower := 1
		upper, ok := p.bound()
		if !ok {
			return nil, p.malformed(`"[" must introduce explicitly-specified array dimensions.`)
		}
		if rest, found := strings.CutPrefix(p.rest, ":"); found {
			lower, p.rest = upper, rest
			if upper, ok = p.bound(); !ok {
				return nil, p.malformed("Missing array dimension value.")
			}
		}
		if p.rest, ok = strings.CutPrefix(p.rest, "]"); !ok {
			return nil, p.malformed(`Missing "]" after array dimensions.`)
		}
		if upper < lower {
			return nil, sqlerr.New(sqlerr.ArrayElementError, "upper bound cannot be less than lower bound")
		}
		dims = append(dims, Dim{Len: upper - lower + 1, Lower: lower})
	}
	return dims, nil
}

func (p *arrayParser) bound() (int, bool) {
	var text string
	text, p.rest = scan.While(p.rest, func(c byte) bool { return scan.IsDigit(c) || c == '-' || c == '+' })
	n, _, fits := scan.Int(text, 32)
	return n, text != "" && fits
}

// level reads what follows an opening brace, up to its closing one, and returns its dimensions.
func (p *arrayParser) level(depth int) ([]Dim, error) {
	if depth > maxDims {
		return nil, errTooManyDims(depth)
	}
	var inner []Dim
	nested := p.peek() == '{'
	for count := 1; ; count++ {
		var dims []Dim
		var err error
		switch {
		case !nested:
			err = p.element()
		case p.accept('{'):
			dims, err = p.level(depth + 1)
		default:
			err = p.unexpected()
		}
		switch {
		case err != nil:
			return nil, err
		case count > 1 && !slices.Equal(dims, inner):
			return nil, p.malformed("Multidimensional arrays must have sub-arrays with matching dimensions.")
		case p.accept('}'):
			return append([]Dim{{Len: count, Lower: 1}}, dims...), nil
		case !p.accept(','):
			return nil, p.unexpected()
		}
		inner = dims
	}
}

func (p *arrayParser) element() error {
	quoted, enders := p.accept('"'), `"{},`
	if quoted {
		enders = `"`
	}
	var text []byte
	kept, escaped := 0, false // kept leaves out the white space after an unquoted element
	for p.rest != "" && strings.IndexByte(enders, p.rest[0]) < 0 {
		literal := quoted || !scan.IsSpace(p.rest[0])
		if p.rest[0] == '\\' && len(p.rest) > 1 {
			p.rest, escaped = p.rest[1:], true
		}
		if text, p.rest = append(text, p.rest[0]), p.rest[1:]; literal {
			kept = len(text)
		}
	}
	if quoted && !p.accept('"') || !quoted && kept == 0 {
		return p.unexpected()
	}
	if elem := string(text[:kept]); quoted || escaped || !strings.EqualFold(elem, "NULL") {
		p.elems = append(p.elems, elem)
	} else {
		p.elems = append(p.elems, nil)
	}
	return nil
}
