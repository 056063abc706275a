package plan

// CopyFormat is the form in which COPY's rows travel.
type CopyFormat struct {
	Binary, CSV              bool
	Delimiter, Quote, Escape byte
	Null                     string
	// Header says that the first line has the column names, and MatchHeader that those are checked.
	Header, MatchHeader bool
	// ForceQuote, ForceNotNull and ForceNull are the columns that CSV's options of those names list.
	ForceQuote, ForceNotNull, ForceNull ColumnSet
}

// CopyIn is the rows that the client sends for COPY … FROM STDIN. Its columns have their modifiers.
type CopyIn struct {
	Cols   []Column
	Format CopyFormat
}

func (n *CopyIn) Columns() []Column        { return n.Cols }
func (n *CopyIn) Children() []Node         { return nil }
func (n *CopyIn) WithChildren([]Node) Node { return n }

// CopyOut is COPY … TO STDOUT.
type CopyOut struct {
	Input  Node
	Format CopyFormat
}

func (n *CopyOut) Columns() []Column          { return nil }
func (n *CopyOut) Children() []Node           { return []Node{n.Input} }
func (n *CopyOut) WithChildren(c []Node) Node { return &CopyOut{Input: c[0], Format: n.Format} }
