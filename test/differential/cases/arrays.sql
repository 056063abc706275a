-- Shape
SELECT a, array_dims(a), array_ndims(a), cardinality(a), array_length(a, 1), array_lower(a, 2), array_upper(a, 2), array_length(a, 0) FROM (VALUES ('{}'::int[]), ('{1,NULL}'), ('[0:1][-2:0]={{1,2,3},{4,5,6}}')) v(a) ORDER BY 1
SELECT unnest('[0:1][2:3]={{1,NULL},{3,4}}'::int[])
SELECT * FROM generate_subscripts('[-1:1]={a,b,c}'::text[], 1, true)
SELECT * FROM generate_subscripts('{a}'::text[], 2)
-- Building
SELECT array_append('[0:0]={1}'::int[], NULL), array_append(NULL, 1), array_prepend(0, '[5:6]={1,2}'::int[]), 1 || '{}'::int[], ARRAY[1] || 2.5, ARRAY['a'] || 'b'::text
SELECT array_append('{{1}}'::int[], 2)
SELECT array_append('[2147483646:2147483646]={1}'::int[], 2)
SELECT array_prepend(0, '[-2147483648:-2147483648]={1}'::int[])
SELECT '[0:1]={1,2}'::int[] || '[7:7]={3}'::int[], ARRAY[1, 2] || '[3:3][1:2]={{3,4}}'::int[], ARRAY[[1, 2]] || ARRAY[3, 4], ARRAY[[1]] || ARRAY[[2]], array_cat(NULL, ARRAY[1]), array_cat('{}', '[0:0]={1}'::int[]), array_cat(NULL::int[], NULL), array_cat('{}'::int[], NULL)
SELECT ARRAY[[1, 2]] || ARRAY[[3]]
SELECT ARRAY[[1, 2]] || ARRAY[3]
SELECT ARRAY[[[1]]] || ARRAY[3]
SELECT array_fill(7, ARRAY[2, 2], ARRAY[0, 5]), array_fill(NULL::text, ARRAY[2]), array_fill(1, '{0}'), array_fill(1, '{}'), array_fill(1, '{}', '{}')
SELECT array_fill(1, NULL)
SELECT array_fill(1, ARRAY[1, NULL])
SELECT array_fill(1, ARRAY[1, 1], '{}')
SELECT array_fill(1, ARRAY[[1]])
SELECT array_fill(1, ARRAY[-1])
SELECT array_fill(1, ARRAY[100000, 100000])
SELECT array_fill(1, ARRAY[1, 1, 1, 1, 1, 1, 1])
SELECT trim_array('[0:2]={1,2,3}'::int[], 1), trim_array('[1:2][5:6]={{1,2},{3,4}}'::int[], 1), trim_array(ARRAY[1], 1), trim_array('{}'::int[], 0)
SELECT trim_array(ARRAY[1], 2)
SELECT array_dims(array_shuffle('[-1:1][2:3]={{1,2},{3,4},{5,6}}'::int[])), array_dims(array_sample('[-1:1][2:3]={{1,2},{3,4},{5,6}}'::int[], 2)), array_sample(ARRAY[1], 0), array_shuffle('{}'::int[])
SELECT array_sample(ARRAY[1], 2)
-- Searching
SELECT a, b, a @> b, a <@ b, a && b FROM (VALUES ('{}'::numeric[]), ('{1,NULL}'), ('{{1.0,2},{2,3}}')) l(a), (VALUES ('{}'::numeric[]), ('{NULL}'), ('{1,1.00}')) r(b) ORDER BY 1, 2
SELECT ARRAY['1'::json] @> ARRAY['1'::json]
SELECT array_position('[0:3]={a,b,NULL,b}'::text[], 'b'), array_position('[0:3]={a,b,NULL,b}'::text[], 'b', 2), array_position('{a,NULL}'::text[], NULL), array_position('{}'::int[], 1), array_position(NULL::int[], 1), array_positions('[0:3]={a,b,NULL,b}'::text[], 'b'), array_positions('{1}'::int[], NULL)
SELECT array_position(ARRAY[[1]], 1)
SELECT array_position(ARRAY[1], 1, NULL)
SELECT array_remove('[0:3]={1,2,NULL,2}'::int[], 2), array_remove('{1,NULL}'::int[], NULL), array_remove('{1}'::int[], 1), array_remove(NULL::int[], 1), array_replace('{{1,NULL},{1,2}}'::int[], 1, NULL), array_replace('{1,NULL}'::int[], NULL, 5)
SELECT array_remove(ARRAY[[1]], 1)
SELECT array_to_string('{{1,NULL},{3,4}}'::int[], ','), array_to_string('{NULL,t}'::bool[], ',', '*'), array_to_string('{1,NULL}'::int[], ',', NULL), array_to_string('{}'::int[], ','), array_to_string('{1}'::int[], NULL, '')
SELECT num_nulls(1, NULL, 'a'), num_nonnulls(1, NULL, ROW(NULL)), num_nulls(VARIADIC '{1,NULL}'::int[]), num_nulls(VARIADIC NULL::int[])

-- PostgreSQL flags a slice as having NULLs if its array had some
SELECT ia[1:1], ia[2:2], (ARRAY[2, NULL])[1:1] FROM a.u
