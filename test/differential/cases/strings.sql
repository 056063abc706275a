-- Lengths, case and positions
SELECT length('héllo'), char_length('ab  '::char(4)), octet_length('é'::char(4)), bit_length('é'), length(''), length('abc'::name)
SELECT upper('straße é'), lower('ÀBC'), initcap('hELLO wörld-foo_bar 1st o''neil'), ascii(''), ascii('€')
SELECT strpos('héllo', 'l'), position('' IN 'abc'), position('x' IN 'abc'), starts_with('abc', ''), 'abc' ^@ 'ac'
SELECT 'a' ~<~ 'B', 'a '::char(2) ~>=~ 'a'::char(1), 'a' ~<=~ 'a', 'é' ~>~ 'z'
SELECT chr(65), chr(8364), chr(1114111)
SELECT chr(0)
SELECT chr(-1)
SELECT chr(55296)
SELECT chr(1114112)
-- Parts
SELECT s, n, substring('héllo' FROM s FOR n), substr('héllo', s), substring('abcde'::bytea, s, n) FROM (VALUES (-2147483648), (-1), (0), (2), (6), (2147483647)) a(s), (VALUES (0), (1), (3), (2147483647)) b(n) ORDER BY 1, 2
SELECT substring('abc' FROM 1 FOR -1)
SELECT n, left('héllo', n), right('héllo', n) FROM (VALUES (-2147483647), (-7), (-2), (0), (2), (7), (2147483647)) v(n) ORDER BY 1
SELECT left('héllo', -2147483648), right('héllo', -2147483648)
SELECT overlay('abcdef' PLACING 'éé' FROM 4), overlay('abc' PLACING 'x' FROM 9 FOR 0), overlay('abcdef' PLACING 'x' FROM 3 FOR -5), overlay('abc'::bytea PLACING 'xy' FROM 2 FOR 1)
SELECT overlay('abc' PLACING 'x' FROM 0)
SELECT overlay('abc' PLACING 'x' FROM 2147483647 FOR 1)
SELECT n, lpad('hé', n, 'xyé'), rpad('hé', n, 'xyé'), lpad('hé', n), rpad('hé', n, '') FROM (VALUES (-1), (0), (1), (2), (7)) v(n) ORDER BY 1
SELECT lpad('x', 2147483647)
SELECT repeat('ab', 3), repeat('ab', -1), repeat('', 5), reverse('héllo€')
SELECT repeat('ab', 1000000000)
SELECT trim('  a b '), trim(LEADING 'xé' FROM 'éxaxé'), trim(TRAILING 'xé' FROM 'éxaxé'), btrim('abc', ''), btrim('\x00ff0100'::bytea, '\x00ff'), ltrim('\xc3a9'::bytea, '\xc3'), rtrim('\xc3a9'::bytea, '\xa9')
SELECT replace('aaa', 'aa', 'b'), replace('abc', '', 'x'), translate('12345é', '143é1', 'aé'), translate('', 'a', 'b')
SELECT n, split_part('a,,b,', ',', n), split_part('abc', '', n), split_part('aaa', 'aa', n) FROM (VALUES (-5), (-4), (-2), (-1), (1), (3), (5)) v(n) ORDER BY 1
SELECT split_part('a', ',', 0)
SELECT string_to_array('a,b,,c', ','), string_to_array('aé', NULL), string_to_array('abc', ''), string_to_array('', ','), string_to_array(NULL, ','), string_to_array('a,*,', ',', '*'), string_to_array('abc', '', 'abc')
SELECT v, v IS NULL FROM string_to_table('1|2||3', '|', '') v
-- Joining and formatting
SELECT 'a' || 1, 1.50 || 'a', 'a' || true, 'a '::char(3) || 'b', 'a' || NULL, 'x' || date '2020-01-02', 'a'::bytea || 'b'::bytea
SELECT concat(1, NULL, 'é', true, 'a'::char(3), ARRAY[1, 2], 1.50), concat_ws(',', NULL, 1, NULL, ''), concat_ws(NULL, 1), concat(NULL)
SELECT concat(VARIADIC ARRAY[1, NULL, 3]), concat_ws('-', VARIADIC ARRAY[[1, 2], [3, 4]]), concat(VARIADIC NULL::int[]), concat(VARIADIC '{}'::int[])
SELECT format('%s %I %L %% %L %s', 'a b', 'a b', 'o''\', NULL, NULL), format('%2$s %s %1$s', 1, 2, 3), format(NULL), format('x', VARIADIC NULL::int[]), format('%s%s', VARIADIC ARRAY[true, false])
SELECT format('>%5s<%-5s<%1$3I<%*s<%*s<%2$*3$L<', 'é', 'b', 4, 'c', -4, 'd'), format('>%*s<', NULL, 'a'), format('>%--3s<%-s<%03s', 'a', 'b', 'c'), format('%*s', '3', 'a')
SELECT format('%s %s', 1)
SELECT format('%x', 1)
SELECT format('%0$s', 1)
SELECT format('%*0$s', 1)
SELECT format('%1$', 1)
SELECT format('%1$1', 1)
SELECT format('%*1s', 1)
SELECT format('abc %')
SELECT format('%5-s', 1)
SELECT format('%I', NULL)
SELECT format('%2147483648s', 1)
SELECT format('%*s', 'x', 1)
SELECT quote_ident('abc'), quote_ident('aBc'), quote_ident('select'), quote_ident('abort'), quote_ident('int'), quote_ident(''), quote_ident('1a'), quote_ident('a"b'), quote_ident('a$'), quote_ident('é'), quote_ident('a b')
SELECT quote_literal('a''b'), quote_literal('a\b'), quote_literal(1.5), quote_literal(true), quote_nullable(NULL), quote_nullable(NULL::int), quote_nullable(ARRAY[1])
SELECT parse_ident(' Foo . "B""ar".x$1 '), parse_ident('a.b(int)', false), parse_ident('É')
SELECT parse_ident('a.')
SELECT parse_ident('.a')
SELECT parse_ident('a b')
SELECT parse_ident('"a')
SELECT parse_ident('""')
SELECT parse_ident('1a')
SELECT to_hex(255), to_hex(-1), to_hex(-1::int8)
-- Casts among the string types
SELECT 'ab '::char(4)::text, 'ab '::char(4)::varchar, 'ab '::text::name, 'ab '::char(4)::name, repeat('é', 40)::name, true::text, false::varchar, true::char(5), text('a'::name)
SELECT 'abc'::text::"char", '\101'::text::"char", 'é'::text::"char"::text, ''::text::"char"::int, 'é'::text::"char"::int, 65::"char", 'a'::"char"::char(2)
SELECT 128::"char"
-- Binary strings and encodings
SELECT md5('é'), md5('é'::bytea), sha224('a'), sha256('a'), sha384('a'), sha512('a')
SELECT length('\x0001'::bytea), position('\x01'::bytea IN '\x0001'::bytea), position(''::bytea IN ''::bytea), bit_count('\xff01'::bytea), get_byte('\x01ff', 1), get_bit('\x0180'::bytea, 15), set_byte('\x0102', 1, 511), set_bit('\x0102'::bytea, 9, 0)
SELECT get_byte('\x01', 1)
SELECT get_bit('\x01'::bytea, -1)
SELECT set_bit('\x01'::bytea, 0, 2)
SELECT encode('\x00ff5c41', 'hex'), encode('\x00ff5c410a', 'ESCAPE'), encode(repeat('a', 57)::bytea, 'base64'), encode(repeat('a', 59)::bytea, 'base64'), encode('', 'base64')
SELECT decode('00 Ff', 'hex'), decode('a\000\\\377', 'escape'), decode('YW Jj ZA==', 'base64'), decode('YWI=', 'base64'), decode('', 'hex')
SELECT decode('abc', 'hex')
SELECT decode('a g', 'hex')
SELECT decode('\400', 'escape')
SELECT decode('\x00', 'escape')
SELECT decode('YQ', 'base64')
SELECT decode('Y===', 'base64')
SELECT decode('Y!==', 'base64')
SELECT encode('a', 'rot13')
SELECT convert_to('é', 'UTF8'), convert_to('é', 'latin1'), convert_from('\xe9', 'ISO-8859-1'), convert_from('\xc3a9', 'utf-8')
SELECT convert_from('\xc328', 'UTF8')
SELECT convert_from('\x00', 'UTF8')
SELECT convert_to('€', 'LATIN1')
SELECT unistr('d\0061t\+000061 \u00e9\U0001F600 \\ \d83d\de00'), normalize(U&'a\0308', NFC), normalize('ﬁ', NFKD), 'ä' IS NFD NORMALIZED
SELECT unistr('\d83dx')
SELECT unistr('\de00')
SELECT unistr('\12')
SELECT unistr('\+2FFFFF')
-- Sizes and types
SELECT n, pg_size_pretty(n), pg_size_pretty(-n), pg_size_pretty(n + 0.5) FROM (VALUES (10239::int8), (10240), (10485247), (10485248), (10736893951), (10736893952), (9223372036854775807)) v(n) ORDER BY 1
SELECT pg_size_bytes('1'), pg_size_bytes(' -1.5 kB '), pg_size_bytes('1e3MB'), pg_size_bytes('.5pb'), pg_size_bytes('3 B')
SELECT pg_size_bytes('1 AB')
SELECT pg_size_bytes('kB')
SELECT pg_size_bytes('1e100')
SELECT format_type(23, NULL), format_type(1043, 14), format_type(1042, -1), format_type(1042, NULL), format_type(1231, 655366), format_type(1184, 3), format_type(22, NULL), format_type(0, NULL), format_type(4000000000, NULL), format_type(NULL, 1)
SELECT pg_input_is_valid('34', 'int2'), pg_input_is_valid('50000', 'smallint'), pg_input_is_valid('1234.5', 'numeric(4, 1)'), pg_input_is_valid('ab', 'char'), pg_input_is_valid('{1,x}', 'integer[]'), pg_input_is_valid('2020-01-01', 'timestamp(3) with time zone')
SELECT * FROM pg_input_error_info('abcde', 'varchar(4)')
SELECT * FROM pg_input_error_info('1', 'int4')
SELECT current_setting('no.such', true), length(gen_random_uuid()::text), pg_sleep(0)
SELECT current_setting('no_such')
-- Hashes of every length of tail
SELECT n, hashtext(s), hashtextextended(s, 0), hashtextextended(s, -n * 5000000000) FROM generate_series(0, 27) n, left('héllo, wide wörld of long names', n) s
