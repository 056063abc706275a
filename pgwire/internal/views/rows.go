package views

import (
	"crypto/tls"
	"fmt"
	"net/netip"
	"strings"

	"github.com/pgweir/pgweir/sql/types"
)

// fields has a row's values by the names of their columns.
type fields = map[string]any

var byName = map[string]func(Server) []fields{
	"pg_settings": settings, "pg_stat_activity": activity, "pg_stat_ssl": connections, "pg_stat_gssapi": connections,
	"pg_locks": locks, "pg_prepared_statements": preparedStatements, "pg_cursors": cursors,
}

// Rows returns the rows of a view.
func Rows(server Server, view string) []map[string]any { return byName[view](server) }

func settings(server Server) (rows []fields) {
	for _, s := range server.Settings() {
		rows = append(rows, fields{
			"name": s.Name, "setting": s.Value, "unit": nullIfEmpty(s.Unit), "category": s.Category, "short_desc": s.Description,
			"context": s.Context, "vartype": s.Type, "source": s.Source, "min_val": nullIfEmpty(s.Min), "max_val": nullIfEmpty(s.Max),
			"enumvals": s.EnumValues, "boot_val": s.Boot, "reset_val": s.Reset, "pending_restart": false,
		})
	}
	return rows
}

func activity(server Server) (rows []fields) {
	for _, b := range server.Backends() {
		row := fields{
			"datname": b.Catalog, "pid": b.PID, "usename": b.User,
			"application_name": b.Application, "client_port": -1, "backend_start": b.Start, "xact_start": b.TransactionStart,
			"query_start": b.QueryStart, "state_change": b.StateChanged, "wait_event_type": nullIfEmpty(b.WaitEventType),
			"wait_event": nullIfEmpty(b.WaitEvent), "state": b.State, "query": b.Query, "backend_type": "client backend",
		}
		if address := b.Client.Addr().Unmap().WithZone(""); b.Client.IsValid() {
			row["client_addr"], row["client_port"] = netip.PrefixFrom(address, address.BitLen()), int(b.Client.Port())
		}
		if b.Hidden {
			row["query"], row["state"], row["client_port"], row["backend_type"] = "<insufficient privilege>", nil, nil, nil
		}
		rows = append(rows, row)
	}
	return rows
}

func connections(server Server) (rows []fields) {
	for _, b := range server.Backends() {
		row := fields{"pid": b.PID, "ssl": b.TLS != nil, "gss_authenticated": false, "encrypted": false, "credentials_delegated": false}
		if b.TLS != nil {
			cipher := tls.CipherSuiteName(b.TLS.CipherSuite)
			row["version"], row["cipher"] = strings.Replace(tls.VersionName(b.TLS.Version), " ", "v", 1), cipher
			row["bits"] = choose(strings.Contains(cipher, "AES_128"), 128, 256)
		}
		if !b.Hidden {
			rows = append(rows, row)
		}
	}
	return rows
}

func locks(server Server) (rows []fields) {
	for _, l := range server.Locks() {
		rows = append(rows, fields{
			"locktype": "advisory", "datname": l.Catalog, "classid": uint32(l.Key >> 32), "objid": uint32(l.Key),
			"objsubid": choose(l.Pair, 2, 1), "virtualtransaction": fmt.Sprint(l.PID, "/0"), "pid": l.PID,
			"mode": choose(l.Shared, "ShareLock", "ExclusiveLock"), "granted": l.Granted, "fastpath": false,
		})
	}
	return rows
}

func preparedStatements(server Server) (rows []fields) {
	for _, p := range server.PreparedStatements() {
		rows = append(rows, fields{
			"name": p.Name, "statement": p.Statement, "prepare_time": p.Prepared, "parameter_types": append([]types.OID{}, p.ParameterTypes...),
			"result_types": p.ResultTypes, "from_sql": p.FromSQL, "generic_plans": 0, "custom_plans": p.Plans,
		})
	}
	return rows
}

func cursors(server Server) (rows []fields) {
	for _, c := range server.Cursors() {
		rows = append(rows, fields{
			"name": c.Name, "statement": c.Statement, "is_holdable": c.Holdable, "is_binary": c.Binary, "is_scrollable": c.Scrollable,
			"creation_time": c.Created,
		})
	}
	return rows
}

func choose[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

func nullIfEmpty(text string) any { return choose[any](text != "", text, nil) }
