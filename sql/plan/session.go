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
