-- RANGE frames, whose days and months have the lengths of the session's zone.
SET TimeZone = 'America/New_York'
select t, count(*) over (order by t range between interval '1 day' preceding and interval '1 day' following), sum(extract(hour from t)) over (order by t desc range interval '1 month 1 hour' preceding) from generate_series(timestamptz '2024-02-08', '2024-03-13', '1 hour') t order by 1
select t, count(*) over (order by t range between interval '1 day' following and interval '2 days' following) from generate_series(timestamptz '2024-11-01 12:00', '2024-11-05', '1 hour') t order by 1
select d, count(*) over (order by d range between interval '1 month' preceding and interval '1 day' preceding), count(*) over (order by d desc nulls last range between current row and interval '1 year' following) from (values (date '2024-03-31'), ('2024-03-30'), ('2024-02-29'), ('2024-02-28'), ('infinity'), ('-infinity'), ('infinity'), (null), (null)) t(d) order by 1
select d, count(*) over (order by d range interval '1 month' preceding) from generate_series(timestamp '2023-01-01', '2023-06-01', '1 day') d order by 1
select x, count(*) over (order by x range between 0.5 preceding and 1 following), count(*) over (order by x::int8 range 9223372036854775807 preceding) from (values (1.25), (1.75), (2.76), (-3), (null)) t(x) order by 1
select x, count(*) over (order by x range interval '1 day 70 minutes' preceding), count(*) over (order by x::interval range '1 hour' preceding) from (values (time '01:00'), ('02:00'), ('23:00')) t(x) order by 1
