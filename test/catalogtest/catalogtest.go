// Package catalogtest is the conformance suite for catalog plugins. It mounts a plugin in a gateway, and checks through
// SQL that what the plugin declares gives PostgreSQL's answers, and that the rest is refused and changes nothing.
package catalogtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/catalogs"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/test/gatewaytest"
)

// Capability is a set of things that a plugin does beyond listing and reading tables.
type Capability uint

// The capabilities.
const (
	Insert Capability = 1 << iota // and COPY FROM
	Update
	Delete
	Merge
	Truncate
	CreateTable // also AS a query
	DropTable
	AddColumn
	CreateSchema
	// Transactions are inserts that others see only after COMMIT, and that ROLLBACK undoes.
	Transactions
	Savepoints
	// TimeTravel is VERSION AS OF.
	TimeTravel
	// FilterPushdown is a comparison of integers that becomes part of the SQL that the source is sent.
	FilterPushdown
)

// Plugin declares a plugin to the suite.
type Plugin struct {
	// Extensions supply its catalog type, unless that is built in. The suite adds the extension catalogs.
	Extensions []extensions.Extension
	// Source makes a new source for each test, and returns what follows the name in CREATE CATALOG, as in
	// "TYPE = sqlite CONNECTION = (URL = '…')". Nil means the default catalog.
	// The source must hold the table in its default namespace, unless the plugin can CreateTable and Insert.
	Source func(t *testing.T, table Table) string
	// Namespace is the default namespace.
	Namespace string
	// Types are those of Types that the plugin holds exactly. The suite takes integers and text for granted.
	Types []string
	// With holds options of CREATE TABLE for the table, if the suite is to make that.
	With string
	// ExtraColumns says that the plugin adds columns of its own to a table.
	ExtraColumns bool
	Can          Capability
}

// Run runs the suite as subtests of t.
func Run(t *testing.T, p Plugin) {
	table, err := newTable(p.Types)
	if err != nil {
		t.Fatal(err)
	}
	run := func(name string, check func(*subject)) {
		t.Run(name, func(t *testing.T) { check(mount(t, p, table)) })
	}
	run("names", (*subject).checkNames)
	run("reads", (*subject).checkReads)
	run("life cycle", (*subject).checkLifeCycle)
	run("time travel", (*subject).checkTimeTravel)
	if p.Can&Insert != 0 {
		run("transactions", (*subject).checkTransactions)
	}
	for _, c := range changes() {
		run(c.name, func(s *subject) { s.checkChange(c) })
	}
}

// subject is a mounted plugin. Its table has a twin, the temporary table "twin", which gives the right answers.
type subject struct {
	*gatewaytest.Conn
	Plugin
	t       *testing.T
	gateway *gatewaytest.Gateway
	table   Table
	catalog string
}

func mount(t *testing.T, p Plugin, table Table) *subject {
	g := gatewaytest.Start(t, "", append(slices.Clone(p.Extensions), catalogs.Extension())...)
	s := &subject{Plugin: p, t: t, gateway: g, table: table, catalog: "gateway"}
	s.connect()
	if p.Source != nil {
		s.catalog = "subject"
		s.Exec("CREATE CATALOG subject " + p.Source(t, table))
	}
	if _, err := s.Try("SELECT FROM " + s.name() + " LIMIT 0"); err != nil && s.can(CreateTable|Insert) {
		s.Exec(table.script(s.name(), p.With))
	}
	return s
}

func (s *subject) connect() {
	s.Conn = s.gateway.Connect(s.t)
	s.Exec(s.table.script("pg_temp.twin", ""))
}

func (s *subject) can(c Capability) bool { return s.Can&c == c }

func (s *subject) schema() string { return s.catalog + "." + parser.QuoteName(s.Namespace) }

func (s *subject) name() string { return s.schema() + "." + s.table.Name }

// on fills in a statement: {t} is the table, {columns} its columns, and {schema} and {catalog} where it is.
func (s *subject) on(table, sql string) string {
	return strings.NewReplacer("{t}", table, "{columns}", s.table.columnList(), "{schema}", s.schema(), "{catalog}", s.catalog).Replace(sql)
}

// agree checks that a query gives for the table what it gives for the twin, with pushdown on and off.
func (s *subject) agree(query string) {
	s.t.Helper()
	want := s.Exec(s.on("pg_temp.twin", query))
	for _, pushdown := range []string{"off", "on"} {
		s.Expect("SET gateway.pushdown = "+pushdown+"; "+s.on(s.name(), query), want)
	}
}

const everything = "SELECT {columns} FROM {t} ORDER BY id"
