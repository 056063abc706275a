-- Input and output
SELECT ' {"b": 1.10, "aa": [1e2, -0, "\u00e9\ud83d\ude00\/\u0001"], "b": null, "": {}} '::jsonb, ' {"b" : 1e999999, "b":"\u0000"} '::json, '{"b":1, "a":2}'::json::jsonb::json
SELECT '{"a":1,}'::jsonb
SELECT '[1 2]'::json
SELECT '01'::json
SELECT '"\x"'::json
SELECT '"\u0000"'::jsonb
SELECT '"\ud83dx"'::jsonb
SELECT ''::json
SELECT v FROM (VALUES ('{}'::jsonb), ('[]'), ('null'), ('"b"'), ('"ab"'), ('2'), ('10'), ('true'), ('false'), ('[[]]'), ('[null]'), ('[1,2]'), ('[3]'), ('{"b":1,"aa":1}'), ('{"c":1,"d":1}')) t(v) ORDER BY 1
-- Reading
SELECT j -> 'a', j ->> 'a', j -> 0, j ->> -1, j #> '{a,0}', j #>> '{}', j #> '{1,b}', j #> '{a,NULL}', json_typeof(j) FROM (VALUES ('{"a": 1, "a" : [ "x\n" , 2 ]}'::json), (' [null, {"b" : "]"}] '), ('"s"'), ('null'), ('{"\u0061":"é"}'), ('[]')) v(j)
SELECT j -> 'a', j ->> 'a', j -> 0, j ->> -1, j #> '{a,0}', j #>> '{}', j #> '{1,b}', j #> '{0}', jsonb_typeof(j) FROM (VALUES ('{"a": 1, "a" : [ "x\n" , 2 ]}'::jsonb), (' [null, {"b" : "]"}] '), ('"s"'), ('null'), ('[]')) v(j)
SELECT '{"a":1,"b":"\u0000"}'::json -> 'a'
SELECT json_extract_path('{"a":[1,2]}', 'a', '-1'), jsonb_extract_path_text('{"a":[1,2]}', 'a', ' 1'), json_array_length('[1,[2,3]]'), jsonb_array_length('[]')
SELECT json_array_length('{}')
SELECT jsonb_array_length('1')
SELECT * FROM json_each('{"b": [1, 2], "a":null, "b":"x"}')
SELECT * FROM json_each_text('{"b": [1, 2], "a":null, "b":"x\ty"}')
SELECT * FROM jsonb_each_text('{"bb": [1, 2], "a":null, "c":"x"}')
SELECT * FROM json_each('[]')
SELECT * FROM jsonb_each('1')
SELECT json_array_elements('[1, "a" ,null,[ ]]'), jsonb_array_elements_text('[1, "a" ,null,[ ]]')
SELECT json_array_elements_text('{}')
SELECT jsonb_array_elements('1')
SELECT json_object_keys('{"bb":1,"a":{"c":2}}'), jsonb_object_keys('{"bb":1,"a":{"c":2}}')
SELECT json_object_keys('[1]')
SELECT jsonb_object_keys('1')
SELECT a, b, a @> b, a <@ b FROM (VALUES ('1'::jsonb), ('[1,[2,3],{"a":1,"b":2}]'), ('{"a":[1,2],"b":1}'), ('[]')) l(a), (VALUES ('1.0'::jsonb), ('[1,1]'), ('[2]'), ('[[3],{"a":1}]'), ('{"a":1}'), ('{"a":[2]}'), ('{}'), ('[]')) r(b) ORDER BY 1, 2
SELECT j ? 'a', j ?| '{x,a,NULL}', j ?& '{a,NULL}', j ?& '{}' FROM (VALUES ('{"a":null}'::jsonb), ('["a"]'), ('"a"'), ('[["a"]]')) v(j)
SELECT jsonb_pretty('{"a":[1,{"b":[]},{}],"c":"x"}'), jsonb_pretty('1'), jsonb_pretty('[]')
SELECT '1.5'::jsonb::int, '1.50'::jsonb::numeric, '1e3'::jsonb::float8, 'true'::jsonb::bool
SELECT '"1"'::jsonb::int
SELECT '1'::jsonb::bool
SELECT '100000'::jsonb::int2
-- Changing
SELECT a || b FROM (VALUES ('{"a":1,"b":2}'::jsonb), ('[1]'), ('1'), ('{}')) l(a), (VALUES ('{"a":3}'::jsonb), ('[]'), ('null')) r(b) ORDER BY a, b
SELECT '{"a":1,"b":2}'::jsonb - 'a', '["a",1,"a"]'::jsonb - 'a', '{"a":1,"b":2}'::jsonb - '{a,b,NULL}'::text[], '[1,2,3]'::jsonb - -1, '[1,2,3]'::jsonb - 3, '[1,2,3]'::jsonb - -4
SELECT '1'::jsonb - 'a'
SELECT '{}'::jsonb - 1
SELECT p, jsonb_set(j, p, '0'), jsonb_set(j, p, '0', false), j #- p FROM (VALUES ('{"a":[1,{"b":2}],"c":3,"e":[]}'::jsonb)) d(j), (VALUES ('{}'::text[]), ('{c}'), ('{d}'), ('{d,e}'), ('{c,d}'), ('{a,-1,b}'), ('{a,9}'), ('{a,-9}'), ('{a,9,b}'), ('{e,0}'), ('{a,-2147483648}')) v(p) ORDER BY 1
SELECT p, jsonb_insert('{"a":[1,2]}', p, '0'), jsonb_insert('{"a":[1,2]}', p, '0', true) FROM (VALUES ('{a,0}'::text[]), ('{a,-1}'), ('{a,9}'), ('{a,-9}'), ('{b}')) v(p) ORDER BY 1
SELECT jsonb_insert('{"a":1}', '{a}', '0')
SELECT jsonb_set('[1]', '{a}', '0')
SELECT jsonb_set('{"a":1}', '{a,NULL}', '0')
SELECT jsonb_set('1', '{a}', '0')
SELECT '1'::jsonb #- '{a}'
SELECT jsonb_set_lax('{"a":1}', '{a}', NULL), jsonb_set_lax('{"a":1}', '{a}', NULL, true, 'delete_key'), jsonb_set_lax('{"a":1}', '{a}', NULL, true, 'return_target'), jsonb_set_lax('{"a":1}', '{a}', '2', true, 'x')
SELECT jsonb_set_lax('{"a":1}', '{a}', NULL, true, 'raise_exception')
SELECT jsonb_set_lax('{"a":1}', '{a}', '1', true, NULL)
SELECT json_strip_nulls('{"a":null, "b":[null, {"c":null}], "d":null, "e":"\u00e9", "f":null}'), json_strip_nulls(' null '), jsonb_strip_nulls('{"a":null, "b":[null, {"c":null}]}')
-- Building
SELECT to_json('a"é'::text), to_json(1.50), to_json('NaN'::float8), to_json(1e20::float8), to_jsonb(1e20::float8), to_json(true), to_json('\x01'::bytea), to_json(interval '1 day'), to_json('a'::char(2)), to_json(1::oid), to_json('{"a": 1}'::jsonb)
SELECT to_json(date '2020-01-02'), to_json(timestamp '2020-01-02 03:04:05.6'), to_json(timestamptz '2020-01-02 03:04:05+00'), to_json(timestamptz '0044-03-15 00:00+00 BC'), to_jsonb(timestamptz '-infinity'), to_json(date '0044-03-15 BC')
SELECT row_to_json(ROW(1, NULL, ARRAY[ROW('a')])), row_to_json(t, true), to_jsonb(t), array_to_json('{{1,NULL},{3,4}}'::int[], true), array_to_json('{}'::int[]) FROM (SELECT 1 AS bb, '[1, 2]'::json AS a) t
SELECT json_build_array(), json_build_array(1, 'a', NULL, ARRAY[1]), jsonb_build_array(VARIADIC '{{1,2}}'::int[]), json_build_array(VARIADIC NULL::int[]), json_build_object(), json_build_object('a', 1, 2.0, NULL, true, ROW(1)), jsonb_build_object('a', 1, 'a', 2), json_build_object(VARIADIC '{a,b}'::text[])
SELECT json_build_object('a')
SELECT json_build_object(NULL, 1)
SELECT jsonb_build_object('a', 1, NULL, 1)
SELECT json_build_object(ARRAY[1], 1)
SELECT jsonb_build_object('"a"'::jsonb, 1)
SELECT json_object('{a,1,b,NULL}'), jsonb_object('{{a,1},{a,2}}'), json_object('{}'), json_object('{a,b}', '{1,2}'), jsonb_object('{}', '{}')
SELECT json_object('{a}')
SELECT json_object('{{a,b,c}}')
SELECT jsonb_object('{NULL,1}')
SELECT json_object('{a,b}', '{1}')
SELECT json_agg(x), jsonb_agg(x), json_agg_strict(x), json_agg(ARRAY[x]), json_agg(v), json_object_agg(k, x), jsonb_object_agg(k, x), json_object_agg_strict(k, x) FROM (VALUES ('b', NULL), ('a', 1), ('b', 2)) v(k, x)
SELECT json_agg(1), jsonb_object_agg('a', 1) WHERE false
SELECT json_object_agg(NULL::text, 1)
SELECT jsonb_object_agg(NULL::text, 1)
SELECT json_object_agg_unique(k, 1) FROM (VALUES (1), (1)) v(k)
SELECT jsonb_object_agg_unique(k, 1) FROM (VALUES (1), (1)) v(k)
-- Records
SELECT * FROM json_to_record('{"a":1,"b":"x","c":[[1,2],[3,null]],"d":"{1}","e":"s","f":{"x": 1},"g":1.256}') AS t(a int, b text, c int[], d int[], e json, f text, g numeric(4,2), h date)
SELECT * FROM jsonb_to_recordset('[{"a":1},{"b":[],"a":null}]') AS t(a int, b text[])
SELECT * FROM json_to_record('{"a":[[1],2]}') AS t(a int[])
SELECT * FROM json_to_record('{"a":[[1],[2,3]]}') AS t(a int[])
SELECT * FROM jsonb_to_record('{"a":1}') AS t(a int[])
SELECT * FROM json_to_record('[]') AS t(a int)
SELECT * FROM json_to_recordset('{}') AS t(a int)
SELECT * FROM jsonb_to_recordset('[1]') AS t(a int)
