// Package dialect writes a plan as SQL. One writer serves every dialect, and says only what a dialect declares.
package dialect

// Dialect is what one SQL engine computes exactly as PostgreSQL does, and how it is spelled.
type Dialect struct{}

// PostgresServer holds the facts about a PostgreSQL source that decide what it may be sent.
type PostgresServer struct {
	// Version is server_version_num.
	Version int
	// UTF8 says that the database's encoding is UTF8.
	UTF8 bool
	// CollationC says that the database's collation and character classes are both C.
	CollationC bool
}

// Postgres returns the dialect of a PostgreSQL source.
func Postgres(server PostgresServer) *Dialect { return &Dialect{} }

// SQLite returns the dialect of a SQLite file.
func SQLite() *Dialect { return &Dialect{} }
