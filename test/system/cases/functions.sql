SELECT 'customers'::regclass, 'sales."Order Lines"'::regclass, 'PG_CLASS'::regclass::oid, 1259::regclass, 0::regclass, 999::regclass, '-'::regclass, 'customers_pkey'::text::regclass, 'information_schema.tables'::regclass
SELECT 'nothing'::regclass
SELECT 'nowhere.nothing'::regclass
SELECT 'a b'::regclass
SELECT to_regclass('nothing'), to_regclass('nowhere.nothing'), to_regclass('tickets'), to_regtype('hstore'), to_regtype('int4[]'), to_regnamespace('nowhere'), to_regrole('postgres'), to_regproc('lower'), to_regprocedure('lower(text)')
SELECT 'character varying(3)[]'::regtype, 'timestamptz'::regtype, '"char"'::regtype, 'customers'::regtype, 'sales.orders'::regtype, 'int2vector'::regtype, 'oidvector[]'::regtype, 'pg_class'::regtype, 'interval day to second'::regtype, 'float(3)'::regtype
SELECT 'nothing'::regtype
SELECT 'int int'::regtype
SELECT 'sales'::regnamespace, 'pg_catalog'::regnamespace::oid, 'postgres'::regrole::oid, '"C"'::regcollation, 'now'::regproc, 'pg_catalog.array_in'::regproc::oid, 'lpad(text, int, text)'::regprocedure, '+(int,int)'::regoperator, '-(NONE,int)'::regoperator
SELECT 'nowhere'::regnamespace
SELECT 'nobody'::regrole
SELECT 'lower'::regproc
SELECT 'nothing(int)'::regprocedure
SELECT ARRAY['customers', 'tickets']::regclass[], to_json('customers'::regclass), 'customers'::regclass = 'customers'::regclass::oid, 'customers'::regclass::text || '!', format('%s', 'sales.orders'::regclass)
SELECT '1 2 3'::int2vector, ('4 5'::int2vector)[0], ('4 5'::oidvector)[2], '4 5'::int2vector::int2[], ('4 5 6'::int2vector)[0:1], 5 = ANY ('4 5'::int2vector), array_lower('4 5'::oidvector, 1), ''::int2vector, '1 2'::oidvector = '1 2', array_to_string('1 2'::int2vector, ','), to_json('1 2'::int2vector)
SELECT indkey || 9::int2, indkey = '1', indkey @> '1', array_position(indkey, 1::int2) FROM pg_index WHERE indexrelid = 'customers_pkey'::regclass
SELECT '1 x'::int2vector
SELECT '5'::xid, '5'::xid = '5'::xid, '5'::xid = 5, 'postgres=r*w/postgres'::aclitem::text
SELECT 'x'::pg_node_tree
SELECT acldefault('r', 10)::text, acldefault('d', 10)::text, acldefault('s', 10)::text
SELECT * FROM aclexplode('{postgres=r*w/postgres,=a/postgres}')
SELECT obj_description('customers'::regclass), obj_description('customers'::regclass, 'pg_class'), obj_description('sales'::regnamespace, 'pg_namespace'), obj_description('customers_lower'::regclass, 'pg_class'), col_description('customers'::regclass, 2), col_description('customers'::regclass, 99), obj_description(1, 'pg_class')
SELECT pg_get_serial_sequence('customers', 'id'), pg_get_serial_sequence('sales.orders', 'id'), pg_get_serial_sequence('customers', 'email')
SELECT pg_get_serial_sequence('customers', 'nothing')
SELECT pg_get_viewdef('spenders'), pg_get_viewdef('sales.big'::regclass, true), pg_get_viewdef('customers'::regclass), pg_get_indexdef(1), pg_get_constraintdef(1), pg_get_triggerdef(1), pg_get_userbyid(10), pg_get_userbyid(1)
SELECT pg_table_is_visible('customers'::regclass), pg_table_is_visible('sales.orders'::regclass), pg_table_is_visible(1), pg_table_is_visible(1259), pg_type_is_visible(23), pg_function_is_visible('now'::regproc), pg_collation_is_visible(100), pg_my_temp_schema()
SELECT pg_encoding_to_char(6), pg_encoding_to_char(8), pg_encoding_to_char(41), pg_encoding_to_char(-1), pg_char_to_encoding('utf-8'), pg_char_to_encoding('nothing')
SELECT pg_is_in_recovery(), pg_postmaster_start_time() < now()
SELECT * FROM pg_get_keywords()
SELECT pg_table_size('one_table') >= 0, pg_total_relation_size('customers') >= pg_relation_size('customers'), pg_indexes_size('one_table'), pg_relation_size('spenders'), pg_relation_size(1), pg_database_size(current_database()) >= 0
SELECT has_table_privilege('customers', 'select, INSERT'), has_table_privilege('postgres', 'sales.orders', 'UPDATE WITH GRANT OPTION'), has_table_privilege('public', 'customers', 'SELECT'), has_table_privilege(10, 'customers'::regclass, 'TRIGGER'), has_table_privilege(1::oid, 'SELECT') IS NOT FALSE
SELECT has_column_privilege('customers', 'email', 'SELECT'), has_column_privilege('customers', 2::int2, 'SELECT'), has_column_privilege('customers', 50::int2, 'SELECT'), has_any_column_privilege('postgres', 'customers', 'UPDATE'), has_sequence_privilege('tickets', 'USAGE')
SELECT has_schema_privilege('sales', 'CREATE'), has_database_privilege(current_database(), 'TEMP'), has_database_privilege('public', current_database(), 'CREATE'), has_function_privilege('now()', 'EXECUTE'), has_type_privilege('int', 'USAGE'), has_language_privilege('sql', 'USAGE'), has_tablespace_privilege('pg_default', 'CREATE'), pg_has_role('postgres', 'MEMBER'), pg_has_role(10, 10, 'USAGE WITH ADMIN OPTION')
SELECT has_table_privilege('customers', 'FLY')
SELECT has_table_privilege('nothing', 'SELECT')
SELECT has_table_privilege('nobody', 'customers', 'SELECT')
SELECT has_column_privilege('customers', 'nothing', 'SELECT')
SELECT has_sequence_privilege('customers', 'USAGE')
SELECT has_schema_privilege('nowhere', 'USAGE')
SELECT has_database_privilege('nowhere', 'CONNECT')
SELECT has_server_privilege('nowhere', 'USAGE')
SELECT pg_has_role('nobody', 'USAGE')
SELECT (information_schema._pg_expandarray(ARRAY['a', 'b'])).*, information_schema._pg_char_max_length(1043, 24), information_schema._pg_numeric_scale(1700, 655366), 'x'::information_schema.sql_identifier
SELECT * FROM pg_options_to_table('{a=1,b}')
SELECT oidvectortypes('23 25'), format_type(22, NULL), format_type(1, NULL), format_type(2205, -1), format_type(1015, 14)
-- The system relations cannot change.
DROP TABLE pg_class
ALTER TABLE pg_class ADD COLUMN a int
-- Each way of running a query over them: alone, and joined to a table.
SELECT relname, count(a) FROM pg_class LEFT JOIN one_table ON b = relname WHERE relname LIKE 'one%' GROUP BY 1
SELECT relname, sum(attnum) OVER (PARTITION BY relname ORDER BY attnum), attrelid::regclass FROM pg_class c FULL JOIN pg_attribute ON attrelid = c.oid WHERE relname = 'one_table' AND attnum > 0
SELECT typcategory, count(*), count(DISTINCT typlen), string_agg(typname, ',' ORDER BY typname DESC) FILTER (WHERE typbyval), max(typlen), avg(typlen) FROM pg_type WHERE oid < 10000 GROUP BY 1
SELECT typname, rank() OVER w, dense_rank() OVER w, row_number() OVER (ORDER BY oid DESC) FROM pg_type WHERE oid < 100 WINDOW w AS (PARTITION BY typbyval ORDER BY typlen)
SELECT DISTINCT ON (typlen) typlen, typname FROM pg_type WHERE oid < 10000 ORDER BY typlen DESC, typname OFFSET 2 LIMIT 5
(SELECT typlen FROM pg_type WHERE oid < 30 EXCEPT ALL SELECT attlen FROM pg_attribute WHERE attrelid = 'one_table'::regclass AND attnum > 0) UNION ALL (SELECT typlen FROM pg_type WHERE oid < 30 INTERSECT SELECT 4) UNION ALL (SELECT typlen FROM pg_type WHERE oid < 30 UNION SELECT 99)
SELECT typname, oid IN (SELECT nullif(typelem, 0) FROM pg_type WHERE oid < 1010), oid NOT IN (SELECT castsource FROM pg_cast), oid > ALL (SELECT casttarget FROM pg_cast WHERE castsource = t.oid), EXISTS (SELECT FROM pg_cast WHERE casttarget = t.oid) FROM pg_type t WHERE oid < 100
SELECT t.typname, e.typname, x.n FROM pg_type t LEFT JOIN pg_type e ON e.oid = t.typelem AND e.typlen > 1 LEFT JOIN LATERAL (SELECT casttarget AS n FROM pg_cast WHERE castsource = t.oid ORDER BY 1 LIMIT 2) x ON true WHERE t.oid < 40
WITH t AS (SELECT oid, typarray FROM pg_type WHERE oid < 1010) SELECT a.oid, b.oid FROM t a JOIN t b ON b.oid = a.typarray
SELECT (SELECT typname FROM pg_type)
SELECT count(DISTINCT r) FROM pg_am, (SELECT gen_random_uuid() AS r FROM pg_range) x
SELECT attname, information_schema._pg_truetypid(a.*, t.*), information_schema._pg_truetypmod(a, t), information_schema._pg_index_position('customers_active'::regclass, attnum) FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid WHERE attrelid = 'customers'::regclass AND attnum > 0
