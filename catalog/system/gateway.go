package system

import (
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/internal/naming"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/jsonb"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// hidden stands for a text that the role may not see.
const hidden = "<insufficient privilege>"

// Query is a statement that is running, or that ended not long ago.
type Query struct {
	ID  int64
	PID int32
	// User logged in, and Catalog was the current one.
	User, Catalog, Application string
	// Text has no secrets, and is empty for a statement that did not parse.
	Text string
	// End is zero while it runs.
	Start, End time.Time
	// Rows counts those sent to the client.
	Rows    int64
	Sources []*catalog.Meter
	// Code is empty unless it failed.
	Code    sqlerr.Code
	Message string
	// Hidden says that it is another role's, and that only ID, PID, User, Catalog and Application are told.
	Hidden bool
}

// gatewayViews returns the relations that PostgreSQL lacks. pg_class does not list them, so they have no oids.
func gatewayViews() map[string]*shape {
	view := func(rows func(*query) []fields, columns ...plan.TableColumn) *shape {
		return newShape(&stock.Relation{View: true, Columns: columns}, records(rows))
	}
	of := func(name string, oid types.OID) plan.TableColumn {
		return plan.TableColumn{Name: name, Type: types.Of(oid)}
	}
	return map[string]*shape{
		naming.GatewayViewPrefix + "catalogs": view(catalogStatuses,
			of("name", types.Text), of("type", types.Text), of("origin", types.Text), of("health", types.Text),
			of("checked", types.Timestamptz), of("latency", types.Interval), of("error", types.Text),
			of("rows_read", types.Int8), of("bytes_read", types.Int8)),
		naming.GatewayViewPrefix + "queries": view(queries,
			of("id", types.Int8), of("pid", types.Int4), of("user_name", types.Text), of("catalog", types.Text),
			of("application_name", types.Text), of("state", types.Text), of("started", types.Timestamptz), of("duration", types.Interval),
			of("rows_sent", types.Int8), of("rows_read", types.Int8), of("bytes_read", types.Int8), of("sources", types.JSONB),
			of("sqlstate", types.Text), of("error", types.Text), of("query", types.Text)),
	}
}

func interval(d time.Duration) datetime.Interval { return datetime.Interval{Micros: d.Microseconds()} }

func catalogStatuses(q *query) (rows []fields) {
	// An error tells where a source lives, as SHOW CREATE CATALOG does.
	superuser := q.owner(q.session.User()).Superuser
	for _, s := range q.session.Scope().Manager().Statuses(q.ctx) {
		row := fields{
			"name": s.Name, "type": s.Type, "origin": string(s.Origin), "health": "unknown", "checked": s.Checked,
			"rows_read": s.Read.Rows, "bytes_read": s.Read.Bytes,
		}
		if s.Err != nil {
			row["health"], row["error"] = "down", choose(superuser, asText(s.Err.Error()), hidden)
		} else if !s.Checked.IsZero() {
			row["health"], row["latency"] = "up", interval(s.Took)
		}
		rows = append(rows, row)
	}
	return rows
}

func queries(q *query) (rows []fields) {
	for _, s := range q.server().Queries() {
		row := fields{"id": s.ID, "pid": s.PID, "user_name": s.User, "catalog": s.Catalog, "application_name": s.Application, "query": hidden}
		if rows = append(rows, row); s.Hidden {
			continue
		}
		row["state"] = choose(s.Code == "", "finished", "failed")
		if s.End.IsZero() {
			row["state"], s.End = "running", time.Now()
		}
		row["started"], row["duration"], row["rows_sent"] = s.Start, interval(s.End.Sub(s.Start)), s.Rows
		row["sqlstate"], row["error"], row["query"] = nullIfEmpty(string(s.Code)), nullIfEmpty(asText(s.Message)), nullIfEmpty(asText(s.Text))
		row["rows_read"], row["bytes_read"], row["sources"] = traffic(s.Sources)
	}
	return rows
}

func traffic(meters []*catalog.Meter) (rows, bytes int64, byCatalog jsonb.Value) {
	var members []jsonb.Member
	for _, m := range meters {
		t := m.Traffic()
		rows, bytes = rows+t.Rows, bytes+t.Bytes
		members = append(members, jsonb.Member{Key: m.Catalog(), Value: jsonb.NewObject([]jsonb.Member{
			{Key: "rows", Value: jsonb.NewNumber(numeric.FromInt(t.Rows))}, {Key: "bytes", Value: jsonb.NewNumber(numeric.FromInt(t.Bytes))},
		})})
	}
	return rows, bytes, jsonb.NewObject(members)
}

// asText repairs a message that quotes bad input, or that was cut inside a character.
func asText(message string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(message, "\x00", "\uFFFD"), "\uFFFD")
}
