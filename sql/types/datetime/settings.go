package datetime

// Settings are the session's choices for dates and times.
type Settings struct {
	// Now is the start of the transaction, and StatementStart that of the statement.
	Now, StatementStart Timestamp
}

// DefaultSettings returns UTC, "ISO, MDY" and the postgres interval style.
func DefaultSettings() Settings { return Settings{} }
