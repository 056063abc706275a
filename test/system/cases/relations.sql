-- One query to a line. Oids differ between servers, so no query shows one.
SELECT c.oid::regclass::text, relkind, relpersistence, relnatts, relchecks, relhasindex, relhasrules, relhastriggers, relispopulated, relreplident, relam, relowner, relacl, reltype::regtype FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname IN ('public', 'sales')
SELECT attrelid::regclass, attname, atttypid, attlen, attnum, atttypmod, attndims, attbyval, attalign, attstorage, attcompression, attnotnull, atthasdef, attidentity, attgenerated, attislocal, attinhcount, attcollation FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid WHERE relnamespace IN ('public'::regnamespace, 'sales'::regnamespace) AND attnum > 0 AND NOT attisdropped
SELECT table_schema, table_name, column_name, ordinal_position FROM information_schema.columns WHERE table_schema IN ('pg_catalog', 'information_schema')
SELECT attrelid, attname, atttypid, attnum, attnotnull FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE relnamespace = 11 AND relkind IN ('r', 'v') AND attnum > 0 AND c.oid < 10000
SELECT adrelid::regclass, adnum, pg_get_expr(adbin, adrelid), pg_get_expr(adbin, adrelid, true) FROM pg_attrdef
SELECT indexrelid::regclass, indrelid::regclass, indnatts, indnkeyatts, indisunique, indnullsnotdistinct, indisprimary, indisvalid, indkey, indcollation, indclass, indoption, pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid) FROM pg_index WHERE indrelid > 16383 AND indrelid::regclass::text !~ '^pg_toast'
SELECT pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 0, true), pg_get_indexdef(indexrelid, 1, false), pg_get_indexdef(indexrelid, 3, true), pg_get_indexdef(indexrelid, 9, true) FROM pg_index WHERE indrelid > 16383 AND indrelid::regclass::text !~ '^pg_toast'
SELECT conname, connamespace::regnamespace, contype, condeferrable, convalidated, conrelid::regclass, conindid::regclass, confrelid::regclass, confupdtype, confdeltype, confmatchtype, conislocal, connoinherit, conkey, confkey, pg_get_constraintdef(oid), pg_get_constraintdef(oid, true), obj_description(oid, 'pg_constraint') FROM pg_constraint WHERE conrelid > 16383
SELECT conname FROM pg_constraint WHERE confrelid = 'customers'::regclass
SELECT seqrelid::regclass, seqtypid, seqstart, seqincrement, seqmax, seqmin, seqcache, seqcycle FROM pg_sequence
SELECT rulename, ev_class::regclass, ev_type, is_instead, pg_get_ruledef(oid), pg_get_ruledef(oid, true) FROM pg_rewrite WHERE ev_class > 16383
SELECT classoid::regclass, objsubid, description FROM pg_description WHERE objoid > 16383 AND description !~ '^standard'
SELECT classid::regclass, refclassid::regclass, refobjid::regclass, refobjsubid, deptype FROM pg_depend WHERE objid > 16383 AND refclassid = 'pg_class'::regclass AND classid = 'pg_rewrite'::regclass
SELECT objid::regclass, refobjid::regclass, refobjsubid, deptype FROM pg_depend JOIN pg_class c ON c.oid = objid WHERE classid = 'pg_class'::regclass AND refclassid = classid AND relkind = 'S'
SELECT * FROM pg_tables WHERE schemaname IN ('public', 'sales')
SELECT * FROM pg_views WHERE schemaname IN ('public', 'sales')
SELECT * FROM pg_matviews
SELECT * FROM pg_indexes WHERE schemaname IN ('public', 'sales')
SELECT * FROM pg_sequences
SELECT schemaname, relname, n_live_tup FROM pg_stat_user_tables
SELECT schemaname, relname, indexrelname FROM pg_stat_user_indexes
SELECT * FROM pg_roles WHERE rolname !~ '^pg_'
SELECT * FROM pg_user
SELECT datname, datdba, encoding, datlocprovider, datistemplate, datallowconn, datconnlimit, dattablespace FROM pg_database WHERE datname = current_database()
SELECT oid, typname, typlen, typtype, typcategory, typelem, typarray, typinput, typreceive, typdelim, typacl FROM pg_type WHERE oid < 10000
SELECT oid::regtype, typtype, typrelid::regclass, typinput, format_type(oid, NULL), pg_type_is_visible(oid) FROM pg_type WHERE typrelid > 16383
SELECT oid::regproc, oid::regprocedure, prokind, proargtypes, proargnames, pg_get_function_arguments(oid), pg_get_function_identity_arguments(oid), pg_get_function_result(oid) FROM pg_proc WHERE oid < 10000
SELECT oid::regoper, oid::regoperator, oprcode FROM pg_operator
SELECT * FROM pg_cast
SELECT * FROM pg_aggregate
SELECT * FROM pg_am
SELECT * FROM pg_range
SELECT name, abbrev, utc_offset, is_dst FROM pg_timezone_names WHERE name IN ('UTC', 'Europe/Paris', 'Australia/Sydney')
SELECT * FROM pg_enum, pg_trigger, pg_policy, pg_inherits, pg_foreign_table, pg_partitioned_table, pg_stats, pg_publication
SELECT * FROM pg_prepared_statements
SELECT name, setting, unit, context, vartype FROM pg_settings WHERE name IN ('max_index_keys', 'default_transaction_isolation', 'statement_timeout')
SELECT datname, usename, state, client_addr, host(client_addr), client_addr::text, backend_type FROM pg_stat_activity WHERE pid = pg_backend_pid()
SELECT catalog_name, schema_name, sql_path FROM information_schema.schemata WHERE schema_name !~ '^pg_t'
SELECT table_catalog, table_schema, table_name, table_type, is_typed, commit_action FROM information_schema.tables
SELECT table_name, view_definition, check_option FROM information_schema.views WHERE table_schema IN ('public', 'sales')
SELECT * FROM information_schema.columns WHERE table_schema IN ('public', 'sales')
SELECT regexp_replace(constraint_name, '\d+_\d+', ''), table_schema, table_name, constraint_type, is_deferrable, initially_deferred, enforced, nulls_distinct FROM information_schema.table_constraints WHERE table_schema IN ('public', 'sales')
SELECT regexp_replace(constraint_name, '\d+_\d+', ''), check_clause FROM information_schema.check_constraints WHERE constraint_schema IN ('public', 'sales')
SELECT * FROM information_schema.key_column_usage WHERE table_schema IN ('public', 'sales')
SELECT * FROM information_schema.constraint_column_usage WHERE table_schema IN ('public', 'sales')
SELECT * FROM information_schema.constraint_table_usage WHERE table_schema IN ('public', 'sales')
SELECT * FROM information_schema.referential_constraints
SELECT * FROM information_schema.sequences
SELECT * FROM information_schema.view_table_usage WHERE view_schema IN ('public', 'sales')
SELECT * FROM information_schema.view_column_usage WHERE view_schema IN ('public', 'sales')
SELECT * FROM information_schema.element_types WHERE object_schema = 'public'
SELECT * FROM information_schema.role_table_grants WHERE table_schema IN ('public', 'sales')
SELECT * FROM information_schema.column_privileges WHERE table_name = 'one_table'
SELECT specific_name, routine_schema, routine_type, data_type, type_udt_name, is_deterministic, is_null_call FROM information_schema.routines WHERE routine_name IN ('abs', 'string_to_array', 'sum')
SELECT * FROM information_schema.parameters WHERE specific_name LIKE 'make\_interval%' OR specific_name LIKE 'jsonb\_each%'
SELECT * FROM information_schema.routines WHERE routine_schema = 'public'
SELECT character_set_name, character_repertoire, form_of_use FROM information_schema.character_sets
SELECT * FROM information_schema.information_schema_catalog_name
SELECT * FROM information_schema.triggers
SELECT viewname, definition FROM pg_views WHERE schemaname = 'shown'
SELECT * FROM pg_timezone_abbrevs WHERE abbrev IN ('UTC', 'Z', 'EST', 'CEST', 'NDT', 'MSK', 'LHDT')
SELECT ssl, version, gss_authenticated, encrypted FROM pg_stat_ssl JOIN pg_stat_gssapi USING (pid) WHERE pid = pg_backend_pid()
