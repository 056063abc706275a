-- Writes signatures.tsv from a PostgreSQL 16 server: psql -XqAt -f signatures.sql > signatures.tsv
-- Columns: kind, name, arguments, result, volatility, strict, variadic element, argument names,
-- defaults, output columns, and the direct arguments of an ordered-set aggregate or the context of a cast.
COPY (
  WITH proc AS (
    SELECT p.*,
      (SELECT string_agg(typname, ',' ORDER BY n) FROM unnest(proargtypes) WITH ORDINALITY a(t, n) JOIN pg_type ON oid = t) AS args
    FROM pg_proc p WHERE pronamespace = 'pg_catalog'::regnamespace
  )
  SELECT CASE WHEN aggkind IN ('o', 'h') THEN aggkind::text WHEN proretset THEN 's' ELSE prokind::text END,
    proname::text, args, r.typname, provolatile::text, proisstrict, v.typname,
    array_to_string(proargnames[1:pronargs], ','), replace(pg_get_expr(proargdefaults, 0), ', ', ';'),
    (SELECT string_agg(name || ' ' || typname, ',' ORDER BY n)
     FROM unnest(proallargtypes, proargmodes, proargnames) WITH ORDINALITY a(t, mode, name, n)
     JOIN pg_type ON oid = t WHERE mode IN ('o', 't')),
    nullif(aggnumdirectargs, 0)::text
  FROM proc p JOIN pg_type r ON r.oid = prorettype LEFT JOIN pg_type v ON v.oid = provariadic
  LEFT JOIN pg_aggregate ON aggfnoid = p.oid
  WHERE args IS NULL OR args NOT LIKE '%internal%'
  UNION ALL
  SELECT 'p', oprname, args, r.typname, provolatile::text, proisstrict, NULL, NULL, NULL, NULL, NULL
  FROM (SELECT o.*, concat_ws(',', a.typname, b.typname) AS args
        FROM pg_operator o LEFT JOIN pg_type a ON a.oid = oprleft JOIN pg_type b ON b.oid = oprright) o
  JOIN pg_proc p ON p.oid = oprcode JOIN pg_type r ON r.oid = oprresult
  UNION ALL
  SELECT 'c', t.typname, s.typname, t.typname, coalesce(provolatile::text, 'i'), true, NULL, NULL, NULL, NULL, castcontext::text
  FROM pg_cast JOIN pg_type s ON s.oid = castsource JOIN pg_type t ON t.oid = casttarget
  LEFT JOIN pg_proc p ON p.oid = castfunc WHERE castsource <> casttarget
  ORDER BY 2, 3, 1
) TO STDOUT (NULL '');
