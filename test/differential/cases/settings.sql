-- The session's settings decide how values print and read, wherever that happens.
SET DateStyle = 'SQL, DMY'
SET IntervalStyle = 'sql_standard'
SET extra_float_digits = -2
SET bytea_output = 'escape'
SET TimeZone = 'Asia/Tehran'
SELECT dt, ts, tz, iv, f4, f8 / 3, bin FROM a.t
SELECT dt::text, ts::text, tz::text, iv::text, (f8 / 3)::text, bin::text, concat(dt, iv), ARRAY[tz]::text, to_jsonb(iv), to_json(f8 / 3) FROM a.t
SELECT id, ('0' || id || '/02/2024')::date, ('-1 ' || id || ':00')::interval FROM a.t
SELECT id FROM a.t WHERE dt = '10/03/2024' OR iv = INTERVAL '-1 mon +3 days -04:05:06.7' OR f8 = 0.1
SELECT id, iv + INTERVAL '-1 day +1 hour', iv + INTERVAL '-1 year -2 mons +3 days', f8 + 0.1234567890123456789::float8 = 1.1234567890123456789 FROM a.t
SELECT t.id, w.id FROM a.t JOIN b.w ON t.iv = w.iv AND t.tz >= w.tz
SELECT t.id, w.id FROM a.t JOIN b.w ON t.f8 = w.f8
SET TimeZone = 'UTC+3'
SELECT tz, tz::date, ts::timestamptz, extract(timezone FROM tz) FROM a.t
SET TimeZone = -7.5
SELECT tz, tz::date, ts::timestamptz, to_char(tz, 'TZ OF') FROM a.t
