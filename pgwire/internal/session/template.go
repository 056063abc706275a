package session

import (
	"fmt"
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

// analyzeSimple analyzes a statement of a Query message. One that differs from an earlier one only in some
// constants is spared that, as a prepared statement is. Whatever goes wrong on that way is left to the ordinary one.
func (s *Session) analyzeSimple(p *portal) (err error) {
	var text string
	var constants []any
	if n, ok := p.node.(*plan.Unbound); ok && len(n.Text) <= maxTemplateBytes && n.Text == strings.TrimSuffix(p.place.Text, ";") && n.Query == nil && len(n.AsOf) == 0 {
		text, constants = parser.Template(n.Text)
	}
	declared, key := make([]types.OID, len(constants)), []byte(text)
	for i, constant := range constants {
		switch constant.(type) {
		case int32:
			declared[i] = types.Int4
		case int64:
			declared[i] = types.Int8
		}
		key = fmt.Append(append(key, 0), uint32(declared[i]))
	}
	t := s.templates[string(key)]
	if t != nil && !t.unfit && s.fillFrom(p, t, text, declared, constants) {
		return nil
	}
	if p.analyzed, err = s.analyze(p.env, p.node, nil); err == nil && t == nil && len(constants) > 0 && p.planned != nil && p.planned.Reusable() {
		if len(s.templates)%maxTemplates == 0 {
			s.templates = map[string]*template{}
		}
		s.templates[string(key)] = &template{}
	}
	return err
}

// fillFrom gives a portal a template's analysis and its own constants as arguments, and reports whether it could.
func (s *Session) fillFrom(p *portal, t *template, text string, declared []types.OID, constants []any) bool {
	if t.last == nil {
		node, err := s.shared.Parse(parser.Statement{Text: text})
		if err == nil {
			t.last, err = s.shared.Planner.Analyze(p.env.ctx, p.env, node, declared)
		}
		if t.unfit = err != nil || !t.last.Reusable(); t.unfit {
			t.last = nil
			return false
		}
	}
	args := make([]types.Datum, len(constants))
	for i, constant := range constants {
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
