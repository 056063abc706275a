package datetime_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func TestZones(t *testing.T) {
	for _, c := range [][3]string{
		{"asia/kolkata", "Asia/Kolkata", "2020-07-04 17:30:00+05:30"},
		{"-1.5", "<-01:30>+01:30", "2020-07-04 10:30:00-01:30"},
		{"INTERVAL '+02:00'", "<+02>-02", "2020-07-04 14:00:00+02"},
		{"utc+3", "UTC+3", "2020-07-04 09:00:00-03"},
		{"CST7CDT,M4.1.0,M10.5.0", "CST7CDT,M4.1.0,M10.5.0", "2020-07-04 06:00:00-06"},
		{"AAA-10BBB,J300,60/3", "AAA-10BBB,J300,60/3", "2020-07-04 22:00:00+10"},
	} {
		zone, err := datetime.LoadZone(c[0])
		if err != nil {
			t.Fatal(err)
		}
		s := datetime.Settings{Zone: zone}
		noon, err := datetime.ParseTimestamptz("2020-07-04 12:00Z", &s)
		if got := string(s.AppendTimestamptz(nil, noon)); err != nil || zone.Name() != c[1] || got != c[2] {
			t.Errorf("%s is %s and shows %s (%v), want %s and %s", c[0], zone.Name(), got, err, c[1], c[2])
		}
	}
	for _, name := range []string{"", "PDT", "Local", "../UTC", "168", "nan", "A1B,M13.1.1,J1"} {
		if _, err := datetime.LoadZone(name); !sqlerr.Is(err, sqlerr.InvalidParameterValue) {
			t.Errorf("zone %q: got %v, want 22023", name, err)
		}
	}
}

func TestDateStyles(t *testing.T) {
	for _, c := range [][3]string{
		{"ymd", "ISO, YMD", "2001-02-03 04:05:06.7+00"},
		{"sql", "SQL, MDY", "01/02/2003 04:05:06.7 UTC"},
		{"german", "German, DMY", "01.02.2003 04:05:06.7 UTC"},
		{"European, Postgres", "Postgres, DMY", "Sat 01 Feb 04:05:06.7 2003 UTC"},
	} {
		s := datetime.DefaultSettings()
		setErr := s.SetDateStyle(c[0])
		value, err := datetime.ParseTimestamptz("01/02/03 04:05:06.7", &s)
		if got := string(s.AppendTimestamptz(nil, value)); errors.Join(setErr, err) != nil || s.DateStyle() != c[1] || got != c[2] {
			t.Errorf("%s is %s and shows %s, want %s and %s", c[0], s.DateStyle(), got, c[1], c[2])
		}
	}
	s := datetime.DefaultSettings()
	if err := s.SetDateStyle("sql, german"); err == nil || s.DateStyle() != "ISO, MDY" {
		t.Errorf("conflicting styles gave %v and left %s", err, s.DateStyle())
	}
}

func TestIntervalStyles(t *testing.T) {
	for style, want := range map[string]string{
		"postgres":         "-1 days +02:03:04.5|1 year -2 days +00:00:01|00:00:00",
		"postgres_verbose": "@ 1 day -2 hours -3 mins -4.5 secs ago|@ 1 year -2 days 1 sec|@ 0",
		"sql_standard":     "-1 2:03:04.5|+1-0 -2 +0:00:01|0",
		"iso_8601":         "P-1DT2H3M4.5S|P1Y-2DT1S|PT0S",
	} {
		s := datetime.DefaultSettings()
		if err := s.SetIntervalStyle(style); err != nil {
			t.Fatal(err)
		}
		var shown []string
		for _, input := range []string{"-1 2:03:04.5", "1 year -2 days 1 sec", "0"} {
			value, err := datetime.ParseInterval(input, datetime.AllFields, &s)
			if err != nil {
				t.Fatal(err)
			}
			shown = append(shown, string(s.AppendInterval(nil, value)))
		}
		if got := strings.Join(shown, "|"); got != want {
			t.Errorf("%s shows %s, want %s", style, got, want)
		}
	}
}
