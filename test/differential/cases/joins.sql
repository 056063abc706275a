-- Every kind, on keys of mixed types
SELECT t.id, v.id FROM a.t JOIN b.v ON t.i2 = v.i8
SELECT t.id, v.id FROM a.t LEFT JOIN b.v ON t.i4 = v.i2 AND v.ok
SELECT t.id, v.id FROM a.t RIGHT JOIN b.v ON t.i8 = v.i4 AND t.id > 1
SELECT t.id, v.id FROM a.t FULL JOIN b.v ON t.i4 = v.i4 AND t.s < v.s
SELECT u.id, v.id FROM a.u CROSS JOIN b.v
SELECT u.id, v.id FROM a.u FULL JOIN b.v ON false
SELECT u.id, e.id, coalesce(e.d, 0) FROM a.u LEFT JOIN b.empty e ON true
SELECT t.id FROM a.t LEFT JOIN b.v ON t.i4 = v.i4 WHERE v.id IS NULL
SELECT t.id, v.id, u.id FROM a.t LEFT JOIN (b.v JOIN a.u ON v.i4 = u.i4) ON t.id = v.id
SELECT t.id, k FROM a.t LEFT JOIN (SELECT id, coalesce(i4, 9) AS k FROM b.v) v USING (id)
SELECT t.id, v.id FROM a.t JOIN b.v ON t.i4 IS NOT DISTINCT FROM v.i4
SELECT t.id, v.id FROM a.t JOIN b.v ON t.i4 = v.i4 OR t.s = v.s
SELECT t.id, v.id FROM a.t JOIN b.v ON t.dt BETWEEN v.dt AND v.dt + 40

-- Keys that are equal without being the same
SELECT t.n, v.n, t.d, v.d FROM a.t JOIN b.v ON t.n = v.n
SELECT t.d, v.wide FROM a.t FULL JOIN b.v ON t.d = v.wide
SELECT t.f8, v.f4 FROM a.t JOIN b.v ON t.f8 = v.f4
SELECT t.ch, v.ch FROM a.t JOIN b.v ON t.ch = v.ch
SELECT t.ch, v.s FROM a.t JOIN b.v ON t.ch = v.s
SELECT t.ch, v.vc FROM a.t JOIN b.v ON t.ch = v.vc
SELECT t.vc, v.s FROM a.t JOIN b.v ON t.vc::text COLLATE "C" = v.s
SELECT t.iv, v.iv FROM a.t JOIN b.v ON t.iv = v.iv
SELECT t.jb, v.jb FROM a.t JOIN b.v ON t.jb = v.jb
SELECT t.ia, v.ia FROM a.t JOIN b.v ON t.ia = v.ia
SELECT e.id, v.id FROM a.edge e JOIN b.v ON e.dt > v.ts AND e.i8 <> v.f8
SELECT r.nm, v.s FROM a.rare r JOIN b.v ON r.nm = v.s
SELECT r.price, v.d FROM a.rare r JOIN b.v ON r.price >= v.d

-- USING and NATURAL
SELECT * FROM a.t JOIN b.v USING (id)
SELECT id, d, ch, t.d, v.d FROM a.t FULL JOIN b.v USING (id, d, ch)
SELECT n, vc FROM a.t RIGHT JOIN b.v USING (n, vc)
SELECT * FROM (SELECT id, i4, s FROM a.u) u NATURAL LEFT JOIN (SELECT s, id, d FROM b.v) v
SELECT j.id FROM a.t JOIN b.v USING (id) AS j
SELECT x.* FROM (a.tree JOIN (SELECT id FROM b.v) v USING (id)) AS x (k, p)

-- LATERAL
SELECT t.id, x.* FROM a.t, LATERAL (SELECT v.id, v.s FROM b.v WHERE v.i4 >= t.i4 ORDER BY v.s, v.id LIMIT 2) x
SELECT t.id, x.* FROM a.t LEFT JOIN LATERAL (SELECT count(*), sum(v.d) FROM b.v WHERE v.i4 = t.i4) x ON x.count > 0
SELECT t.id, x.* FROM a.t LEFT JOIN LATERAL (SELECT t.n * 2 AS twice WHERE t.ok) x ON true
SELECT t.id, x.* FROM a.t, LATERAL (SELECT v.id FROM b.v WHERE v.id < t.id UNION SELECT t.i8) x
SELECT u.id, x.* FROM a.u, LATERAL (SELECT v.id, rank() OVER (ORDER BY v.i4 * u.i2) FROM b.v) x
SELECT u.id, x.* FROM a.u, LATERAL (VALUES (u.n), (u.d), (1)) x

-- The large table is sent the keys of the small one
SELECT t.id, big.s FROM a.t JOIN b.big ON big.id = t.i4
SELECT t.id, big.id FROM a.t LEFT JOIN b.big ON big.d = t.n
SELECT t.id, big.id FROM a.t JOIN b.big ON big.s = t.s
SELECT t.id, count(*) FROM a.t JOIN b.big ON big.ch = t.ch GROUP BY 1
SELECT t.id, big.id FROM a.t JOIN b.big ON big.f8 = t.f4
SELECT e.id, big.id FROM a.edge e LEFT JOIN b.big ON big.k = e.i8
SELECT t.id, big.id FROM a.t JOIN b.big ON big.dt = t.ts
SELECT t.id, big.id FROM a.t JOIN b.big ON big.tz = t.tz AND big.id > t.id
SELECT count(*) FROM b.big WHERE k IN (SELECT i4 FROM a.t)
SELECT count(*) FROM b.big WHERE k NOT IN (SELECT i4 FROM a.t)
SELECT count(*) FROM b.big WHERE NOT EXISTS (SELECT FROM a.t WHERE t.i4 = big.k)
SELECT count(*), count(t.id) FROM a.t RIGHT JOIN b.big ON big.k = t.i2
SELECT big.*, u.s FROM b.big LEFT JOIN a.u ON u.id = big.k ORDER BY big.s, big.id
SET TimeZone = 'America/New_York'
SELECT t.id, big.id FROM a.t JOIN b.big ON big.tz = t.ts
SELECT t.id, big.id FROM a.t JOIN b.big ON big.dt = t.tz
SELECT t.id, v.id FROM a.t JOIN b.v ON t.ts = v.tz
