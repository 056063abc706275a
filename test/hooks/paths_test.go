package hooks

import (
	"context"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/delta"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/test/gatewaytest"
)

// demoted is no superuser while its application_name is "guest". No such user can log in.
type demoted struct{ extensions.Session }

func (d demoted) Setting(name string) (string, bool) {
	if application, _ := d.Session.Setting("application_name"); name == "is_superuser" && application == "guest" {
		return "off", true
	}
	return d.Session.Setting(name)
}

// demoting hands on an extension's hooks, and gives them demoted sessions.
func demoting(set *extensions.Set) extensions.Extension {
	rewrite := func(rule planner.Rule) extensions.Rewrite {
		return func(ctx context.Context, s extensions.Session, n plan.Node) (plan.Node, error) {
			return rule.Apply(ctx, demoted{s}, n)
		}
	}
	return demo(func(h *extensions.Hooks) {
		h.Parser(set.Parsers[0].Build)
		h.TableProvider(set.TableProviders[0])
		h.CatalogExtension(set.CatalogExtensions[0])
		h.ResolutionRule("resolve", rewrite(set.Rules.Resolution[0]))
		h.PostHocRule("claim", rewrite(set.Rules.PostHoc[0]))
		h.CheckRule("check", func(ctx context.Context, s extensions.Session, n plan.Node) error {
			return set.Rules.Check[0].Apply(ctx, demoted{s}, n)
		})
		h.Strategy("run", func(n plan.Node) extensions.Command {
			command := set.Strategies[0].Plan(n)
			if command == nil {
				return nil
			}
			return func(ctx context.Context, s extensions.Session, run plan.Runner) (extensions.Outcome, error) {
				return command(ctx, demoted{s}, run)
			}
		})
	})
}

func TestPathsAreForSuperusers(t *testing.T) {
	conn, folder := gatewaytest.Start(t, "", demoting(hooksOf(t, delta.Extension()))).Connect(t), t.TempDir()+"/t"
	conn.Exec(`CREATE TABLE t USING delta WITH ("delta.columnMapping.mode" = 'name', location = '` + folder + "') AS SELECT 1 AS id")
	conn.Exec("SET application_name = guest")
	for _, statement := range []string{
		`TABLE delta."#"`, "EXPLAIN TABLE delta.`#`", `TABLE gateway.delta."#"`, `SELECT * FROM delta."#" VERSION AS OF 0`, `COPY delta."#" TO STDOUT`,
		`INSERT INTO delta."#" VALUES (2)`, `UPDATE delta."#" SET id = 2`, `DELETE FROM delta."#"`, `TRUNCATE delta."#"`,
		`ALTER TABLE delta."#" ADD s text`, `ALTER TABLE IF EXISTS delta."#" RENAME id TO other`, `CREATE VIEW v AS TABLE delta."#"`,
		"VACUUM '#'", `VACUUM FULL delta."#"`, "DESCRIBE DETAIL '#'", "DESCRIBE HISTORY '#'", "OPTIMIZE '#'", "RESTORE '#' VERSION AS OF 0",
		"GENERATE symlink_format_manifest FOR TABLE '#'", `CONVERT TO DELTA parquet."#"`,
		"CREATE TABLE u () USING delta WITH (location = '#')", "CREATE TABLE u USING delta WITH (location = '#2') AS SELECT 1 AS id",
	} {
		conn.ExpectError(strings.ReplaceAll(statement, "#", folder), "42501")
	}
	conn.ExpectError(`CREATE SCHEMA delta; ALTER TABLE delta."`+folder+`" RENAME id TO other`, "42501")
	conn.Exec("CREATE TABLE own USING delta AS TABLE t")
	conn.Exec("OPTIMIZE t")
	conn.Expect("SELECT * FROM own NATURAL JOIN t", "1")
}
