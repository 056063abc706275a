package session

import "slices"

// query answers a Query message. Its statements share one transaction, unless they end it themselves.
func (s *Session) query(message string) error {
	s.dropStatement("")
	s.closePortal("")
	s.begin()
	statements, err := s.parse(message, s.parseSimple)
	if err != nil {
		return err
	}
	for i, statement := range statements {
		if s.begin(); len(statements) > 1 && s.tx.block == noBlock {
			s.tx.block = implicitBlock
		}
		if err := s.runSimple(statement, i == len(statements)-1); err != nil {
			return err
		}
	}
	return nil
}

// runSimple commits before it says that the last statement is complete, since the commit may fail.
func (s *Session) runSimple(statement parsed, last bool) error {
	p, err := s.open(statement, func(p *portal) error {
		if err := s.analyzeSimple(p); err != nil {
			return err
		}
		if p.binaryByDefault {
			p.binary = slices.Repeat([]bool{true}, len(p.columns))
		}
		return s.launch(p) // an error in planning comes before the rows are described
	})
	if err != nil {
		return statement.locate(err)
	}
	defer s.stop(p, "", nil)
	if p.returnsRows {
		s.conn.Send(p.description(p.binary))
	}
	end, err := s.run(p, 0)
	if err == nil && last {
		err = s.commitImplicit()
	}
	if err == nil {
		s.conn.Send(end)
	}
	return err
}
