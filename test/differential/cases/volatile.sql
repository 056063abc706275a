-- A volatile function runs once for each row that reaches it, and no more often.
SELECT count(DISTINCT r) FROM (SELECT random() AS r FROM b.big) x
SELECT count(*) FROM (SELECT gen_random_uuid() AS r FROM b.big) x WHERE r = r
SELECT count(DISTINCT r) FROM (SELECT gen_random_uuid() AS r FROM a.t) x, b.v
SELECT count(DISTINCT (SELECT gen_random_uuid())) FROM a.t
SELECT count(DISTINCT (SELECT gen_random_uuid() WHERE t.ok IS NOT NULL)) FROM a.t
SELECT count(DISTINCT gen_random_uuid()) FROM a.t, b.v
SELECT count(DISTINCT a), count(*) FILTER (WHERE a = b) FROM (SELECT random() AS a, random() AS b FROM a.t) x
WITH x AS (SELECT id, random() AS r FROM a.t) SELECT count(*) FROM x JOIN x y USING (id, r) JOIN b.v USING (id)
SELECT count(*) BETWEEN 2000 AND 3000 FROM b.big, a.one WHERE random() < 0.5
SELECT count(*) = 0 FROM b.big WHERE CASE (random() < 0.5) WHEN true THEN false WHEN false THEN false ELSE true END
SELECT count(DISTINCT now()), count(DISTINCT statement_timestamp()) FROM (SELECT FROM a.t UNION ALL SELECT FROM b.v) x
SELECT count(DISTINCT at) FROM (SELECT now() AS at FROM a.t UNION ALL SELECT current_timestamp FROM b.v) x
