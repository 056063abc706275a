package plan

// SetSetting is SET or RESET of one run-time parameter.
type SetSetting struct {
	Leaf
	Name string
	// Values are the items of the list as written. None means the parameter's default.
	Values []string
	// Local limits the change to the transaction.
	Local bool
	// Reset says that the statement was spelled RESET.
	Reset bool
	// FromCurrent takes the present value in place of Values.
	FromCurrent bool
}

// WithChildren returns n.
func (n *SetSetting) WithChildren([]Node) Node { return n }

// ResetSettings is RESET ALL.
type ResetSettings struct{ Leaf }

// WithChildren returns n.
func (n *ResetSettings) WithChildren([]Node) Node { return n }

// ShowSetting is SHOW. The name "all" lists every parameter.
type ShowSetting struct {
	Leaf
	Name string
}

// WithChildren returns n.
func (n *ShowSetting) WithChildren([]Node) Node { return n }

// TransactionMode is one of a transaction's characteristics, as the parameter that holds it.
type TransactionMode struct{ Setting, Value string }

// Begin is BEGIN or START TRANSACTION.
type Begin struct {
	Leaf
	Modes []TransactionMode
	// Start says that the statement was spelled START TRANSACTION.
	Start bool
}

// WithChildren returns n.
func (n *Begin) WithChildren([]Node) Node { return n }

// SetTransaction is SET TRANSACTION or, with Default, SET SESSION CHARACTERISTICS AS TRANSACTION.
type SetTransaction struct {
	Leaf
	Modes          []TransactionMode
	Default, Local bool
}

// WithChildren returns n.
func (n *SetTransaction) WithChildren([]Node) Node { return n }

// EndTransaction is COMMIT or ROLLBACK.
type EndTransaction struct {
	Leaf
	Commit, Chain bool
}

// WithChildren returns n.
func (n *EndTransaction) WithChildren([]Node) Node { return n }

// SavepointAction is what a Savepoint statement does.
type SavepointAction uint8

// The savepoint actions.
const (
	DefineSavepoint SavepointAction = iota
	ReleaseSavepoint
	RollbackToSavepoint
)

// Savepoint is SAVEPOINT, RELEASE or ROLLBACK TO.
type Savepoint struct {
	Leaf
	Action SavepointAction
	Name   string
}

// WithChildren returns n.
func (n *Savepoint) WithChildren([]Node) Node { return n }

// Discard is DISCARD. Target is ALL, PLANS, SEQUENCES or TEMP.
type Discard struct {
	Leaf
	Target string
}

// WithChildren returns n.
func (n *Discard) WithChildren([]Node) Node { return n }

// Deallocate is DEALLOCATE. An empty name means ALL.
type Deallocate struct {
	Leaf
	Name string
}

// WithChildren returns n.
func (n *Deallocate) WithChildren([]Node) Node { return n }

// ClosePortal is CLOSE. An empty name means ALL.
type ClosePortal struct {
	Leaf
	Name string
}

// WithChildren returns n.
func (n *ClosePortal) WithChildren([]Node) Node { return n }

// Unlisten is UNLISTEN.
type Unlisten struct{ Leaf }

// WithChildren returns n.
func (n *Unlisten) WithChildren([]Node) Node { return n }

// Prepare is PREPARE. Analyzed without parameter types, its Statement takes those that it lists.
type Prepare struct {
	Leaf
	Name      string
	Statement Node
	// Parameters lists the types instead, if an extension had a part in Statement.
	Parameters *Unbound
}

// WithChildren returns n.
func (n *Prepare) WithChildren([]Node) Node { return n }

// Execute is EXECUTE, alone or inside EXPLAIN or CREATE TABLE AS.
type Execute struct {
	Leaf
	Name string
	// Arguments holds the values of the parameters.
	Arguments *Unbound
	// Around, if set, returns the statement that has the prepared one in the place of EXECUTE.
	Around func(prepared Node) (Node, error)
}

// WithChildren returns n.
func (n *Execute) WithChildren([]Node) Node { return n }

// DeclareCursor is DECLARE.
type DeclareCursor struct {
	Leaf
	Name                   string
	Query                  Node
	Binary, NoScroll, Hold bool
}

// WithChildren returns n.
func (n *DeclareCursor) WithChildren([]Node) Node { return n }

// FetchDirection says how a Fetch counts.
type FetchDirection uint8

// The directions. The first two take every row on their way, and the others only the one at which they arrive.
const (
	Forward FetchDirection = iota
	Backward
	Absolute
	Relative
)

// Fetch is FETCH or MOVE.
type Fetch struct {
	Leaf
	Name      string
	Direction FetchDirection
	// Count is math.MaxInt64 for ALL.
	Count int64
	Move  bool
}

// WithChildren returns n.
func (n *Fetch) WithChildren([]Node) Node { return n }
