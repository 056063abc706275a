// Package access_test checks what is the gateway's own about roles and grants.
// The scripts in test/storage compare the rest with PostgreSQL.
package access_test

import (
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/store"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const held = `select table_schema, table_name, privilege_type from information_schema.table_privileges where grantee = 'ann' order by 1, 2, 3`

// start returns a gateway with the role ann and the catalog shop, and sessions in it and at shop's source.
func start(t *testing.T) (g *harness.Gateway, conn, source *harness.Conn) {
	g, pg := harness.StartGateway(t, harness.GatewayOptions{}), harness.SharedPostgres(t)
	database := pg.NewDatabase(t, `create table orders (id int); create table "Mixed" (id int)`)
	g.Mount(t, "shop", "POSTGRES", pg.URL(database))
	conn = g.Connect(t, "gateway")
	conn.Exec("create role ann")
	return g, conn, pg.Connect(t, database)
}

func crash(t *testing.T, g *harness.Gateway) *harness.Conn {
	harness.Must(t, g.Stop(syscall.SIGKILL))
	harness.Must(t, g.Start())
	return g.Connect(t, "gateway")
}

func TestAGrantIsNoSecondWrittenCatalog(t *testing.T) {
	g, conn, source := start(t)
	conn.Exec("begin; create table t (a int); grant select on shop.public.orders, t to ann; commit")
	conn.Exec(`begin; grant insert on t to ann; create table shop.public.u (a int); grant update on "shop.public".u, shop.mixed to ann; commit`)
	crash(t, g).Expect(held, "public|t|INSERT\npublic|t|SELECT\nshop.public|Mixed|UPDATE\nshop.public|orders|SELECT\nshop.public|u|UPDATE")
	source.Expect("select count(relacl) from pg_class where relnamespace = 'public'::regnamespace", "0")
}

func TestACommitThatTheSourceRefusesGrantsNothing(t *testing.T) {
	_, conn, source := start(t)
	source.Exec("alter table orders add unique (id) deferrable initially deferred")
	conn.Exec("begin; insert into shop.orders values (1), (1); grant select on shop.orders to ann")
	conn.ExpectError("commit", "23505")
	conn.Expect(held, "")
}

func TestGrantsFollowTheirCatalog(t *testing.T) {
	g, conn, source := start(t)
	const acls = `select datacl, nspacl from pg_database, pg_namespace where datname = 'store' and nspname = 'store.public'`
	conn.Exec(`grant create on database shop to ann; revoke connect, temp on database shop from public`)
	conn.Exec(`grant create on schema "shop.public" to ann; grant select on all tables in schema "shop.public" to ann`)
	conn.Exec("alter catalog shop rename to store")
	conn.Exec("alter catalog store set (read_only = true)")
	conn = crash(t, g)
	conn.Exec("revoke select on store.mixed from ann")
	conn.Expect(held, "store.public|orders|SELECT")
	conn.Expect(acls, "{postgres=CTc/postgres,ann=C/postgres}|{postgres=UC/postgres,=U/postgres,ann=C/postgres}")
	conn.Expect("select has_database_privilege('ann', 'store', 'connect'), has_database_privilege('ann', 'gateway', 'connect')", "f|t")
	if detail := conn.ExpectError("drop role ann", "2BP01").Detail; !strings.Contains(detail, `privileges for table "store.public".orders`) {
		t.Errorf("got the detail %s", detail)
	}

	conn.Exec("drop catalog store")
	g.Mount(t, "store", "POSTGRES", harness.SharedPostgres(t).URL(source.Exec("select current_database()")))
	conn.Expect(held, "")
	conn.Expect(acls, "NULL|NULL")
	conn.Exec("drop role ann")
}

func TestChangesAtTheSourceNeverMoveAGrant(t *testing.T) {
	_, conn, source := start(t)
	conn.Exec(`grant select on all tables in schema "shop.public" to ann`)
	source.Exec(`drop table orders; create table orders (id int); alter table "Mixed" rename to other`)
	conn.Exec("use shop")
	conn.Expect(held, "")
	conn.Exec("grant insert on other to ann")
	conn.Expect(held, "public|other|INSERT")
	source.Exec("drop table other")
	conn.Exec("drop role ann")
}

func TestCatalogsThatKnowOnlyNames(t *testing.T) {
	g, conn, _ := start(t)
	g.Mount(t, "crm", "SQLITE", harness.NewSQLite(t, "create table people (id integer)"))
	g.Mount(t, "lake", "DELTA", "file://"+t.TempDir())
	conn.Exec("create table lake.t as select 1 as a")
	conn.Exec("create table kept (a int) using delta")
	conn.Exec("grant select on crm.people, lake.t, kept to ann; alter table kept rename to moved")
	conn.Expect(held, "crm.main|people|SELECT\nlake.public|t|SELECT\npublic|moved|SELECT")
	conn.Exec("drop table lake.t")
	conn.Exec("create table lake.t as select 1 as a")
	conn.Expect(held, "crm.main|people|SELECT\npublic|moved|SELECT")
}

func TestTransactionsSideBySide(t *testing.T) {
	g, conn, _ := start(t)
	other := g.Connect(t, "gateway")
	conn.Exec("create table t (a int); create role bo")
	conn.Exec("begin; grant select on t to ann")
	other.Expect(held, "")
	other.Exec("grant insert on t to ann")
	conn.Expect(held, "public|t|INSERT\npublic|t|SELECT")
	conn.Exec("commit")
	other.Expect(held, "public|t|INSERT\npublic|t|SELECT")

	conn.Exec("begin; insert into shop.orders values (1); grant select on t to bo")
	other.Exec("drop role bo")
	conn.ExpectError("commit", "42704")
	conn.Expect("select count(*) from shop.orders", "0")

	conn.Exec("begin; create role bo; insert into t values (1)")
	other.Exec("create role bo")
	conn.ExpectError("commit", "42710")
	conn.Expect("select count(*) from t", "0")

	conn.Exec("begin; drop role bo")
	other.Exec("grant select on t to bo")
	conn.ExpectError("commit", "2BP01")
}

// Each DROP looks for grants whose objects have gone, while other sessions commit new ones.
func TestRebuildsKeepEveryGrantAndLeaveNoOthers(t *testing.T) {
	const threads, rounds = 4, 15
	g, _, _ := start(t)
	var running sync.WaitGroup
	for _, catalog := range []string{"gateway", "shop"} {
		for i := range threads {
			conn := g.Connect(t, catalog)
			running.Go(func() {
				for range rounds {
					granted, err := conn.Try(fmt.Sprintf(`begin; drop table if exists t%d cascade; create table t%[1]d (a int); create view v%[1]d as table t%[1]d;
						grant select on t%[1]d, v%[1]d to ann; commit; select has_table_privilege('ann', 'v%[1]d', 'select')`, i))
					if err != nil || granted != "t" {
						t.Errorf("got %q, %v", granted, err)
						return
					}
				}
			})
		}
	}
	running.Wait()
	harness.Must(t, g.Stop(syscall.SIGTERM))
	stored, err := store.Open(g.DataDir)
	harness.Must(t, err)
	acls := 0
	for range stored.Begin().Read("access").Under("acl/") {
		acls++
	}
	harness.Must(t, stored.Close())
	harness.Must(t, g.Start())
	if acls != 4*threads {
		t.Errorf("%d acls are stored, want %d", acls, 4*threads)
	}
}

func TestPsqlShowsThem(t *testing.T) {
	g, conn, _ := start(t)
	conn.Exec("create table t (a int); grant select on t to ann with grant option")
	_, output := harness.ExitCode(t, harness.Command(harness.PostgresProgram(t, "psql"), "-XAt", "-c", `\dp t`, "-c", `\du ann`, g.URL("gateway")))
	if want := "public|t|table|postgres=arwdDxt/postgres\nann=r*/postgres||\nann|Cannot login\n"; output != want {
		t.Errorf("got %q, want %q", output, want)
	}
}

func TestWithoutTheExtension(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{Config: "extensions = ['catalogs']"}).Connect(t, "gateway")
	conn.ExpectError("create role ann", "0A000")
	conn.ExpectError("grant usage on schema public to public", "0A000")
	conn.Expect("select rolname from pg_roles", "postgres")
}
