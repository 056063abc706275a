-- Writes pg_type.tsv from a PostgreSQL 16 server: psql -XqAt -f pg_type.sql > pg_type.tsv
COPY (
  SELECT t.oid, t.typname, format_type(t.oid, NULL), t.typcategory, t.typispreferred, t.typlen,
         CASE WHEN t.typsubscript = 'array_subscript_handler'::regproc THEN t.typelem ELSE 0 END, t.typarray
  FROM pg_type t
  WHERE t.oid < 10000 AND t.typrelid = 0 AND NOT EXISTS (SELECT FROM pg_type e WHERE e.oid = t.typelem AND e.typrelid <> 0)
  ORDER BY t.oid
) TO STDOUT;
