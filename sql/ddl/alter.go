package ddl

import "github.com/pgweir/pgweir/sql/types"

// AlterTable is ALTER TABLE, or its like for another Kind, with a list of changes.
type AlterTable struct {
	Target
	Kind    Kind
	Changes []Change
}

func (s *AlterTable) Tag() string { return "ALTER " + string(s.Kind) }

// Change is a pointer to one of the changes below. Its expressions read the columns that the changes before it leave.
type Change interface {
	change()
	// Action spells the change as errors name it.
	Action() string
}

// AddColumn is ADD COLUMN. The column's constraints follow as changes of their own.
type AddColumn struct{ Column }

// DropColumn is DROP COLUMN.
type DropColumn struct {
	Column  string
	Cascade bool
}

// SetType is ALTER COLUMN TYPE. Using, or else the column, gives the new value, which has yet to be assigned to Type.
type SetType struct {
	Column string
	Type   types.Type
	Using  *Expression
}

// SetColumnDefault is SET DEFAULT or, without one, DROP DEFAULT.
type SetColumnDefault struct {
	Column  string
	Default *Expression
}

// SetNotNull is SET or DROP NOT NULL.
type SetNotNull struct {
	Column  string
	NotNull bool
}

// AddIdentity is ADD GENERATED … AS IDENTITY.
type AddIdentity struct {
	Column    string
	Numbering Numbering
	Options   SequenceOptions
}

// SetIdentity is SET GENERATED, RESTART and their kin. An empty Numbering stays as it is.
type SetIdentity AddIdentity

// DropIdentity is DROP IDENTITY.
type DropIdentity struct {
	Column   string
	IfExists bool
}

// AddConstraint is ADD CONSTRAINT.
type AddConstraint struct{ Constraint }

// DropConstraint is DROP CONSTRAINT.
type DropConstraint struct {
	Name              string
	IfExists, Cascade bool
}

// ValidateConstraint is VALIDATE CONSTRAINT.
type ValidateConstraint struct{ Name string }

// SetOwner is OWNER TO.
type SetOwner struct{ Role string }

func (*AddColumn) Action() string          { return "ADD COLUMN" }
func (*DropColumn) Action() string         { return "DROP COLUMN" }
func (*SetType) Action() string            { return "ALTER COLUMN ... SET DATA TYPE" }
func (*SetColumnDefault) Action() string   { return "ALTER COLUMN ... SET DEFAULT" }
func (*SetNotNull) Action() string         { return "ALTER COLUMN ... SET NOT NULL" }
func (*AddIdentity) Action() string        { return "ALTER COLUMN ... ADD IDENTITY" }
func (*SetIdentity) Action() string        { return "ALTER COLUMN ... SET" }
func (*DropIdentity) Action() string       { return "ALTER COLUMN ... DROP IDENTITY" }
func (*AddConstraint) Action() string      { return "ADD CONSTRAINT" }
func (*DropConstraint) Action() string     { return "DROP CONSTRAINT" }
func (*ValidateConstraint) Action() string { return "VALIDATE CONSTRAINT" }
func (*SetOwner) Action() string           { return "OWNER TO" }

func (*AddColumn) change()          {}
func (*DropColumn) change()         {}
func (*SetType) change()            {}
func (*SetColumnDefault) change()   {}
func (*SetNotNull) change()         {}
func (*AddIdentity) change()        {}
func (*SetIdentity) change()        {}
func (*DropIdentity) change()       {}
func (*AddConstraint) change()      {}
func (*DropConstraint) change()     {}
func (*ValidateConstraint) change() {}
func (*SetOwner) change()           {}
