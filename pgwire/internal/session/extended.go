package session

import (
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (s *Session) prepare(m *pgproto3.Parse) error {
	if m.Name == "" {
		s.dropStatement("")
	}
	s.begin()
	statements, err := s.parse(m.Query, s.parseWhole)
	if err != nil {
		return err
	}
	if len(statements) > 1 {
		return sqlerr.New(sqlerr.SyntaxError, "cannot insert multiple commands into a prepared statement")
	}
	declared := make([]types.OID, len(m.ParameterOIDs))
	for i, oid := range m.ParameterOIDs {
		if types.OID(oid) != types.Unknown {
			declared[i] = types.OID(oid)
		}
	}
	p, err := s.open(statements[0], func(p *portal) (err error) {
		p.analyzed, err = s.analyze(p.env, p.node, declared)
		return err
	})
	if err != nil {
		return statements[0].locate(err)
	}
	s.stop(p, "", nil)
	statement := &prepared{parsed: p.parsed, shape: p.shape}
	if err := s.addStatement(m.Name, statement); err != nil {
		return err
	}
	s.justParsed = statement
	s.conn.Send(&pgproto3.ParseComplete{})
	return nil
}

func (s *Session) bind(m *pgproto3.Bind) error {
	statement, err := s.statement(m.PreparedStatement)
	if err != nil {
		return err
	}
	if formats := len(m.ParameterFormatCodes); formats > 1 && formats != len(m.Parameters) {
		return sqlerr.New(sqlerr.ProtocolViolation, "bind message has %d parameter formats but %d parameters", formats, len(m.Parameters))
	}
	if len(m.Parameters) != len(statement.params) {
		return sqlerr.New(sqlerr.ProtocolViolation, `bind message supplies %d parameters, but prepared statement "%s" requires %d`,
			len(m.Parameters), m.PreparedStatement, len(statement.params))
	}
	if m.DestinationPortal == "" {
		s.closePortal("")
	}
	p, err := s.open(statement.parsed, func(p *portal) error {
		if s.portals[m.DestinationPortal] != nil {
			return duplicateCursor(m.DestinationPortal)
		}
		if err := s.roomForPortal(m.DestinationPortal); err != nil {
			return err
		}
		return s.fill(p, statement, m)
	})
	if err != nil {
		return statement.locate(err)
	}
	s.addPortal(m.DestinationPortal, p)
	s.conn.Send(&pgproto3.BindComplete{})
	return nil
}

// fill gives a new portal its arguments, plan and result formats.
func (s *Session) fill(p *portal, statement *prepared, m *pgproto3.Bind) error {
	binary, err := expandFormats(m.ParameterFormatCodes, len(m.Parameters))
	if err != nil {
		return err
	}
	p.args = make([]types.Datum, len(statement.params))
	for i, t := range statement.params {
		if p.args[i], err = decodeArgument(t, m.Parameters[i], isBinary(binary, i), p.env.Format()); err != nil {
			return err
		}
	}
	if p.analyzed, err = s.reanalyze(p.env, statement); err != nil {
		return err
	}
	statement.runs.Add(1)
	if !p.returnsRows {
		return nil
	}
	if formats := len(m.ResultFormatCodes); formats > 1 && formats != len(p.columns) {
		return sqlerr.New(sqlerr.ProtocolViolation, "bind message has %d result formats but query has %d columns", formats, len(p.columns))
	}
	p.binary, err = expandFormats(m.ResultFormatCodes, len(p.columns))
	return err
}

// expandFormats says which of count values are binary, given no code, one for all, or one each. Nil means none.
func expandFormats(codes []int16, count int) ([]bool, error) {
	if len(codes) == 0 {
		return nil, nil
	}
	binary := make([]bool, count)
	for i := range binary {
		code := codes[i%len(codes)]
		if code != pgproto3.TextFormat && code != pgproto3.BinaryFormat {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "unsupported format code: %d", code)
		}
		binary[i] = code == pgproto3.BinaryFormat
	}
	return binary, nil
}

func decodeArgument(t types.Type, data []byte, binary bool, format *types.Format) (types.Datum, error) {
	switch {
	case data == nil:
		return nil, nil
	case !t.HasValues():
		return nil, sqlerr.Unsupported("a parameter of type %s", t)
	case binary:
		return t.Codec().Decode(data)
	}
	text := string(data)
	if err := parser.CheckEncoding(text); err != nil {
		return nil, err
	}
	return t.Codec().Parse(text, format)
}

// describeStatement analyzes the statement again, unless nothing can have changed since that was done.
func (s *Session) describeStatement(statement *prepared, fresh bool) error {
	described := statement.shape
	if described.returnsRows && s.failed() {
		return errFailedTransaction
	}
	oids := make([]uint32, len(statement.params))
	for i, t := range statement.params {
		oids[i] = uint32(t.OID)
	}
	s.conn.Send(&pgproto3.ParameterDescription{ParameterOIDs: oids})
	if described.returnsRows && !fresh {
		p, err := s.open(statement.parsed, func(p *portal) (err error) {
			p.analyzed, err = s.reanalyze(p.env, statement)
			return err
		})
		if err != nil {
			return statement.locate(err)
		}
		s.stop(p, "", nil)
		described = p.shape
	}
	s.conn.Send(described.description(nil))
	return nil
}

func (s *Session) describe(m *pgproto3.Describe, justParsed *prepared) error {
	switch m.ObjectType {
	case 'S':
		statement, err := s.statement(m.Name)
		if err != nil {
			return err
		}
		return s.describeStatement(statement, statement == justParsed)
	case 'P':
		p, err := s.portal(m.Name)
		if err != nil {
			return err
		}
		if p.returnsRows && s.failed() {
			return errFailedTransaction
		}
		if p.declared != nil {
			s.conn.Send(p.description(nil))
		} else {
			s.conn.Send(p.description(p.binary))
		}
	default:
		return sqlerr.New(sqlerr.ProtocolViolation, "invalid DESCRIBE message subtype %d", m.ObjectType)
	}
	return nil
}

func (s *Session) execute(m *pgproto3.Execute) error {
	p, err := s.portal(m.Portal)
	if err != nil {
		return err
	}
	if err := s.refuseIfFailed(p.node); err != nil {
		s.announceFailure(p.parsed, err)
		return err
	}
	if p.state == closed || p.state == finished && !p.returnsRows {
		return cannotRun(m.Portal)
	}
	s.begin()
	s.showActive(p.parsed)
	end, err := s.run(p, int64(int32(m.MaxRows)))
	if err == nil {
		s.conn.Send(end)
	}
	return err
}

func (s *Session) close(m *pgproto3.Close) error {
	switch m.ObjectType {
	case 'S':
		s.dropStatement(m.Name)
	case 'P':
		s.closePortal(m.Name)
	default:
		return sqlerr.New(sqlerr.ProtocolViolation, "invalid CLOSE message subtype %d", m.ObjectType)
	}
	s.conn.Send(&pgproto3.CloseComplete{})
	return nil
}
