package settings

// The parameters that the session itself reads.
const (
	ClientMinMessages        = "client_min_messages"
	CurrentCatalog           = "gateway.catalog"
	IdleInTransactionTimeout = "idle_in_transaction_session_timeout"
	IdleSessionTimeout       = "idle_session_timeout"
	LockTimeout              = "lock_timeout"
	SearchPath               = "search_path"
	SessionUser              = "session_authorization"
	StatementTimeout         = "statement_timeout"
	TransactionIsolation     = "transaction_isolation"
	TransactionReadOnly      = "transaction_read_only"
)

func builtins() []Definition {
	timeout := integer(0, maxInt, milliseconds...)
	// READ UNCOMMITTED is READ COMMITTED in PostgreSQL too.
	isolation := only(oneOf("serializable", "repeatable read", "read committed", "read uncommitted"), "read committed", "read uncommitted")
	severity := oneOf("debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice", "warning", "error")
	const fixed = "Fixed, as answers depend on it."

	definitions := []Definition{
		{"gateway.pushdown", "Lets sources compute what they can compute exactly.", "on", boolean, 0},
		{"gateway.max_shipped_keys", "The most join keys to send into one source query.", "250000", integer(0, maxInt), 0},
		{CurrentCatalog, "The current catalog, which USE changes.", "", nil, kept},

		{"application_name", "The client's name for itself.", "", printable, reported},
		{"bytea_output", "How bytea is printed.", "hex", oneOf("escape", "hex"), 0},
		{"client_encoding", "The client's character set.", "UTF8", encoding, reported},
		{ClientMinMessages, "The least severe notice that is sent.", "notice", severity, 0},
		{"DateStyle", "How dates are printed and read.", "ISO, MDY", dateStyle, reported | list},
		{"extra_float_digits", "Digits to print of floats; above 0, the shortest exact form.", "1", integer(-15, 3), 0},
		{"IntervalStyle", "How intervals are printed.", "postgres", oneOf("postgres", "postgres_verbose", "sql_standard", "iso_8601"), reported},
		{SearchPath, "The schemas in which unqualified names are sought.", defaultSearchPath, nameList, quotedList},
		{"TimeZone", "The zone in which times are printed and read.", "UTC", timeZone, reported},

		{StatementTimeout, "Cancels a statement that runs longer.", "0", timeout, 0},
		{LockTimeout, "Cancels a statement that waits longer for a lock of the default catalog.", "0", timeout, 0},
		{IdleInTransactionTimeout, "Ends a session that idles longer in a transaction.", "0", timeout, 0},
		{IdleSessionTimeout, "Ends a session that idles longer outside a transaction.", "0", timeout, 0},

		{"default_transaction_isolation", "The isolation level of new transactions.", "read committed", isolation, 0},
		{"default_transaction_read_only", "Whether new transactions are read-only.", "off", boolean, reported},
		{"default_transaction_deferrable", "Whether new transactions are deferrable.", "off", boolean, 0},
		{TransactionIsolation, "The isolation level of this transaction.", "read committed", isolation, perTransaction | kept},
		{TransactionReadOnly, "Whether this transaction is read-only.", "off", boolean, perTransaction | kept},
		{"transaction_deferrable", "Whether this transaction is deferrable.", "off", boolean, perTransaction | kept},

		{SessionUser, "The user who logged in.", "", sameUser, reported | kept},
		{"role", "The role that the session has taken.", "none", only(anyText, "none", "postgres"), kept},

		{"array_nulls", fixed, "on", only(boolean, "on"), 0},
		{"backslash_quote", fixed, "safe_encoding", only(oneOf("safe_encoding", "on", "off"), "safe_encoding", "on"), 0},
		{"lc_monetary", fixed, "C", only(anyText, "C", "POSIX"), 0},
		{"lc_numeric", fixed, "C", only(anyText, "C", "POSIX"), 0},
		{"lc_time", fixed, "C", only(anyText, "C", "POSIX"), 0},
		{"quote_all_identifiers", fixed, "off", only(boolean, "off"), 0},
		{"standard_conforming_strings", fixed, "on", only(boolean, "on"), reported},
		{"timezone_abbreviations", fixed, "Default", only(anyText, "Default"), 0},
		{"transform_null_equals", fixed, "off", only(boolean, "off"), 0},

		{"in_hot_standby", "Whether the server is a standby.", "off", nil, reported},
		{"integer_datetimes", "Whether times are held as integers.", "on", nil, reported},
		{"is_superuser", "Whether the user is a superuser.", "on", nil, reported},
		{"max_function_args", "The most arguments of a function.", "100", nil, 0},
		{"max_identifier_length", "The most bytes in a name.", "63", nil, 0},
		{"max_index_keys", "The most columns in an index.", "32", nil, 0},
		{"server_encoding", "The server's character set.", "UTF8", nil, reported},
		{"server_version", "The PostgreSQL release whose answers are given.", "16.4", nil, reported},
		{"server_version_num", "server_version as a number.", "160004", nil, 0},
	}
	return append(definitions, inert()...)
}

// inert returns the parameters that tune what the gateway does not have. Scripts and drivers set them.
func inert() []Definition {
	var definitions []Definition
	add := func(accept acceptor, initial string, names ...string) {
		for _, name := range names {
			definitions = append(definitions, Definition{name, "Accepted, and has no effect.", initial, accept, 0})
		}
	}
	count, memory := integer(0, maxInt), integer(64, maxInt, kilobytes...)
	add(boolean, "on", "enable_async_append", "enable_bitmapscan", "enable_gathermerge", "enable_hashagg", "enable_hashjoin",
		"enable_incremental_sort", "enable_indexonlyscan", "enable_indexscan", "enable_material", "enable_memoize",
		"enable_mergejoin", "enable_nestloop", "enable_parallel_append", "enable_parallel_hash", "enable_partition_pruning",
		"enable_presorted_aggregate", "enable_seqscan", "enable_sort", "enable_tidscan", "geqo", "jit",
		"parallel_leader_participation", "check_function_bodies", "escape_string_warning", "row_security", "synchronize_seqscans")
	add(boolean, "off", "enable_partitionwise_aggregate", "enable_partitionwise_join")
	add(memory, "4MB", "work_mem")
	add(memory, "8MB", "temp_buffers")
	add(memory, "64MB", "maintenance_work_mem")
	add(memory, "4GB", "effective_cache_size")
	add(count, "1", "effective_io_concurrency")
	add(count, "2", "max_parallel_workers_per_gather", "max_parallel_maintenance_workers")
	add(count, "8", "max_parallel_workers", "from_collapse_limit", "join_collapse_limit")
	add(count, "12", "geqo_threshold")
	add(count, "100", "default_statistics_target")
	add(count, "0", "tcp_keepalives_count")
	add(integer(0, maxInt, seconds...), "0", "tcp_keepalives_idle", "tcp_keepalives_interval")
	add(integer(0, maxInt, milliseconds...), "0", "tcp_user_timeout", "client_connection_check_interval")
	add(fraction, "0.0025", "cpu_operator_cost")
	add(fraction, "0.005", "cpu_index_tuple_cost")
	add(fraction, "0.01", "cpu_tuple_cost")
	add(fraction, "0.1", "cursor_tuple_fraction", "parallel_tuple_cost")
	add(fraction, "1", "seq_page_cost")
	add(fraction, "2", "hash_mem_multiplier")
	add(fraction, "4", "random_page_cost")
	add(fraction, "1000", "parallel_setup_cost")
	add(fraction, "100000", "jit_above_cost")
	add(fraction, "500000", "jit_inline_above_cost", "jit_optimize_above_cost")
	add(oneOf("auto", "force_generic_plan", "force_custom_plan"), "auto", "plan_cache_mode")
	add(oneOf("partition", "on", "off"), "partition", "constraint_exclusion")
	add(oneOf("local", "remote_write", "remote_apply", "on", "off"), "on", "synchronous_commit")
	add(oneOf("content", "document"), "content", "xmloption")
	add(anyText, "C", "lc_messages")
	add(anyText, "heap", "default_table_access_method")
	add(anyText, "", "default_tablespace", "temp_tablespaces")
	return definitions
}
