package jsonb

import (
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// maxDepth is about what PostgreSQL's default stack allows.
const maxDepth = 10_000

// Parse reads the text form of jsonb.
func Parse(text string) (Value, error) { return parse(text, true) }

// Validate checks the text form of json, which allows numbers and \u escapes that jsonb cannot hold.
func Validate(text string) error {
	_, err := parse(text, false)
	return err
}

func parse(text string, build bool) (Value, error) {
	p := parser{lexer{rest: text, build: build}}
	if err := p.advance(); err != nil {
		return Value{}, err
	}
	v, err := p.value(0)
	if err == nil && p.token != "" {
		return Value{}, p.expected("end of input")
	}
	return v, err
}

type parser struct{ lexer }

func (p *parser) expected(what string) error {
	if p.token == "" {
		return syntaxError("The input string ended unexpectedly.")
	}
	return syntaxError(`Expected %s, but found "%s".`, what, p.token)
}

func (p *parser) value(depth int) (Value, error) {
	if depth > maxDepth {
		return Value{}, sqlerr.New(sqlerr.StatementTooComplex, "stack depth limit exceeded").
			WithDetail("JSON may be nested %d levels deep.", maxDepth)
	}
	token, str := p.token, p.str
	switch token {
	case "[":
		return p.array(depth)
	case "{":
		return p.object(depth)
	case "", "]", "}", ",", ":":
		return Value{}, p.expected("JSON value")
	}
	if err := p.advance(); err != nil || !p.build {
		return Value{}, err
	}
	switch token[0] {
	case '"':
		return NewString(str), nil
	case 't', 'f':
		return NewBool(token == "true"), nil
	case 'n':
		return Value{}, nil
	}
	n, err := numeric.Parse(token)
	return NewNumber(n), err
}

// list reads items up to the closing token, from the opening one.
func (p *parser) list(closing string, item func(first bool) error) error {
	if err := p.advance(); err != nil {
		return err
	}
	for first := true; p.token != closing; first = false {
		if !first {
			if p.token != "," {
				return p.expected(`"," or "` + closing + `"`)
			}
			if err := p.advance(); err != nil {
				return err
			}
		}
		if err := item(first); err != nil {
			return err
		}
	}
	return p.advance()
}

func (p *parser) array(depth int) (Value, error) {
	var elems []Value
	err := p.list("]", func(bool) error {
		elem, err := p.value(depth + 1)
		if p.build {
			elems = append(elems, elem)
		}
		return err
	})
	return NewArray(elems), err
}

func (p *parser) object(depth int) (Value, error) {
	var members []Member
	err := p.list("}", func(first bool) error {
		if p.token == "" || p.token[0] != '"' {
			if first {
				return p.expected(`string or "}"`)
			}
			return p.expected("string")
		}
		key := p.str
		if err := p.advance(); err != nil {
			return err
		}
		if p.token != ":" {
			return p.expected(`":"`)
		}
		if err := p.advance(); err != nil {
			return err
		}
		v, err := p.value(depth + 1)
		if p.build {
			members = append(members, Member{key, v})
		}
		return err
	})
	return NewObject(members), err
}
