-- Operators, casts and functions of dates, times and intervals.
SELECT '5874897-12-31'::date + '1'::int4
SELECT '2000-03-01'::date - '1900-03-01'::date
SELECT 'infinity'::date - '2000-01-01'::date
SELECT '2020-01-31'::date + '1 mon'::interval
SELECT '24:00'::time + '2020-02-28'::date
SELECT '2020-02-29'::timestamp + '1 year 1 day 1 sec'::interval
SELECT '294276-12-31'::timestamp + '1 day'::interval
SELECT 'infinity'::timestamp - '1 day'::interval
SELECT '2020-01-01'::timestamp - '2020-03-01 01:00'::timestamp
SELECT '2021-03-13 12:00'::timestamptz + '1 day'::interval
SELECT '2021-03-13 12:00'::timestamptz + '24 hours'::interval
SELECT date_add('2021-10-30 12:00+02'::timestamptz, '1 day'::interval, 'Europe/Warsaw'::text)
SELECT '23:00'::time + '1 day 2 hours'::interval
SELECT '01:00'::time - '03:30'::time
SELECT '-1 min'::interval::time
SELECT date('2020-01-01 03:00+00'::timestamptz)
SELECT '294277-01-01'::date::timestamp
SELECT '2020202-10-09'::date > '2020-10-05'::timestamp
SELECT '2020202-10-09'::date < 'infinity'::timestamptz
SELECT '2020-07-01 12:00'::timestamp = '2020-07-01 16:00+00'::timestamptz
SELECT '1 mon'::interval = '30 days'::interval
SELECT '41 mon 12 days 360:00'::interval * '0.3'::float8
SELECT '-1 mon 1 day'::interval / '7'::float8
SELECT '1 day'::interval / '0'::float8
SELECT '1 day'::interval * 'nan'::float8
SELECT '2147483647 days'::interval + '1 day'::interval
SELECT justify_hours('1 day -49 hours'::interval)
SELECT justify_days('1 mon -35 days'::interval)
SELECT justify_interval('1 mon -1 hour'::interval)
SELECT age('2001-04-10'::timestamp, '1957-06-13 12:00'::timestamp)
SELECT age('2020-01-31'::timestamp, '2020-03-01'::timestamp)
SELECT extract(epoch FROM '2001-02-16 20:38:40.12'::timestamp)
SELECT extract(julian FROM '2001-02-16 08:00'::timestamp)
SELECT extract(milliseconds FROM '2001-02-16 20:38:40.12345'::timestamp)
SELECT extract(timezone FROM '2001-02-16'::timestamp)
SELECT extract(century FROM '0101-12-31 BC'::date)
SELECT extract(decade FROM '0012-12-31 BC'::date)
SELECT extract(isoyear FROM '2006-01-01'::date)
SELECT extract(week FROM '2005-01-01'::date)
SELECT extract(hour FROM '2006-01-01'::date)
SELECT extract(year FROM '-infinity'::date)
SELECT extract(dow FROM 'infinity'::date)
SELECT extract(timezone_hour FROM '2020-07-01'::timestamptz)
SELECT extract(epoch FROM '1 year 1 mon 1 day 1.5 sec'::interval)
SELECT extract(fortnight FROM '12:00'::time)
SELECT date_part('second'::text, '12:00:28.575'::time)
SELECT date_part('hour'::text, '2020-01-01'::date)
SELECT date_trunc('week'::text, '2004-02-29 15:44'::timestamp)
SELECT date_trunc('century'::text, '2000-12-31'::timestamp)
SELECT date_trunc('decade'::text, '0002-12-31 BC'::timestamp)
SELECT date_trunc('hour'::text, '2021-11-07 01:30-04'::timestamptz)
SELECT date_trunc('day'::text, '2001-02-16 20:38+00'::timestamptz, 'Australia/Sydney'::text)
SELECT date_trunc('quarter'::text, '1 year 8 mons 3 days'::interval)
SELECT date_trunc('week'::text, '9 days'::interval)
SELECT date_bin('15 min'::interval, '2020-02-11 15:44:17'::timestamp, '2021-01-01 00:02:30'::timestamp)
SELECT date_bin('1 mon'::interval, '2020-02-11'::timestamp, '2001-01-01'::timestamp)
SELECT timezone('MSK'::text, '2011-03-27 02:00'::timestamp)
SELECT timezone('+2'::text, '2020-01-01 00:00+00'::timestamptz)
SELECT timezone('2 hours'::interval, '2020-01-01 00:00+00'::timestamptz)
SELECT timezone('nowhere'::text, '2020-01-01'::timestamp)
SELECT make_date('-44'::int4, '3'::int4, '15'::int4)
SELECT make_date('2013'::int4, '2'::int4, '30'::int4)
SELECT make_time('24'::int4, '0'::int4, '0.1'::float8)
SELECT make_timestamptz('1973'::int4, '7'::int4, '15'::int4, '8'::int4, '15'::int4, '55.33'::float8, '+2'::text)
SELECT make_interval('1'::int4, '-2'::int4, '3'::int4, '4'::int4, '5'::int4, '6'::int4, '7.5'::float8)
SELECT to_timestamp('1262349296.7890123'::float8)
SELECT to_timestamp('nan'::float8)
SELECT ('2000-11-27'::timestamp, '1 day'::interval) OVERLAPS ('2000-11-30'::timestamp, '2000-11-28'::timestamp)
SELECT ('03:00'::time, '01:00'::time) OVERLAPS ('02:00'::time, '02:00'::time)
SELECT generate_series('2020-01-31'::timestamp, '2020-04-01'::timestamp, '1 mon'::interval)
SELECT generate_series('2021-11-08'::timestamptz, '2021-11-06'::timestamptz, '-1 day'::interval)
SELECT (date '2000-11-27', NULL::date) OVERLAPS (date '2000-11-26', date '2000-11-30'), (date '2000-11-27', NULL::date) OVERLAPS (date '2000-11-28', date '2000-11-30')
SELECT make_interval(days => 10), isfinite(date 'infinity'), timestamp '2021-11-07 01:30' AT TIME ZONE 'America/New_York'
SELECT now() = transaction_timestamp(), 'now'::timestamptz = now(), 'tomorrow'::date - 'yesterday'::date, age(current_date::timestamp)
