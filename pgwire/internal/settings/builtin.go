package settings

import "strings"

// The parameters that the session itself reads.
const (
	ApplicationName          = "application_name"
	ClientMinMessages        = "client_min_messages"
	CurrentCatalog           = "gateway.catalog"
	Engine                   = "gateway.engine"
	IdleInTransactionTimeout = "idle_in_transaction_session_timeout"
	IdleSessionTimeout       = "idle_session_timeout"
	LockTimeout              = "lock_timeout"
	MaxConnections           = "max_connections"
	ReservedConnections      = "superuser_reserved_connections"
	Role                     = "role"
	SearchPath               = "search_path"
	SessionUser              = "session_authorization"
	StatementTimeout         = "statement_timeout"
	TempFileLimit            = "temp_file_limit"
	TransactionDeferrable    = "transaction_deferrable"
	TransactionIsolation     = "transaction_isolation"
	TransactionReadOnly      = "transaction_read_only"
)

// customized is PostgreSQL's category for the parameters of extensions.
const customized = "Customized Options"

// builtins returns the parameters by their category.
func builtins() map[string][]Definition {
	timeout := integer(0, maxInt, milliseconds...)
	// READ UNCOMMITTED is READ COMMITTED in PostgreSQL too.
	isolation := only(oneOf("serializable", "repeatable read", "read committed", "read uncommitted"), "read committed", "read uncommitted")
	locale := only(anyText, "C", "POSIX")
	const fixed = "Fixed, as answers depend on it."
	const maxSessions = 1<<18 - 1

	return map[string][]Definition{
		customized: {
			{"gateway.pushdown", "Lets sources compute what they can compute exactly.", "on", boolean, 0},
			{"gateway.max_shipped_keys", "The most join keys to send into one source query.", "250000", integer(0, maxInt), 0},
			{"gateway.scan_connections", "The most connections over which one large table of a source is read.", "4", integer(1, 64), 0},
			{Engine, "Where joins across catalogs run: local, auto or the name of a Trino catalog.", "local", text(engineName), 0},
			{"gateway.offload_size", "The estimated input from which the engine auto uses a cluster.", "10GB", integer(0, maxInt, kilobytes...), 0},
			{CurrentCatalog, "The current catalog, which USE changes.", "", constant(anyText), kept},
		},
		"Reporting and Logging / What to Log": {
			{ApplicationName, "The client's name for itself.", "", text(printable), reported},
		},
		"Client Connection Defaults / Locale and Formatting": {
			{"client_encoding", "The client's character set.", "UTF8", text(encoding), reported},
			{"DateStyle", "How dates are printed and read.", "ISO, MDY", text(dateStyle), reported | list},
			{"extra_float_digits", "Digits to print of floats; above 0, the shortest exact form.", "1", integer(-15, 3), 0},
			{"IntervalStyle", "How intervals are printed.", "postgres", oneOf("postgres", "postgres_verbose", "sql_standard", "iso_8601"), reported},
			{"TimeZone", "The zone in which times are printed and read.", "UTC", text(timeZone), reported},
			{"lc_monetary", fixed, "C", locale, 0},
			{"lc_numeric", fixed, "C", locale, 0},
			{"lc_time", fixed, "C", locale, 0},
			{"timezone_abbreviations", fixed, "Default", only(anyText, "Default"), 0},
		},
		"Client Connection Defaults / Statement Behavior": {
			{"bytea_output", "How bytea is printed.", "hex", oneOf("escape", "hex"), 0},
			{ClientMinMessages, "The least severe notice that is sent.", "notice", severity("log", "notice", "warning", "error"), 0},
			{SearchPath, "The schemas in which unqualified names are sought.", defaultSearchPath, text(nameList), quotedList},
			{"session_replication_role", "Fixed, as keys are always enforced.", "origin", only(oneOf("origin", "replica", "local"), "origin", "local"), 0},

			{StatementTimeout, "Cancels a statement that runs longer.", "0", timeout, 0},
			{LockTimeout, "Cancels a statement that waits longer for a lock.", "0", timeout, 0},
			{IdleInTransactionTimeout, "Ends a session that idles longer in a transaction.", "0", timeout, 0},
			{IdleSessionTimeout, "Ends a session that idles longer outside a transaction.", "0", timeout, 0},

			{"default_transaction_isolation", "The isolation level of new transactions.", "read committed", isolation, 0},
			{"default_transaction_read_only", "Whether new transactions are read-only.", "off", boolean, reported},
			{"default_transaction_deferrable", "Whether new transactions are deferrable.", "off", boolean, 0},
			{TransactionIsolation, "The isolation level of this transaction.", "read committed", isolation, perTransaction | kept},
			{TransactionReadOnly, "Whether this transaction is read-only.", "off", boolean, perTransaction | kept},
			{TransactionDeferrable, "Whether this transaction is deferrable.", "off", boolean, perTransaction | kept},

			{SessionUser, "The user who logged in.", "", anyText, reported | kept | unlisted},
			{Role, "The role that the session has taken.", NoRole, anyText, kept | unlisted},
		},
		"Version and Platform Compatibility / Previous PostgreSQL Versions": {
			{"array_nulls", fixed, "on", only(boolean, "on"), 0},
			{"backslash_quote", fixed, "safe_encoding", only(oneOf("safe_encoding", "on", "off"), "safe_encoding", "on"), 0},
			{"default_with_oids", fixed, "off", only(boolean, "off"), unlisted},
			{"quote_all_identifiers", fixed, "off", only(boolean, "off"), 0},
			{"standard_conforming_strings", fixed, "on", only(boolean, "on"), reported},
			{"transform_null_equals", fixed, "off", only(boolean, "off"), 0},
		},
		"Resource Usage / Disk": {
			{TempFileLimit, "The most that a query may spill, and that a session may keep in other temporary files.", "100GB", integer(-1, maxInt, kilobytes...), privileged},
		},
		"Connections and Authentication / Connection Settings": {
			{MaxConnections, "The most sessions at one time.", "1000", integer(1, maxSessions), atStart},
			{ReservedConnections, "How many of max_connections are kept for superusers.", "3", integer(0, maxSessions), atStart},
		},
		"Connections and Authentication / Authentication": {
			{"scram_iterations", "The rounds of hashing of a password.", "4096", integer(1, maxInt), reported},
			{encryption, "Whether connections can be encrypted.", "off", constant(boolean), 0},
		},
		"Preset Options": {
			{"block_size", "The size of the pages in which some settings count.", "8192", constant(integer(8192, 8192)), 0},
			{"in_hot_standby", "Whether the server is a standby.", "off", constant(boolean), reported},
			{"integer_datetimes", "Whether times are held as integers.", "on", constant(boolean), reported},
			{isSuperuser, "Whether the user is a superuser.", "on", constant(boolean), reported | unlisted},
			{"max_function_args", "The most arguments of a function.", "100", constant(integer(100, 100)), 0},
			{"max_identifier_length", "The most bytes in a name.", "63", constant(integer(63, 63)), 0},
			{"max_prepared_transactions", "There is no two-phase commit.", "0", constant(integer(0, 0)), 0},
			{"max_index_keys", "The most columns in an index.", "32", constant(integer(32, 32)), 0},
			{"server_encoding", "The server's character set.", "UTF8", constant(anyText), reported},
			{"server_version", "The PostgreSQL release whose answers are given.", "16.4", constant(anyText), reported},
			{"server_version_num", "server_version as a number.", "160004", constant(integer(160004, 160004)), 0},
		},
		"Without Effect": inert(),
	}
}

// NamesCluster reports whether a canonical value of Engine is the name of a catalog.
func NamesCluster(engine string) bool { return engine != "local" && engine != "auto" }

// engineName takes any name, since a default is set before its catalog may exist.
func engineName(c change) (string, error) {
	if word := strings.ToLower(c.value); !NamesCluster(word) {
		return word, nil
	} else if word == "" {
		return "", c.invalid()
	}
	return c.value, nil
}

// severity takes the debugging levels and the given ones. As in PostgreSQL, it lists neither debug nor a missing info.
func severity(levels ...string) acceptor {
	accept := oneOf(append([]string{"debug5", "debug4", "debug3", "debug2", "debug1"}, levels...)...)
	check := accept.check
	accept.check = func(c change) (string, error) {
		if alias, ok := map[string]string{"debug": "debug2", "info": "info"}[strings.ToLower(c.value)]; ok {
			return alias, nil
		}
		return check(c)
	}
	return accept
}
