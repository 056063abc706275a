package session

import (
	"strings"

	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

const maxTemplates, maxTemplateBytes = 64, 2048

// template is a query that has come in Query messages with various constants, which are its parameters.
type template struct {
	// last is its analysis, unless that has yet to be made or is outdated. unfit says that it has none.
	last  *planner.Statement
	unfit bool
}

// instance is a statement as a template's text and the constants for it.
type instance struct {
	key, text string
	declared  []types.OID
	constants []any
	// unread says that the statement's node has no tree yet.
	unread bool
}

// instanceOf returns nil for a statement that has no template.
func instanceOf(text string) *instance {
	if len(text) > maxTemplateBytes {
		return nil
	}
	in := &instance{}
	if in.text, in.constants = parser.Template(text); len(in.constants) == 0 {
		return nil
	}
	key := []byte(in.text)
	for _, constant := range in.constants {
		var oid types.OID
		switch constant.(type) {
		case int32:
			oid = types.Int4
		case int64:
			oid = types.Int8
		}
		in.declared, key = append(in.declared, oid), append(key, 0, byte(oid))
	}
	in.key = string(key)
	return in
}

// parseSimple parses a statement of a Query message. If its template is known, only extensions get to read it.
func (s *Session) parseSimple(p *parsed) (err error) {
	if p.instance = instanceOf(p.place.Text); p.instance != nil {
		if t := s.templates[p.instance.key]; t != nil && t.last != nil {
			statement, unread := parser.Unread(p.place.Text)
			if p.node, err = s.shared.Parse(statement); err == nil && p.node == unread {
				p.instance.unread = true
				return nil
			}
		}
	}
	err = s.parseWhole(p)
	if n, ok := p.node.(*plan.Unbound); !ok || n.Text != strings.TrimSuffix(p.place.Text, ";") || n.Query != nil || len(n.AsOf) > 0 {
		p.instance = nil
	}
	return err
}

// analyzeSimple analyzes a statement of a Query message. One that differs from an earlier one only in some
// constants is spared that, as a prepared statement is. Whatever goes wrong on that way is left to the ordinary one.
func (s *Session) analyzeSimple(p *portal) (err error) {
	in := p.instance
	if in != nil {
		if t := s.templates[in.key]; t != nil && !t.unfit && s.fillFrom(p, t, in) {
			return nil
		} else if in.unread {
			err = s.parseWhole(&p.parsed)
		}
	}
	if err == nil {
		p.analyzed, err = s.analyze(p.env, p.node, nil)
	}
	if err == nil && in != nil && s.templates[in.key] == nil && p.planned != nil && p.planned.Reusable() {
		if len(s.templates)%maxTemplates == 0 {
			s.templates = map[string]*template{}
		}
		s.templates[in.key] = &template{}
	}
	return err
}

// fillFrom gives a portal a template's analysis and its own constants as arguments, and reports whether it could.
func (s *Session) fillFrom(p *portal, t *template, in *instance) bool {
	if t.last == nil {
		node, err := s.shared.Parse(parser.Statement{Text: in.text})
		if err == nil {
			t.last, err = s.shared.Planner.Analyze(p.env.ctx, p.env, node, in.declared)
		}
		if t.unfit = err != nil || !t.last.Reusable(); t.unfit {
			t.last = nil
			return false
		}
	}
	args := make([]types.Datum, len(in.constants))
	for i, constant := range in.constants {
		var err error
		switch value := constant.(type) {
		case int32:
			args[i] = int64(value)
		case int64:
			args[i] = value
		case string:
			args[i], err = decodeArgument(t.last.Params[i], append([]byte{}, value...), false, p.env.Format())
		}
		if err != nil {
			return false
		}
	}
	if !s.shared.Planner.Reuse(p.env.ctx, p.env, t.last, args) {
		t.last = nil
		return false
	}
	s.tx.queried = true
	p.analyzed, p.args = s.planned(p.env, t.last), args
	return true
}
