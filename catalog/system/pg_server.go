package system

import (
	"crypto/tls"
	"fmt"
	"net/netip"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// serverTables defines the views of pg_catalog that show a Server.
func serverTables() map[string]definition {
	return map[string]definition{
		"pg_settings": records(settings), "pg_stat_activity": records(activity),
		"pg_prepared_statements": records(preparedStatements), "pg_cursors": records(cursors), "pg_locks": records(locks),
		"pg_stat_ssl": records(connections), "pg_stat_gssapi": records(connections),
	}
}

func (s *snapshot) server() Server {
	server, ok := s.session.(Server)
	if !ok {
		panic(failure{sqlerr.Unsupported("reading the state of sessions here")})
	}
	return server
}

func settings(q *query) (rows []fields) {
	for _, s := range q.server().Settings() {
		rows = append(rows, fields{
			"name": s.Name, "setting": s.Value, "unit": nullIfEmpty(s.Unit), "category": s.Category, "short_desc": s.Description,
			"context": s.Context, "vartype": s.Type, "source": s.Source, "min_val": nullIfEmpty(s.Min), "max_val": nullIfEmpty(s.Max),
			"enumvals": s.EnumValues, "boot_val": s.Boot, "reset_val": s.Reset, "pending_restart": false,
		})
	}
	return rows
}

func activity(q *query) (rows []fields) {
	for _, b := range q.server().Backends() {
		row := fields{
			"datid": q.databaseOID(b.Catalog), "datname": b.Catalog, "pid": b.PID, "usesysid": q.owner(b.User).OID, "usename": b.User,
			"application_name": b.Application, "client_port": -1, "backend_start": b.Start, "xact_start": b.TransactionStart,
			"query_start": b.QueryStart, "state_change": b.StateChanged, "wait_event_type": nullIfEmpty(b.WaitEventType),
			"wait_event": nullIfEmpty(b.WaitEvent), "state": b.State, "query": b.Query, "backend_type": "client backend",
		}
		if address := b.Client.Addr().Unmap().WithZone(""); b.Client.IsValid() {
			row["client_addr"], row["client_port"] = netip.PrefixFrom(address, address.BitLen()), int(b.Client.Port())
		}
		if b.Hidden {
			row["query"], row["state"], row["client_port"], row["backend_type"] = hidden, nil, nil, nil
		}
		rows = append(rows, row)
	}
	return rows
}

func connections(q *query) (rows []fields) {
	for _, b := range q.server().Backends() {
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

func locks(q *query) (rows []fields) {
	for _, l := range q.server().Locks() {
		rows = append(rows, fields{
			"locktype": "advisory", "database": q.databaseOID(l.Catalog), "classid": uint32(l.Key >> 32), "objid": uint32(l.Key),
			"objsubid": choose(l.Pair, 2, 1), "virtualtransaction": fmt.Sprint(l.PID, "/0"), "pid": l.PID,
			"mode": choose(l.Shared, "ShareLock", "ExclusiveLock"), "granted": l.Granted, "fastpath": false,
		})
	}
	return rows
}

func preparedStatements(q *query) (rows []fields) {
	for _, p := range q.server().PreparedStatements() {
		rows = append(rows, fields{
			"name": p.Name, "statement": p.Statement, "prepare_time": p.Prepared, "parameter_types": append([]types.OID{}, p.ParameterTypes...),
			"result_types": p.ResultTypes, "from_sql": p.FromSQL, "generic_plans": 0, "custom_plans": p.Plans,
		})
	}
	return rows
}

func cursors(q *query) (rows []fields) {
	for _, c := range q.server().Cursors() {
		rows = append(rows, fields{
			"name": c.Name, "statement": c.Statement, "is_holdable": c.Holdable, "is_binary": c.Binary, "is_scrollable": c.Scrollable,
			"creation_time": c.Created,
		})
	}
	return rows
}
