package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

const windowClause = "window definitions"

// The bits of the grammar's frame options. Each bit for an end bound follows that for a start bound.
const (
	frameWritten        = 0x1
	frameRows           = 0x4
	frameGroups         = 0x8
	frameStartFollowing = 0x80 | 0x2000
	frameStartCurrent   = 0x200
	frameExcludeCurrent = 0x8000
	frameExcludeGroup   = 0x10000
	frameExcludeTies    = 0x20000
)

func (s *scope) declareWindows(nodes []*pg.Node) {
	checkCount(len(nodes), maxCalls, "a query", "windows")
	for _, node := range nodes {
		def := node.GetWindowDef()
		if slices.ContainsFunc(s.level.named, func(other *pg.WindowDef) bool { return other.Name == def.Name }) {
			fail(def.Location, sqlerr.WindowingError, "window %q is already defined", def.Name)
		}
		if def.Refname != "" {
			s.namedWindow(def.Refname, def.Location)
		}
		s.level.named = append(s.level.named, def)
	}
}

func (s *scope) namedWindow(name string, at int32) *pg.WindowDef {
	i := slices.IndexFunc(s.level.named, func(def *pg.WindowDef) bool { return def.Name == name })
	if i < 0 {
		fail(at, sqlerr.UndefinedObject, "window %q does not exist", name)
	}
	return s.level.named[i]
}

func (s *scope) windowCall(e *plan.AggregateCall, c *pg.FuncCall) plan.Expr {
	switch l := s.level; {
	case l.clause != "":
		fail(c.Location, sqlerr.WindowingError, "window functions are not allowed in %s", l.clause)
	case readsAny(plan.Reads(e), l.windows):
		fail(c.Args[0], sqlerr.WindowingError, "window function calls cannot be nested")
	case l.setDepth(e) > 0:
		fail(c.Location, sqlerr.FeatureNotSupported, "window function calls cannot contain set-returning function calls")
	}
	def := c.Over
	if def.Name != "" {
		def = s.namedWindow(def.Name, def.Location)
	}
	defer s.within(windowClause)()
	e.Over = s.window(def)
	s.frame(e.Over, def)
	return s.collect(&s.level.windows, e)
}

// window binds the partition and the order of a window, which may extend a named one.
func (s *scope) window(def *pg.WindowDef) *plan.WindowSpec {
	checkTargets(len(def.PartitionClause))
	spec := &plan.WindowSpec{}
	if def.Refname != "" {
		base := s.namedWindow(def.Refname, def.Location)
		switch spec = s.window(base); {
		case len(def.PartitionClause) > 0:
			fail(def.Location, sqlerr.WindowingError, "cannot override PARTITION BY clause of window %q", def.Refname)
		case len(def.OrderClause) > 0 && len(spec.Order) > 0:
			fail(def.Location, sqlerr.WindowingError, "cannot override ORDER BY clause of window %q", def.Refname)
		case base.FrameOptions&frameWritten != 0:
			fail(def.Location, sqlerr.WindowingError, "cannot copy window %q because it has a frame clause", def.Refname)
		}
	}
	for _, node := range def.PartitionClause {
		e := s.known(s.expr(node))
		requireOrder(e.Type(), "equality", node)
		spec.Partition = append(spec.Partition, e)
	}
	spec.Order = append(spec.Order, s.sortKeys(def.OrderClause)...)
	return spec
}

func (s *scope) frame(spec *plan.WindowSpec, def *pg.WindowDef) {
	options := def.FrameOptions
	spec.Mode = map[int32]plan.FrameMode{0: plan.FrameRange, frameRows: plan.FrameRows, frameGroups: plan.FrameGroups}[options&(frameRows|frameGroups)]
	spec.Exclude = map[int32]plan.FrameExclusion{
		frameExcludeCurrent: plan.ExcludeCurrentRow, frameExcludeGroup: plan.ExcludeGroup, frameExcludeTies: plan.ExcludeTies,
	}[options&(frameExcludeCurrent|frameExcludeGroup|frameExcludeTies)]
	if spec.Mode == plan.FrameGroups && len(spec.Order) == 0 {
		fail(def.Location, sqlerr.WindowingError, "GROUPS mode requires an ORDER BY clause")
	}
	bound := func(options int32, offset *pg.Node) plan.FrameBound {
		b := plan.FrameBound{Side: plan.Preceding}
		if options&frameStartCurrent != 0 {
			b.Side = plan.CurrentRow
		} else if options&frameStartFollowing != 0 {
			b.Side = plan.Following
		}
		if offset != nil {
			b.Offset = s.constantArgument(offset, s.offsetType(spec, offset, def.Location), "window "+string(spec.Mode), string(spec.Mode))
		}
		if offset != nil && spec.Mode == plan.FrameRange {
			b.Step = s.calendarStep(spec.Order[0], b)
		}
		return b
	}
	spec.Start, spec.End = bound(options, def.StartOffset), bound(options>>1, def.EndOffset)
}

// calendarStep returns the operator that takes a key to a bound, if the length of that step depends on the key.
func (s *scope) calendarStep(key plan.SortKey, bound plan.FrameBound) *function.Function {
	if !slices.Contains([]types.OID{types.Date, types.Timestamp, types.Timestamptz}, key.Expr.Type().OID) {
		return nil
	}
	if (bound.Side == plan.Preceding) == key.Descending {
		return s.operator("+", key.Expr, bound.Offset, nil).Func
	}
	return s.operator("-", key.Expr, bound.Offset, nil).Func
}

// offsetType returns the type of a frame offset. For RANGE, the in_range functions say which fit the sort key.
func (s *scope) offsetType(spec *plan.WindowSpec, offset *pg.Node, at int32) types.Type {
	if spec.Mode != plan.FrameRange {
		return types.Of(types.Int8)
	}
	if len(spec.Order) != 1 {
		fail(at, sqlerr.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	}
	key, given := spec.Order[0].Expr.Type().OID, s.expr(offset).Type().OID
	var fitting []types.OID
	for _, f := range s.Functions.Functions("in_range") {
		if f.Args[0] == key && s.rules.CanCast(given, f.Args[2], function.Implicit) {
			fitting = append(fitting, f.Args[2])
		}
	}
	for _, preferred := range []types.OID{given, key} {
		if slices.Contains(fitting, preferred) {
			return types.Of(preferred)
		}
	}
	if len(fitting) != 1 {
		refuse(offset, "RANGE with offset PRECEDING/FOLLOWING for column type %s and offset type %s", key, given)
	}
	return types.Of(fitting[0])
}
