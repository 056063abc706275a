package analyzer

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// takeAsOf returns the AS OF clause of the name at a location, or nil.
func (s *scope) takeAsOf(at int32) *plan.AsOf {
	written, given := s.asOf[at]
	if !given {
		return nil
	}
	s.asOfTaken[at] = true
	when, err := written.Resolve(s.Env.Format())
	if err != nil {
		raise(at, err)
	}
	return &when
}

// earlier returns a table as it was, or as it is if when is nil.
func (s *scope) earlier(table plan.Table, when *plan.AsOf, at int32) plan.Table {
	if when == nil {
		return table
	}
	versioned, ok := table.(catalog.VersionedTable)
	if !ok {
		fail(at, sqlerr.SyntaxError, "AS OF cannot follow %q, which keeps no earlier versions", table.Name().Table)
	}
	past, err := versioned.AsOf(s.Context, *when)
	if err != nil {
		raise(at, err)
	}
	return past
}

// checkAsOf refuses a clause that followed something other than a table.
func (s *scope) checkAsOf() {
	for at := range s.asOf {
		if !s.asOfTaken[at] {
			fail(at, sqlerr.SyntaxError, "AS OF can follow only the name of a table")
		}
	}
}
