-- Writes this folder's files from a new PostgreSQL 16 database. Run it here: psql -Xq -f write.sql
-- Each file starts with the names of its columns. A reg* column holds an oid, and a pg_node_tree one holds SQL.

-- relations.tsv has every column of every system relation, with a domain's base type in its place.
\copy (SELECT c.oid, relnamespace, relname, relkind, reltype, attname, coalesce(nullif(typbasetype, 0), atttypid) AS atttypid, greatest(atttypmod, typtypmod) AS atttypmod, attnotnull FROM pg_class c JOIN pg_attribute ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid WHERE relkind IN ('r', 'v') AND attnum > 0 ORDER BY c.oid, attnum) TO 'relations.tsv' (HEADER)
\copy (SELECT * FROM pg_get_keywords()) TO 'keywords.tsv' (HEADER)

SELECT format('COPY (SELECT %s FROM %I WHERE %s ORDER BY 1) TO STDOUT (HEADER) \g %s.tsv',
    string_agg(CASE atttypid WHEN 'regproc'::regtype THEN format('%1$I::oid AS %1$I', attname)
      WHEN 'pg_node_tree'::regtype THEN format('pg_get_expr(%1$I, 0) AS %1$I', attname) ELSE quote_ident(attname) END, ', ' ORDER BY attnum),
    name, condition, name)
FROM (VALUES ('pg_aggregate', 'true'), ('pg_am', 'true'), ('pg_cast', 'true'), ('pg_collation', $$collencoding = -1 AND collprovider <> 'i' OR collname = 'ucs_basic'$$),
    ('pg_language', $$lanname <> 'plpgsql'$$), ('pg_opclass', 'true'), ('pg_operator', 'true'), ('pg_opfamily', 'true'), ('pg_range', 'true'),
    ('pg_proc', $$prolang <> 13 OR oid < 10000$$), ('pg_tablespace', 'true'), ('pg_type', 'true')) wanted (name, condition)
  JOIN pg_attribute ON attrelid = name::regclass AND attnum > 0
WHERE attname NOT IN ('prosrc', 'prosqlbody', 'proacl', 'typdefaultbin')
GROUP BY name, condition ORDER BY name
\g (format=unaligned tuples_only) copy.tmp
\i copy.tmp
\! rm copy.tmp
