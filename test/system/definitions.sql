-- Expressions and views of many constructs, for how they print.
CREATE SCHEMA shown;
CREATE TABLE shown.t (
  i int DEFAULT 1 + 2 * 3 CHECK (i BETWEEN 1 AND 10 OR i IS NULL AND NOT i = 4),
  b bigint DEFAULT 5000000000 CHECK (b NOT IN (1, 2) AND (b - 1) * 2 - (b - 3) > -b),
  n numeric(8,2) DEFAULT 1.50 CHECK (n <> 1.5::numeric(5,2) AND round(n, 1) < 1e3),
  f float8 DEFAULT 1.5 CHECK (f IS DISTINCT FROM 2 AND coalesce(f, 0) < greatest(i, 7)),
  v varchar(10) DEFAULT 'x' CHECK (v IN ('x', 'it''s') AND v NOT LIKE 'a%' AND length(v) > 0),
  s text DEFAULT 'a' || 'b' CHECK (s ~* '^a' AND nullif(s, '') IS NOT NULL AND left(s, 1) = trim(both 'x' from substring(s from 2 for 1))),
  d date DEFAULT '2020-01-31' CHECK (extract(year from d) > 2000 AND d < date '2100-01-01' + interval '1 day'),
  ts timestamp DEFAULT (now() AT TIME ZONE 'utc'),
  tz timestamptz DEFAULT CURRENT_TIMESTAMP(2),
  a int[] DEFAULT ARRAY[1, 2] CHECK (a[1] = ANY (a) AND a <> '{}'),
  e text[] DEFAULT ARRAY[]::text[],
  j jsonb DEFAULT '{"a":1}' CHECK ((j ->> 'a')::int > 0 AND j ? 'a'),
  ok boolean DEFAULT 'yes' CHECK (CASE WHEN ok THEN i > 0 WHEN ok IS NOT TRUE THEN false END),
  k smallint DEFAULT (1 + 1),
  who name DEFAULT CURRENT_USER,
  ticket bigint DEFAULT nextval('tickets'),
  g text GENERATED ALWAYS AS (upper(v) || i::text) STORED
);
CREATE INDEX ON shown.t ((j ->> 'a'), (i::text), coalesce(i, 0), (a[1]));
CREATE TABLE shown.old (id int PRIMARY KEY, was text, n int);
CREATE VIEW shown.renamed (x) AS SELECT old.id, was, n + 1 FROM shown.old WHERE was <> '' ORDER BY n NULLS FIRST OFFSET 1;
CREATE VIEW shown.joined AS
  SELECT one, v.*, o.was, g FROM (SELECT 1 AS one) first, (VALUES (1, 'a'), (2, NULL)) v (p, q) LEFT JOIN shown.old o ON o.id = v.p AND o.n > 0
  CROSS JOIN generate_series(1, 3) g;
CREATE VIEW shown.merged AS SELECT id, a.n FROM shown.old a JOIN shown.old b USING (id);
CREATE VIEW shown.nested AS
  SELECT id, (SELECT max(n) FROM shown.old), ARRAY(SELECT was FROM shown.old i WHERE i.id < old.id) AS earlier FROM shown.old
  WHERE EXISTS (SELECT 1 FROM customers c WHERE c.id = old.id) AND n IN (SELECT a FROM one_table) AND n > ALL (SELECT 0);
CREATE VIEW shown.combined AS
  WITH some_ids AS (SELECT id FROM shown.old), more (id) AS MATERIALIZED (SELECT 1)
  SELECT id, 'a' AS kind FROM some_ids UNION ALL SELECT id, 'b' FROM more UNION (SELECT a, b FROM one_table LIMIT 1) ORDER BY kind DESC, 1;
CREATE VIEW shown.counted AS
  WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT DISTINCT n FROM r;
CREATE VIEW shown.grouped AS
  SELECT lower(was) AS word, n % 2 AS odd, count(DISTINCT n) FILTER (WHERE id > 1), string_agg(was, ',' ORDER BY id DESC),
    CASE n % 2 WHEN 0 THEN 'even' ELSE 'odd' END, percentile_cont(0.5) WITHIN GROUP (ORDER BY id::float8)
  FROM shown.old GROUP BY 1, odd HAVING count(*) > 1 ORDER BY count(*), word;
CREATE VIEW shown.windowed AS
  SELECT DISTINCT ON (n) n, rank() OVER (PARTITION BY was ORDER BY id), sum(n) OVER w,
    avg(n) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM shown.old WINDOW w AS (ORDER BY n DESC);
CREATE VIEW shown.rolled AS SELECT was, n, count(*), 'customers'::regclass::text AS class FROM shown.old GROUP BY ROLLUP (was, n);
CREATE VIEW shown.listed AS SELECT relname FROM pg_class WHERE relname = 'old';
CREATE VIEW shown.natural AS SELECT * FROM shown.old NATURAL JOIN (SELECT 'x'::text AS was) s NATURAL LEFT JOIN one_table;
CREATE VIEW shown.both AS SELECT was, a.id FROM shown.old a FULL JOIN shown.old b USING (was) WHERE was > '';
CREATE VIEW shown.whole AS SELECT to_json(old), row_to_json(s.*), s IS NULL AS missing FROM shown.old LEFT JOIN (SELECT 1 AS one) s ON true;
CREATE VIEW shown.collated AS SELECT length(was COLLATE "C") FROM shown.old WHERE was < 'x' COLLATE "C" ORDER BY was || 'y' COLLATE "C";
CREATE VIEW shown.tied AS SELECT was, GROUPING(was) FROM shown.old GROUP BY DISTINCT ROLLUP (was), n ORDER BY was FETCH FIRST 2 ROWS WITH TIES;
ALTER TABLE shown.old RENAME COLUMN was TO word;
ALTER TABLE shown.old RENAME TO new;
