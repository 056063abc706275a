package session

import (
	"testing"

	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

type almighty struct{}

func (almighty) IsSuperuser(string) bool      { return true }
func (almighty) MayTake(string, string) error { return nil }

// Start-up options are refused clearly, or give settings that can be used, and set again as SHOW prints them.
func FuzzSettings(f *testing.F) {
	f.Add(`-c statement_timeout=1.5min --DateStyle=German,\ YMD -ctimezone=America/New_York -c a.b=c`)
	f.Add(`-c timezone=<+03>-3:30XYZ,M3.2.0/2,J100 -c search_path=a,"B""" -c work_mem=0x40 -c client_encoding=utf-8`)
	f.Add(`-c timezone=-3.5 -c timezone=interval\ '1\ hour' -c random_page_cost=1e3 -c jit=of -c application_name=é`)
	table, err := settings.NewTable(nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, options string) {
		if parser.CheckEncoding(options) != nil {
			return
		}
		values := settings.NewValues(table, almighty{}, Superuser, "gateway", "public")
		parameters, _ := parseOptions(options)
		for _, p := range parameters {
			shown, err := values.Canonical(p.Name, &p.Value)
			if err != nil {
				if sqlerr.From(err).Code == sqlerr.InternalError {
					t.Fatal(err)
				}
				continue
			}
			values.Set(p.Name, shown, false)
			if _, err := values.Format(); err != nil {
				t.Fatalf("%s = %q: %v", p.Name, shown, err)
			}
			if again, err := values.Canonical(p.Name, &shown); err != nil || again != shown {
				t.Fatalf("%s = %q shows as %q, and that as %q, %v", p.Name, p.Value, shown, again, err)
			}
		}
	})
}
