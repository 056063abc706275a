package iceberg_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestPyIcebergReadsOurs(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *lake{"disk": onDisk, "s3": inS3} {
		t.Run(name, func(t *testing.T) {
			l := open(t)
			for table, options := range map[string]string{
				"v1": "format_version = 1", "copying": "partitioned_by = 'd, n, day(at)'",
				"marking": `partitioned_by = 'truncate(1, "A b")', "write.delete.mode" = 'merge-on-read'`, "vectors": "format_version = 3",
			} {
				l.Exec("CREATE TABLE " + table + ` (id int2 NOT NULL, "A b" text, n numeric(20,2), d date, at timestamptz, tm time, a int[], f float8) WITH (` + options + ")")
				l.Exec("INSERT INTO " + table + ` SELECT i, 'é' || i, -1.5, '1969-12-31', '1969-12-31 23:00+00', '10:00', ARRAY[i, NULL], -i FROM generate_series(1, 4) i`)
				l.Exec("DELETE FROM " + table + " WHERE id = 1")
				l.Exec("DELETE FROM " + table + " WHERE id = 3")
				l.Exec("UPDATE " + table + " SET d = NULL WHERE id = 4")
			}
			l.python(`
for name in ["v1", "copying", "marking", "vectors"]:
    show(table("s." + name).scan(row_filter="n < 0 and at < '1970-01-01T00:00:00+00:00' and id >= 1").to_arrow())`, strings.Repeat(
				"2|é2|-1.50|1969-12-31|1969-12-31 23:00:00+00:00|10:00:00|[2, None]|-2.0\n4|é4|-1.50|None|1969-12-31 23:00:00+00:00|10:00:00|[4, None]|-4.0\n", 4))
		})
	}
}

func TestWeReadPyIcebergs(t *testing.T) {
	l := inREST(t)
	l.python(`
from pyiceberg.types import LongType, StringType
who = pa.struct([("name", pa.string()), ("age", pa.int32())])
schema = pa.schema([("id", pa.int32()), ("who", who), ("m", pa.map_(pa.string(), pa.int32())), ("p", pa.string()), ("code", pa.binary(2))])
t = catalog().create_table("s.t", schema)
t.append(pa.Table.from_pylist([{"id": 1, "who": {"name": "Ada", "age": 36}, "m": {"k": 1}, "p": "x", "code": b"ab"}, {"id": 2}], schema))
first = t.current_snapshot().snapshot_id
t.manage_snapshots().create_tag(first, "first").create_branch(first, "side").commit()
t.delete("id = 2")
with t.update_schema() as u:
    u.rename_column("who.name", "called").delete_column("who.age").update_column("id", LongType()).move_first("p")
with t.update_schema() as u:
    u.add_column(("who", "age"), StringType())
with t.update_spec() as u:
    u.add_identity("p")
def rows(*values): return pa.Table.from_pylist(list(values), t.schema().as_arrow())
t.append(rows({"id": 3, "who": {"called": "Bo", "age": "old"}, "p": "y"}))
t.append(rows({"id": 4, "p": "z"}), branch="side")`, "")
	l.Expect("SELECT p, id, who FROM t ORDER BY id", `x|1|{"age": null, "called": "Ada"}`+"\n"+`y|3|{"age": "old", "called": "Bo"}`)
	l.Expect("SELECT * FROM t VERSION AS OF 'first' WHERE id = 1", `1|{"age": 36, "name": "Ada"}|{"k": 1}|x|\x6162`)
	l.Expect("SELECT id FROM t VERSION AS OF 'side' ORDER BY 1", "1\n2\n4")
	l.reads("SELECT * FROM t WHERE id > 2", "1 of 2")
	l.ExpectError("UPDATE t SET code = 'abc'", "22026")
	l.Exec(`UPDATE t SET who = who || '{"age": "young"}' WHERE id = 1`)
	l.python(`show(table("s.t").scan(selected_fields=("id", "who", "m", "code")).to_arrow())`,
		"1|{'called': 'Ada', 'age': 'young'}|[('k', 1)]|b'ab'\n3|{'called': 'Bo', 'age': 'old'}|None|None")
}

func TestNestedNamespaces(t *testing.T) {
	l := inREST(t)
	l.Exec(`CREATE SCHEMA "s.inner"`)
	l.Exec(`CREATE TABLE i."s.inner".t AS SELECT 1 AS id`)
	l.python(`show(catalog().load_table(("s", "inner", "t")).scan().to_arrow())`, "1")
	l.Expect(`TABLE i."s.inner".t`, "1")
	l.Exec(`DROP SCHEMA "s.inner" CASCADE`)
}

// TestRESTAuthentication puts a proxy that demands tokens, hands out S3's keys and has a prefix before a real catalog.
func TestRESTAuthentication(t *testing.T) {
	l, server := inREST(t), harness.SharedS3(t)
	l.Exec("CREATE TABLE t AS SELECT 7 AS id")
	behind, err := url.Parse(l.properties["uri"])
	harness.Must(t, err)
	var valid atomic.Int64
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		route, prefixed := strings.CutPrefix(r.URL.Path, "/v1/tenant/")
		switch token := fmt.Sprint("token", valid.Load()); {
		case r.URL.Path == "/v1/oauth/tokens" && r.FormValue("client_id") == "me" && r.FormValue("client_secret") == "sesame":
			_ = json.NewEncoder(w).Encode(map[string]any{"access_token": token, "token_type": "bearer", "expires_in": 3600})
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case prefixed:
			r.URL.Path, r.URL.RawPath = "/v1/"+route, ""
			httputil.NewSingleHostReverseProxy(behind).ServeHTTP(w, r)
		default:
			_ = json.NewEncoder(w).Encode(map[string]any{"defaults": server.IcebergProperties(), "overrides": map[string]string{"prefix": "tenant"}})
		}
	}))
	defer front.Close()
	for name, options := range map[string]string{"fixed": "TOKEN = 'token0'", "renewed": "CLIENT_ID = 'me', CLIENT_SECRET = 'sesame'"} {
		l.Exec("CREATE CATALOG " + name + " TYPE = ICEBERG CONNECTION = (CATALOG_TYPE = rest, ADDRESS = '" + front.URL + "', ENDPOINT_URL = '" + server.Endpoint + "', " + options + ")")
		l.Expect("TABLE "+name+".s.t", "7")
	}
	valid.Add(1)
	l.Expect("TABLE renewed.s.t", "7")
	l.ExpectError("TABLE fixed.s.t", "28000")
}
