-- LIKE
SELECT p, 'héllo' LIKE p, 'HÉLLO' ILIKE p, 'HéLLO' NOT ILIKE p, '' LIKE p FROM (VALUES ('h%'), ('h_llo'), ('%l_'), ('%'), ('_'), (''), ('%l%l%l%'), ('%_l%o'), ('h\éllo'), ('%__%___'), ('%______'), ('hé%éllo'), ('%é_l%')) v(p) ORDER BY 1
SELECT 'a%' LIKE 'a#%' ESCAPE '#', 'a\' LIKE 'a\' ESCAPE '', 'a_' LIKE 'a__' ESCAPE '_', 'a%b' LIKE 'a%%%' ESCAPE '%', 'a\' LIKE 'aé\' ESCAPE 'é', 'ab'::char(3) LIKE 'ab', 'ab'::name LIKE 'a_'
SELECT 'é'::bytea LIKE '__', 'é'::bytea NOT LIKE '_', 'a_c'::bytea LIKE 'a$_c' ESCAPE '$'::bytea
SELECT 'a' LIKE 'a\', 'b' LIKE 'a\'
SELECT 'ab' LIKE 'a\'
SELECT 'a' LIKE 'a' ESCAPE 'xy'
-- SIMILAR TO
SELECT p, 'abc' SIMILAR TO p, similar_to_escape(p) FROM (VALUES ('abc'), ('a'), ('%(b|d)%'), ('_b.'), ('[a-c]{3}'), ('[]%a]+%'), ('[^]_]_[[:alpha:]_]'), ('a\b'), ('^a$%')) v(p) ORDER BY 1
SELECT substring('abcdefg' SIMILAR 'a#"(b_d)#"%' ESCAPE '#'), substring('abcdefg' SIMILAR '%#"c%#"%' ESCAPE '#'), substring('abcdefg' FROM 'a*#"%' FOR '#'), substring('abc' SIMILAR 'a%' ESCAPE ''), substring('abc' SIMILAR 'x' ESCAPE '#')
SELECT substring('abc' SIMILAR 'a#"b#"c#"' ESCAPE '#')
-- Preferences and groups
SELECT p, regexp_match('abcabc01234xyz', p) FROM (VALUES ('a|ab|abc'), ('(.*)(\d+)(.*)'), ('(.*?)(\d+)(.*)'), ('(?:(.*?)(\d+)(.*)){1,1}'), ('(a|ab)(c|bcd)?'), ('(abc)+'), ('(abc|a|bc)*0'), ('(x)?a'), ('(a*)*'), ('(a*)+'), ('(z*)*'), ('(.*?)*x'), ('(\w){2,3}?'), ('(a){0}b'), ('c*?(\d{2})+'), ('((a)|(b)|c)+')) v(p) ORDER BY 1
SELECT regexp_match('weeknights', '(week|wee)(night|knights)'), substring('XY1234Z', 'Y*?([0-9]{1,3})'), substring('foo', 'o(x)?'), substring('foo', 'o.')
SELECT substring('aaac', '(?:\w(){1,1})[ab]+?'), regexp_match('', '((){1,1}?)*?')
SELECT s, s ~ '^(\w+)( \1)+$', s ~* '^(.+) \1', s ~ '(.)\1', s ~ '^(?:(\w)\1*\s*)*$' FROM (VALUES ('abc abc abc'), ('abc ABC'), ('aa bbb'), ('')) v(s) ORDER BY 1
SELECT regexp_match('foobar', '(?<=o)b(?=a)'), regexp_match('foobar', '(?<!o)o(?!b)'), 'ab' ~ '(?<=^a(?=b))b', regexp_replace('one two_2 é3', '\m', '<', 'g'), regexp_replace('one two', '\M|\Y', '>', 'g'), regexp_replace('a b', '\y', '|', 'g'), 'a b' ~ '[[:<:]]b[[:>:]]'
SELECT f, regexp_replace(E'ab\ncd\n', '^.|[^x]$', '*', f || 'g'), regexp_match(E'A\nb', 'a . b', f || 'ix') FROM (VALUES (''), ('n'), ('p'), ('w'), ('s')) v(f) ORDER BY 1
SELECT 'a.b' ~ '***=a.b', 'axb' ~ '(?q)a.b', 'AB' ~ '(?ix) a b # c', 'ab' ~ 'a(?#x)b', 'a{' ~ 'a{', 'a{,2}' ~ '^a{,2}', 'É' ~* 'é', 'é' ~ '\w', 'é' ~ '[\W]', 'a' ~* '[[:upper:]]', 'A' ~* '[^a]', 'aA' ~ '\x61\101', E'\t' ~ '\ci', '\' ~ '\B', '-' ~ '[a-]', ']' ~ '[]]', ',' ~ '[+--]', 'a' ~ '[[.a.]-c][[=b=]]?'
SELECT 'a' ~ '('
SELECT 'a' ~ ')'
SELECT 'a' ~ '[a'
SELECT 'a' ~ '*a'
SELECT 'a' ~ 'a**'
SELECT 'a' ~ '^*'
SELECT 'a' ~ 'a{2,1}'
SELECT 'a' ~ 'a{256}'
SELECT 'a' ~ 'a{1'
SELECT 'a' ~ '\'
SELECT 'a' ~ '\q'
SELECT 'a' ~ '(a)\2'
SELECT 'a' ~ '(a)(?=\1)'
SELECT 'a' ~ '[b-a]'
SELECT 'a' ~ '[\w-a]'
SELECT 'a' ~ '[[:nope:]]'
SELECT 'a' ~ '(?z)a'
SELECT 'a' ~ '(((a{255}){255}){255})'
-- Functions
SELECT regexp_replace('abc', '(b)(x)?', '[\1\2\3\&\\\q]'), regexp_replace('aéa', 'x*', '-', 'g'), regexp_replace('abab', 'b*', '-', 'g'), regexp_replace('aaa', '^a', 'b', 'g'), regexp_replace('a', 'a', 'b\')
SELECT regexp_replace('A PostgreSQL function', 'a|e|i|o|u', 'X', 1, 3, 'i'), regexp_replace('aéaa', 'a', 'X', 2), regexp_replace('aéaa', 'a', 'X', 2, 0), regexp_replace('aaa', 'a', 'X', 1, 1, 'g'), regexp_replace('aaa', 'a', 'X', 1, 9), regexp_replace('a', '', 'X', 2), regexp_replace('a', '', 'X', 3)
SELECT regexp_replace('a', 'a', 'b', '1')
SELECT regexp_replace('a', 'a', 'b', 'z')
SELECT regexp_replace('a', 'a', 'b', 0)
SELECT regexp_replace('a', 'a', 'b', 1, -1)
SELECT regexp_matches('foobarbequebazilbarfbonk', '(b[^b]+)(b[^b]+)(x)?', 'g')
SELECT regexp_matches('ab', '', 'g')
SELECT regexp_match('a', 'a', 'g')
SELECT regexp_split_to_array('the  quick é', '\s+'), regexp_split_to_array('the  é', '\s*'), regexp_split_to_array('', 'x'), regexp_split_to_array(',a,', ','), regexp_split_to_array('aXb', 'x', 'i'), regexp_split_to_array('123', '(?<=1)')
SELECT * FROM regexp_split_to_table('a1b22', '\d')
SELECT regexp_split_to_array('a', 'a', 'g')
SELECT regexp_count('ababé', 'AB', 2, 'i'), regexp_count('é', ''), regexp_count('a', 'a', 9), regexp_like('A', 'a', 'i'), regexp_like('a', '.', 'q')
SELECT n, regexp_instr('é1234é5678', '(\d)(\d(x)?)', 2, 3, 0, '', n), regexp_instr('é1234', '\d+', 1, 1, 1, '', n), regexp_substr('é1234é5678', '(\d)(\d(x)?)', 3, 2, '', n) FROM (VALUES (0), (1), (2), (3), (4)) v(n) ORDER BY 1
SELECT regexp_instr('a', 'a', 1, 1, 2)
SELECT regexp_substr('a', 'a', 1, 0)
SELECT regexp_count('a', 'a', 1, 'g')
