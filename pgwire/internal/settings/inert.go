package settings

import "math"

// inert returns the parameters that tune what the gateway does not have. Scripts and drivers set them.
func inert() []Definition {
	var definitions []Definition
	add := func(accept acceptor, initial string, names ...string) {
		for _, name := range names {
			definitions = append(definitions, Definition{name, "Accepted, and has no effect.", initial, accept, 0})
		}
	}
	add(boolean, "on", "enable_async_append", "enable_bitmapscan", "enable_gathermerge", "enable_hashagg", "enable_hashjoin",
		"enable_incremental_sort", "enable_indexonlyscan", "enable_indexscan", "enable_material", "enable_memoize",
		"enable_mergejoin", "enable_nestloop", "enable_parallel_append", "enable_parallel_hash", "enable_partition_pruning",
		"enable_presorted_aggregate", "enable_seqscan", "enable_sort", "enable_tidscan", "geqo", "jit",
		"parallel_leader_participation", "check_function_bodies", "escape_string_warning", "row_security", "synchronize_seqscans",
		"track_activities", "track_counts")
	add(boolean, "off", "enable_partitionwise_aggregate", "enable_partitionwise_join", "log_duration", "log_lock_waits", "track_io_timing")

	add(integer(64, maxInt, kilobytes...), "4MB", "work_mem")
	add(integer(1024, maxInt, kilobytes...), "64MB", "maintenance_work_mem")
	add(integer(-1, maxInt, kilobytes...), "-1", "log_temp_files")
	add(integer(100, maxInt/2, pages...), "8MB", "temp_buffers")
	add(integer(1, maxInt, pages...), "4GB", "effective_cache_size")
	add(integer(0, maxInt/3, pages...), "8MB", "min_parallel_table_scan_size")
	add(integer(0, maxInt/3, pages...), "512kB", "min_parallel_index_scan_size")

	add(integer(0, 1000), "1", "effective_io_concurrency")
	add(integer(0, 1024), "2", "max_parallel_workers_per_gather", "max_parallel_maintenance_workers")
	add(integer(0, 1024), "8", "max_parallel_workers")
	add(integer(1, maxInt), "8", "from_collapse_limit", "join_collapse_limit")
	add(integer(2, maxInt), "12", "geqo_threshold")
	add(integer(1, 10_000), "100", "default_statistics_target")
	add(integer(0, maxInt), "0", "tcp_keepalives_count")
	add(integer(0, maxInt, seconds...), "0", "tcp_keepalives_idle", "tcp_keepalives_interval")
	add(integer(0, maxInt, milliseconds...), "0", "tcp_user_timeout", "client_connection_check_interval")
	add(integer(1, maxInt, milliseconds...), "1s", "deadlock_timeout")
	add(integer(-1, maxInt, milliseconds...), "-1", "log_min_duration_statement")

	cost, threshold := fraction(0, math.MaxFloat64), fraction(-1, math.MaxFloat64)
	add(cost, "0.0025", "cpu_operator_cost")
	add(cost, "0.005", "cpu_index_tuple_cost")
	add(cost, "0.01", "cpu_tuple_cost")
	add(cost, "0.1", "parallel_tuple_cost")
	add(cost, "1", "seq_page_cost")
	add(cost, "4", "random_page_cost")
	add(cost, "1000", "parallel_setup_cost")
	add(threshold, "100000", "jit_above_cost")
	add(threshold, "500000", "jit_inline_above_cost", "jit_optimize_above_cost")
	add(fraction(0, 1), "0.1", "cursor_tuple_fraction")
	add(fraction(1, 1000), "2", "hash_mem_multiplier")

	add(oneOf("auto", "force_generic_plan", "force_custom_plan"), "auto", "plan_cache_mode")
	add(oneOf("partition", "on", "off"), "partition", "constraint_exclusion")
	add(oneOf("local", "remote_write", "remote_apply", "on", "off"), "on", "synchronous_commit")
	add(oneOf("content", "document"), "content", "xmloption")
	add(oneOf("base64", "hex"), "base64", "xmlbinary")
	add(oneOf("md5", "scram-sha-256"), "scram-sha-256", "password_encryption")
	add(oneOf("pglz", "lz4"), "pglz", "default_toast_compression")
	add(oneOf("none", "ddl", "mod", "all"), "none", "log_statement")
	logged := severity("info", "notice", "warning", "error", "log", "fatal", "panic")
	add(logged, "warning", "log_min_messages")
	add(logged, "error", "log_min_error_statement")

	add(anyText, "C", "lc_messages")
	add(anyText, "heap", "default_table_access_method")
	add(anyText, "pg_catalog.english", "default_text_search_config")
	add(anyText, "", "default_tablespace", "temp_tablespaces")
	return append(definitions, Definition{"ssl_renegotiation_limit", "Accepted, and has no effect.", "0", integer(0, 0), unlisted})
}
