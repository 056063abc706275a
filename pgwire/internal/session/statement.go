package session

import (
	"slices"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// parsed is one statement of a message. An empty message has one, without a node.
type parsed struct {
	node    plan.Node
	message string
	place   parser.Statement
	// shown is the message without its secrets. If this statement has any, secret is set and masked stands for it.
	shown, masked string
	secret        bool
	// instance is set for a statement of a Query message that a template could stand for.
	instance *instance
}

// parse parses a whole message, so that a syntax error anywhere stops all of it.
func (s *Session) parse(message string, parseOne func(*parsed) error) ([]parsed, error) {
	places, err := parser.Split(message)
	if err != nil {
		return nil, err
	}
	if len(places) == 0 {
		return []parsed{{}}, nil
	}
	statements := make([]parsed, len(places))
	for i, place := range places {
		p := parsed{message: message, place: place}
		err := s.guard(func() (err error) {
			if err = parseOne(&p); err == nil {
				p.masked, p.secret = withoutSecrets(p.node, place.Text)
			}
			return err
		})
		if err != nil {
			s.announceFailure(parsed{}, err)
			return nil, p.locate(err)
		}
		statements[i] = p
	}
	shown := redacted(message, statements)
	for i := range statements {
		statements[i].shown = shown
	}
	return statements, nil
}

func (s *Session) parseWhole(p *parsed) (err error) {
	if p.node, err = s.shared.Parse(parser.Statement{Text: p.place.Text}); p.node == nil && err == nil {
		return sqlerr.New(sqlerr.InternalError, "a parser returned neither a statement nor an error")
	}
	return err
}

// locate turns an error's position from bytes within the statement into characters within the message.
func (p parsed) locate(err error) error {
	if err == nil || sqlerr.From(err).Position == 0 {
		return err
	}
	located := *sqlerr.From(err)
	located.Position = utf8.RuneCountInString(p.message[:min(len(p.message), p.place.Offset+located.Position-1)]) + 1
	return &located
}

// shape is what a client knows of a statement before it runs.
type shape struct {
	params      []types.Type
	returnsRows bool
	columns     []plan.Column
	// origins is nil for a statement that the planner does not run.
	origins []planner.Origin
}

func (a shape) sameResult(b shape) bool {
	return a.returnsRows == b.returnsRows && slices.EqualFunc(a.columns, b.columns, func(x, y plan.Column) bool {
		return x.Name == y.Name && x.Type.OID == y.Type.OID && x.Type.Mod == y.Type.Mod
	})
}

// description describes the rows in the given formats, where nil means text.
func (a shape) description(binary []bool) pgproto3.BackendMessage {
	if !a.returnsRows {
		return &pgproto3.NoData{}
	}
	fields := make([]pgproto3.FieldDescription, len(a.columns))
	for i, column := range a.columns {
		fields[i] = pgproto3.FieldDescription{
			Name: []byte(column.Name), DataTypeOID: uint32(column.Type.OID),
			DataTypeSize: column.Type.OID.Size(), TypeModifier: column.Type.Mod,
		}
		if a.origins != nil {
			fields[i].TableOID, fields[i].TableAttributeNumber = a.origins[i].Table, uint16(a.origins[i].Column)
		}
		if isBinary(binary, i) {
			fields[i].Format = pgproto3.BinaryFormat
		}
	}
	return &pgproto3.RowDescription{Fields: fields}
}

// analyzed is a statement that is ready to run in its env.
type analyzed struct {
	shape
	start func(args []types.Datum, binary []bool) (planner.Cursor, error)
	// planned is nil for a statement that the session runs by itself.
	planned *planner.Statement
	isQuery bool
	// binaryByDefault says that a Query message gets the rows in binary.
	binaryByDefault bool
}

func (a analyzed) reads() []plan.Table {
	if a.planned == nil {
		return nil
	}
	return a.planned.Tables()
}

// analyze resolves a statement. declared is as for planner.Analyze.
func (s *Session) analyze(e *env, node plan.Node, declared []types.OID) (analyzed, error) {
	if c, ok := s.control(e, node); ok {
		return c.analyzed(declared)
	}
	switch n := node.(type) {
	case *plan.Execute:
		return s.analyzeExecute(e, n, declared)
	case *plan.DeclareCursor:
		return s.analyzeDeclare(e, n, declared)
	case *plan.Fetch:
		return s.analyzeFetch(e, n, declared)
	case *plan.Unbound, *plan.Explain:
		s.tx.queried = true
	}
	statement, err := s.shared.Planner.Analyze(e.ctx, e, node, declared)
	if err != nil {
		return analyzed{}, err
	}
	return s.planned(e, statement), nil
}

func (s *Session) planned(e *env, statement *planner.Statement) analyzed {
	return analyzed{
		shape:   shape{params: statement.Params, returnsRows: statement.ReturnsRows, columns: statement.Columns, origins: statement.Origins},
		planned: statement, isQuery: statement.IsQuery,
		start: func(args []types.Datum, binary []bool) (planner.Cursor, error) {
			if err := s.refuseIfInUse(e, statement.Definition()); err != nil {
				return nil, err
			}
			return s.shared.Planner.Execute(e.ctx, e, statement, args, binary)
		},
	}
}

// oidsOf is never nil, which to the planner would forbid parameters.
func oidsOf(params []types.Type) []types.OID {
	oids := make([]types.OID, len(params))
	for i, t := range params {
		oids[i] = t.OID
	}
	return oids
}
