package analyzer

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/overload"
	"github.com/pgweir/pgweir/planner/internal/sequences"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// sequenceCall binds nextval and its kin, which need the statement's catalogs. It returns nil for any other call.
func (s *scope) sequenceCall(c *pg.FuncCall) plan.Expr {
	name, builtin := builtinName(words(c.Funcname))
	finder := sequences.Finder{Scope: s.Catalogs}
	functions := finder.Functions(name)
	if !builtin || functions == nil {
		return nil
	}
	args := make([]plan.Expr, len(c.Args))
	for i, node := range c.Args {
		takesSequence := i == 0
		if cast := node.GetTypeCast(); takesSequence && cast != nil && slices.Contains(words(cast.TypeName.Names), "regclass") {
			node = cast.Arg
		}
		if args[i] = s.expr(node); takesSequence && args[i].Type().OID == types.Unknown {
			args[i] = s.sequenceLiteral(finder, args[i])
		} else if t := args[i].Type().OID; takesSequence && (t == types.RegClass || t == types.ObjectID) {
			args[i] = s.convert(s.convert(args[i], types.Of(types.ObjectID), node), types.Of(types.Text), node)
		}
	}
	candidates := overload.Candidates(functions, make([]string, len(args)), false)
	call := s.apply(s.only(s.rules.Best(candidates, typesOf(args)), name, args, c.Location), args, c.Location)
	checkDecorations(call.Func, c)
	return call
}

// sequenceLiteral replaces a sequence's name by its oid, so that stored SQL follows a rename. A source's own gets its full name.
func (s *scope) sequenceLiteral(finder sequences.Finder, e plan.Expr) plan.Expr {
	literal, ok := e.(*plan.Const)
	if !ok || literal.Value == nil {
		return e
	}
	table, err := finder.Find(s.Context, s.Env, literal.Value.(string))
	if err != nil {
		raise(nil, sqlerr.From(err).At(literal.Position))
	}
	name := table.Name()
	text := parser.QuoteName(name.Catalog) + "." + parser.QuoteName(name.Namespace) + "." + parser.QuoteName(name.Table)
	sequence, own := table.(catalog.Sequence)
	if own {
		text = strconv.FormatUint(uint64(sequence.OID()), 10)
	}
	if r := s.recording; r != nil {
		if r.literals[int32(literal.Position-1)] = text; own {
			r.sequences, r.temporary = append(r.sequences, sequence.OID()), r.temporary || catalog.IsTemporary(name)
		}
	}
	return &plan.Const{Value: text, T: types.Of(types.Text)}
}

func (s *scope) createSequence(stmt *pg.CreateSeqStmt) *ddl.Command {
	return command(&ddl.CreateSequence{Target: ddl.Target{Name: s.place(stmt.Sequence, false)}, IfNotExists: stmt.IfNotExists, Options: s.sequenceOptions(stmt.Options)})
}

func (s *scope) alterSequence(stmt *pg.AlterSeqStmt) *ddl.Command {
	return s.aboutExisting(relationName(stmt.Sequence), stmt.MissingOk, "ALTER SEQUENCE", func(target ddl.Target) ddl.Statement {
		return &ddl.AlterSequence{Target: target, IfExists: stmt.MissingOk, Options: s.sequenceOptions(stmt.Options)}
	})
}

// identityOptions are those of a new identity column, which may also name its sequence.
func (d *declaring) identityOptions(list []*pg.Node) ddl.SequenceOptions {
	i := slices.IndexFunc(list, func(node *pg.Node) bool { return node.GetDefElem().Defname == "sequence_name" })
	if i < 0 {
		return d.sequenceOptions(list)
	}
	option := list[i].GetDefElem()
	o, name := d.sequenceOptions(slices.Delete(slices.Clone(list), i, i+1)), words(option.Arg.GetList().Items)
	if o.Name = name[len(name)-1]; len(name) > 1 {
		if placed := must(d.Catalogs.Place(d.Context, name)); placed.Catalog != d.name.Catalog || placed.Namespace != d.name.Namespace {
			refuse(option.Location, "an identity sequence outside its table's schema")
		}
	}
	return o
}

func (s *scope) sequenceOptions(list []*pg.Node) (o ddl.SequenceOptions) {
	numbers := map[string]**int64{"start": &o.Start, "increment": &o.Increment, "minvalue": &o.Min, "maxvalue": &o.Max, "cache": &o.Cache, "restart": &o.RestartAt}
	given := map[string]bool{}
	for _, node := range list {
		option := node.GetDefElem()
		if given[option.Defname] {
			fail(option.Location, sqlerr.SyntaxError, "conflicting or redundant options")
		}
		given[option.Defname] = true
		switch number := numbers[option.Defname]; {
		case number != nil && option.Arg != nil:
			value, err := types.Of(types.Int8).Codec().Parse(optionText(option), s.Env.Format())
			if err != nil {
				raise(nil, err)
			}
			*number = new(value.(int64))
		case option.Defname == "as":
			o.Type = s.typeNamed(option.Arg.GetTypeName()).OID
		case option.Defname == "cycle":
			o.Cycle = new(option.Arg.GetBoolean().GetBoolval())
		case option.Defname == "owned_by":
			o.OwnedBy = s.sequenceOwner(words(option.Arg.GetList().Items))
		case number == nil && option.Defname != "generated":
			refuse(option.Location, "the sequence option %s", option.Defname)
		}
	}
	o.NoMin, o.NoMax, o.Restart = given["minvalue"] && o.Min == nil, given["maxvalue"] && o.Max == nil, given["restart"]
	return o
}

func (s *scope) sequenceOwner(name []string) *ddl.ColumnName {
	if len(name) > 1 {
		return &ddl.ColumnName{Table: s.table(name[:len(name)-1], -1).Name(), Column: name[len(name)-1]}
	}
	if name[0] != "none" {
		raise(nil, sqlerr.New(sqlerr.SyntaxError, "invalid OWNED BY option").WithHint("Specify OWNED BY table.column or OWNED BY NONE."))
	}
	return &ddl.ColumnName{}
}
