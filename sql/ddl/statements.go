package ddl

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// Target is the one object of a statement.
type Target struct{ Name plan.TableName }

// Objects returns the name.
func (t Target) Objects() []plan.TableName { return []plan.TableName{t.Name} }

// CreateSchema is CREATE SCHEMA.
type CreateSchema struct {
	Target
	IfNotExists bool
	// Owner is the role of AUTHORIZATION, or empty for the statement's own. Only the built-in catalog is given one.
	Owner string
}

// SetSchemaOwner is ALTER SCHEMA … OWNER TO, in the built-in catalog.
type SetSchemaOwner struct {
	Target
	Role string
}

// CreateTable is CREATE TABLE. With a Query in its Command it is CREATE TABLE AS, and the Definer sees no difference.
type CreateTable struct {
	Target
	Columns     []Column
	Constraints []Constraint
	// Indexes are those that LIKE copies. They have no names yet.
	Indexes []*CreateIndex
	// OnCommit is DELETE ROWS, DROP or empty.
	OnCommit string
	// Using names a table provider, and Options are those of WITH, with keys in lower case.
	Using   string
	Options map[string]string
	// NoData leaves the table of CREATE TABLE AS empty.
	NoData bool
}

// CreateView is CREATE [MATERIALIZED] VIEW. Query is set when the statement runs, from its Command.
type CreateView struct {
	Target
	Materialized, Replace, NoData bool
	Columns                       []Column
	Stored                        *StoredQuery
	Query                         plan.Node
}

// Refresh is REFRESH MATERIALIZED VIEW. Query is set as CreateView's is, for a view that the gateway stores.
type Refresh struct {
	Target
	Concurrently, NoData bool
	Query                plan.Node
}

// CreateSequence is CREATE SEQUENCE.
type CreateSequence struct {
	Target
	IfNotExists bool
	Options     SequenceOptions
}

// AlterSequence is ALTER SEQUENCE with options.
type AlterSequence struct {
	Target
	IfExists bool
	Options  SequenceOptions
}

// CreateIndex is CREATE INDEX. Its Target is the table, and an empty Index is a name for the catalog to choose.
type CreateIndex struct {
	Target
	Index                                 string
	IfNotExists, Unique, NullsNotDistinct bool
	// Method is btree unless USING names another.
	Method  string
	Keys    []IndexKey
	Include []string
	Where   *Expression
}

// IndexKey is a column or an expression.
type IndexKey struct {
	Column     string      `json:",omitempty"`
	Expression *Expression `json:",omitempty"`
	// Label is what an expression adds to a generated name, and the name of its column in the index.
	Label string `json:",omitempty"`
	function.Direction
}

// Drop is DROP. Its objects need not exist.
type Drop struct {
	Kind              Kind
	Names             []plan.TableName
	IfExists, Cascade bool
}

// Truncate is TRUNCATE.
type Truncate struct {
	Names                    []plan.TableName
	RestartIdentity, Cascade bool
}

// Vacuum is VACUUM or ANALYZE. Its relations exist.
type Vacuum struct {
	Names []plan.TableName
	// All stands for every table of the built-in catalog.
	All, OnlyAnalyze bool
}

// Lock is LOCK TABLE. Its relations exist.
type Lock struct {
	Names []plan.TableName
	// Mode is spelled as in SQL, such as ROW EXCLUSIVE.
	Mode   string
	NoWait bool
}

// BlocksWriters reports whether the mode conflicts with the lock of an INSERT.
func (s *Lock) BlocksWriters() bool {
	return !slices.Contains([]string{"ACCESS SHARE", "ROW SHARE", "ROW EXCLUSIVE", "SHARE UPDATE EXCLUSIVE"}, s.Mode)
}

// Part is a column or a constraint of a relation. The zero value is the relation itself.
type Part struct{ Column, Constraint string }

// Rename gives an object, or a part of one, another name.
type Rename struct {
	Target
	Kind Kind
	Part
	To       string
	IfExists bool
}

// SetSchema moves a relation within its catalog.
type SetSchema struct {
	Target
	Kind     Kind
	To       string
	IfExists bool
}

// Comment is COMMENT ON. An empty Text removes the comment.
type Comment struct {
	Target
	Kind Kind
	Part
	Text string
}

func (*CreateSchema) Tag() string   { return "CREATE SCHEMA" }
func (*SetSchemaOwner) Tag() string { return "ALTER SCHEMA" }
func (*CreateTable) Tag() string    { return "CREATE TABLE" }
func (*Refresh) Tag() string        { return "REFRESH MATERIALIZED VIEW" }
func (*CreateSequence) Tag() string { return "CREATE SEQUENCE" }
func (*AlterSequence) Tag() string  { return "ALTER SEQUENCE" }
func (*CreateIndex) Tag() string    { return "CREATE INDEX" }
func (s *Drop) Tag() string         { return "DROP " + string(s.Kind) }
func (*Truncate) Tag() string       { return "TRUNCATE TABLE" }
func (s *Rename) Tag() string       { return "ALTER " + string(s.Kind) }
func (s *SetSchema) Tag() string    { return "ALTER " + string(s.Kind) }
func (*Comment) Tag() string        { return "COMMENT" }

func (s *CreateView) Tag() string { return "CREATE " + string(s.Kind()) }

// Kind returns View or MaterializedView.
func (s *CreateView) Kind() Kind {
	if s.Materialized {
		return MaterializedView
	}
	return View
}

func (s *Drop) Objects() []plan.TableName     { return s.Names }
func (s *Truncate) Objects() []plan.TableName { return s.Names }
func (s *Lock) Objects() []plan.TableName     { return s.Names }
func (s *Vacuum) Objects() []plan.TableName   { return s.Names }

func (*Lock) Tag() string { return "LOCK TABLE" }

func (s *Vacuum) Tag() string {
	if s.OnlyAnalyze {
		return "ANALYZE"
	}
	return "VACUUM"
}

func (Target) statement()    {}
func (*Drop) statement()     {}
func (*Truncate) statement() {}
func (*Lock) statement()     {}
func (*Vacuum) statement()   {}
