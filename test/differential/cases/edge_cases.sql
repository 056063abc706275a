-- Grouping
SELECT k, grouping(k), (SELECT grouping(k)) FROM (VALUES (1), (2), (2)) t(k) GROUP BY k HAVING grouping(k) = 0 ORDER BY k
SELECT unnest(tags) AS tag, count(*) FROM (VALUES (ARRAY['a', 'b']), (ARRAY['b']), ('{}')) t(tags) GROUP BY 1 ORDER BY 1
SELECT n, count(*), generate_series(1, 2) FROM (VALUES (1), (3)) t(n) GROUP BY n, generate_series(1, n) + 1 ORDER BY 1, 2, 3
SELECT generate_series(1, generate_series(1, n)) AS g, sum(n) FROM (VALUES (2), (3)) t(n) GROUP BY ROLLUP (g) ORDER BY 1
SELECT string_agg(DISTINCT v, '' ORDER BY v), string_agg(DISTINCT v::text, '' ORDER BY v::text DESC) FROM (VALUES ('b'::varchar), ('a'), ('b')) t(v)
SELECT string_agg(DISTINCT v::text, '' ORDER BY v) FROM (VALUES ('b'::varchar)) t(v)
SELECT string_agg(DISTINCT v, '' ORDER BY v::text) FROM (VALUES ('b'::varchar)) t(v)
SELECT count(*) FROM (SELECT DISTINCT ON (k) k, generate_series(1, 4) FROM (VALUES (1), (1), (2)) t(k)) s
SELECT v FROM (VALUES ('a'), ('B'), (NULL)) t(v) ORDER BY v USING ~>~

-- Recursion
WITH RECURSIVE e(a, b) AS (VALUES (1, 2), (1, 3), (2, 4), (3, 5)), w(n) AS (SELECT 1 UNION ALL SELECT b FROM e JOIN w ON a = n) SEARCH DEPTH FIRST BY n SET place SELECT * FROM w ORDER BY place
WITH RECURSIVE e(a, b) AS (VALUES (1, 2), (1, 3), (2, 4), (3, 5)), w(n) AS (SELECT 1 UNION SELECT b FROM e JOIN w ON a = n) SEARCH BREADTH FIRST BY n SET place SELECT *, to_json(place)::text FROM w ORDER BY place
WITH RECURSIVE w(n) AS (SELECT 0 UNION ALL SELECT (n + 1) % 3 FROM w) CYCLE n SET looped USING trail SELECT * FROM w ORDER BY trail
WITH RECURSIVE w(n, s) AS (SELECT 0, 'x' UNION ALL SELECT 1 - n, s FROM w) SEARCH DEPTH FIRST BY s, n SET place CYCLE n SET looped TO 'yes' DEFAULT 'no' USING trail SELECT *, (SELECT max(to_json(x)::text) FROM w x) FROM w ORDER BY place
WITH RECURSIVE w(n) AS (SELECT 0 UNION ALL SELECT * FROM w) CYCLE n SET looped USING trail SELECT * FROM (SELECT * FROM w) s
WITH RECURSIVE w(n) AS (SELECT 0 UNION ALL SELECT n FROM w) CYCLE m SET looped USING trail SELECT * FROM w
WITH RECURSIVE w(n) AS (SELECT 0 UNION ALL SELECT 1 FROM w) CYCLE n SET n USING trail SELECT * FROM w
WITH w(n) AS (SELECT 0) CYCLE n SET looped USING trail SELECT * FROM w
WITH RECURSIVE w(n) AS (SELECT 0 UNION ALL SELECT n FROM w FOR SHARE) SELECT * FROM w

-- Types as values
SELECT pg_typeof(1), pg_typeof(1.5::numeric(3, 1)), pg_typeof('a'), pg_typeof(NULL), pg_typeof(ARRAY['a'::char(2)]), pg_typeof(now()), pg_typeof(ROW(1)), pg_typeof(pg_typeof(1))
SELECT pg_typeof(sum(n))::text, pg_typeof(avg(n))::oid, pg_typeof(min(n)) = 'int'::regtype, pg_typeof(count(*))::int FROM generate_series(1, 3) n
SELECT pg_typeof(n), count(*) FROM generate_series(1, 3) n GROUP BY 1 ORDER BY 1
SELECT 'character varying(4)[]'::regtype, 'INT8'::text::regtype, 25::regtype, '1082'::regtype, 0::regtype, to_regtype('inet'), '{bool,char}'::regtype[], format_type('time with time zone'::regtype, NULL)

-- Rows
SELECT t.to_jsonb, (t).b FROM (VALUES (1, 'x')) t(a, b)
SELECT t.count FROM (VALUES (1), (2)) t(a)
SELECT t.lower FROM (VALUES (1)) t(a)
SELECT * FROM unnest(ARRAY[ROW(1, 2.5)]) AS t(a int, b numeric)
SELECT * FROM jsonb_each('{}') AS t(k text, v jsonb)
SELECT json_populate_record(ROW(1, 'x'::text), '{"f2": "y"}'), jsonb_populate_record(ROW(1, 2), NULL), jsonb_populate_recordset(ROW(1, 2), '[{"f1": 5}, {"f2": null}]')
SELECT * FROM json_populate_recordset(NULL::record, '[{"a": 1}, {"b": [2]}]') AS t(a int, b int[])
SELECT jsonb_populate_record(1, '{}')

-- SQL/JSON
SELECT JSON_OBJECT('a': 1, 2: NULL)::text, JSON_OBJECT('a' VALUE NULL, 'b': '[1]' FORMAT JSON ABSENT ON NULL RETURNING text), JSON_OBJECT('b': 1, 'a': '{}'::jsonb), JSON_OBJECT(RETURNING bytea)
SELECT JSON_OBJECT(7: NULL, '7': 1 ABSENT ON NULL WITH UNIQUE KEYS)
SELECT JSON_OBJECT(NULL: NULL ABSENT ON NULL)
SELECT JSON_OBJECT(NULL: NULL ABSENT ON NULL RETURNING jsonb)
SELECT JSON_OBJECT(NULL: NULL ABSENT ON NULL WITH UNIQUE KEYS)
SELECT JSON_ARRAY(1, NULL, 'a'), JSON_ARRAY(1, NULL NULL ON NULL RETURNING jsonb), JSON_ARRAY(SELECT n FROM generate_series(1, 3) n ORDER BY n DESC)
SELECT JSON_ARRAY(1 FORMAT JSON)
SELECT JSON_ARRAYAGG(v ORDER BY k DESC), JSON_ARRAYAGG(v ORDER BY k NULL ON NULL RETURNING jsonb), JSON_OBJECTAGG(k: v ABSENT ON NULL WITH UNIQUE KEYS RETURNING jsonb) FROM (VALUES (1, 'a'), (2, NULL), (3, 'c')) t(k, v)
SELECT d, d IS JSON, d IS JSON SCALAR, d IS NOT JSON ARRAY, d IS JSON OBJECT WITH UNIQUE KEYS FROM (VALUES (' 1'), ('{'), ('[]'), ('{"a": {"a": 1}}'), ('{"a": [{"b": 1, "\u0062": 2}]}'), (NULL)) t(d)
SELECT 1 IS JSON

-- Paths
SELECT p::jsonpath FROM unnest(ARRAY['STRICT $.a[*]."b c" ? (@.n>=1e2&&!(@ starts with $p))', '$.**{1 to last}.size()*-(2+$[0,last-1 to 3])', '(1).abs() /* c */', '$ ? ((@ like_regex "^\u00e9" flag "qi") is unknown || exists(@.*))']) p
SELECT ''::jsonpath
SELECT '$.a +'::jsonpath
SELECT '@.a'::jsonpath
SELECT '$ ? (@.a)'::jsonpath
SELECT '$ ? (@ like_regex "[")'::jsonpath
SELECT jsonb_path_query('{"lines": [{"n": 2, "price": 1.50}, {"n": 7, "price": "x"}, {"price": 3}]}', '$.lines[*] ? (@.n > $least || !exists(@.n)).price', '{"least": 1}')
SELECT jsonb_path_query_array('[1, [2, {"a": [3]}]]', p::jsonpath) FROM unnest(ARRAY['$.a', '$[*].a[0]', 'strict $.**{2}', '$.**{last}', '$[last][0 to 9].type()', '-$[0]', '$[0] / 3', '1 + ($[0] * -2.5).floor()']) p
SELECT d @? '$.a ? (@ > 1)', d @@ '$.a > 1', d @@ 'strict $.a > 1', d @? 'strict $.a', d @@ '$.a' FROM unnest('{"{\"a\": [0, 2]}", "{\"a\": \"2\"}", "{}", "{\"a\": true}"}'::jsonb[]) d
SELECT jsonb_path_query_first('{"a": {"x": "1e1", "y": 2}}', '$.a.keyvalue() ? (@.key == "x").value.double()'), jsonb_path_query_array('{"k": 1}', '$.keyvalue()'), jsonb_path_query_array('[1, "a", 2]', '$[*].abs()', silent => true)
SELECT jsonb_path_query('{}', 'strict $.a')
SELECT jsonb_path_query('[1]', 'strict $[1]')
SELECT jsonb_path_query('[1, 2]', '$[*] + 1')
SELECT jsonb_path_exists('1', '$ ? (@ == $missing)', silent => true)
SELECT jsonb_path_match('1', '$')

-- Others
SELECT n::text IN (SELECT 'a'::name UNION ALL SELECT '1'::name) FROM generate_series(1, 2) n ORDER BY n
SELECT count(*) FROM generate_series(8e131071, 9e131071, 1e131071)
SELECT trim_scale(var_pop(x) * 1e1000) FROM (VALUES (1e-500), (-1e-500 + 1e-9000)) t(x) -- may be refused
SELECT x, count(*) OVER (ORDER BY x RANGE 'Infinity' PRECEDING) FROM (VALUES ('-Infinity'), (-1.5), (2), ('Infinity')) t(x) ORDER BY x -- may be refused
SELECT E'\u12'
SELECT U&'\12'
