package app

import (
	"bytes"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/mattn/go-sqlite3" // the driver that writes the sample files
	"github.com/spf13/cobra"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire"
)

// samples has a script for each sample catalog.
//
//go:embed demo/*.sql
var samples embed.FS

const demoQuery = `SELECT c.name, c.country, count(*) AS orders, sum(o.quantity * p.price) AS spent
FROM crm.customers c
JOIN shop.orders o ON o.customer_id = c.id
JOIN shop.products p ON p.id = o.product_id
GROUP BY c.name, c.country
ORDER BY spent DESC;`

// scene is what the demo shows of an extension, if the build has that.
type scene struct {
	extension, title string
	statements       []string
}

func scenes() []scene {
	const lookUp = "EXPLAIN ANALYZE SELECT * FROM ice.parcels WHERE code = md5('4242')"
	return []scene{
		{"delta", "A Delta table, and its earlier version", []string{
			"CREATE TABLE orders USING delta AS SELECT * FROM shop.orders",
			"DELETE FROM orders WHERE quantity < 10",
			"SELECT (SELECT count(*) FROM orders) AS now, count(*) AS before FROM orders VERSION AS OF 0",
		}},
		{"xtable", "An Iceberg table of 50 files, all of which a look-up has to read", []string{
			"CREATE TABLE ice.parcels WITH (partitioned_by = 'depot') AS SELECT md5(n::text) AS code, n % 50 AS depot FROM generate_series(1, 100000) n",
			lookUp,
		}},
		{"xtable", "With an index it reads one", []string{"CREATE INDEX by_code ON ice.parcels USING xtable (code)", lookUp}},
	}
}

func (p *program) demoCommand() *cobra.Command {
	o := defaultOptions()
	command := &cobra.Command{
		Use: "demo", Short: "Serve sample catalogs, and show a join across them and an indexed look-up", Args: noArguments,
		Example: "  gateway demo --listen 127.0.0.1:0",
		RunE:    p.action(func(ctx context.Context, _ []string) error { return p.demo(ctx, o) }),
	}
	o.addTo(command, "listen")
	return command
}

// demo serves from a temporary folder, which it removes when it stops.
func (p *program) demo(ctx context.Context, o *options) error {
	dir, err := os.MkdirTemp("", "pgweir-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	o.dataDir, o.trust = dir, true
	p.log = slog.New(slog.NewTextHandler(p.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))

	c := &config{defaultCatalog: catalog.BuiltinName}
	for _, name := range []string{"crm", "shop"} {
		file := filepath.Join(dir, name+".db")
		if err := writeSample(ctx, name, file); err != nil {
			return fmt.Errorf("cannot write the sample %s: %w", file, err)
		}
		c.catalogs = append(c.catalogs, catalog.Definition{
			Name: name, Type: "sqlite", Origin: catalog.FromConfig, Options: catalog.Options{"url": fileURL(file)},
		})
	}
	c.catalogs = append(c.catalogs, catalog.Definition{
		Name: "ice", Type: "iceberg", Origin: catalog.FromConfig, Options: catalog.Options{"url": fileURL(filepath.Join(dir, "ice"))},
	})
	return p.serve(ctx, o, c, func(address *net.TCPAddr) error {
		fmt.Fprintf(p.stdout, "Two SQLite files are mounted as the catalogs crm and shop. A join across them:\n\n%s\n\n", demoQuery)
		if err := p.printQuery(ctx, address, demoQuery); err != nil {
			return fmt.Errorf("the sample query failed: %w", err)
		}
		for _, s := range scenes() {
			if err := p.show(ctx, address, s); err != nil {
				return fmt.Errorf("the sample of the extension %s failed: %w", s.extension, err)
			}
		}
		fmt.Fprintf(p.stdout, "\nThe gateway keeps serving until Ctrl-C. Connect with:\n  %s\n", psqlLine(o, address))
		return nil
	})
}

func (p *program) show(ctx context.Context, address *net.TCPAddr, s scene) error {
	if !slices.ContainsFunc(p.available, func(e extensions.Extension) bool { return e.Name() == s.extension }) {
		return nil
	}
	fmt.Fprintf(p.stdout, "\n%s:\n\n%s;\n\n", s.title, strings.Join(s.statements, ";\n"))
	for _, statement := range s.statements {
		if err := p.printQuery(ctx, address, statement); err != nil {
			return err
		}
	}
	return nil
}

func fileURL(file string) string { return (&url.URL{Scheme: "file", Path: file}).String() }

func writeSample(ctx context.Context, name, file string) error {
	script, err := samples.ReadFile("demo/" + name + ".sql")
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite3", fileURL(file))
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, string(script))
	return errors.Join(err, db.Close())
}

// printQuery runs a query as any client would, and prints its rows.
func (p *program) printQuery(ctx context.Context, address *net.TCPAddr, query string) error {
	config, err := pgconn.ParseConfig(fmt.Sprintf("postgres://%s@%s/%s?sslmode=disable", pgwire.Superuser, address, catalog.BuiltinName))
	if err != nil {
		return err
	}
	config.RuntimeParams = nil // PGOPTIONS and the like are meant for another server
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	result := conn.ExecParams(ctx, query, nil, nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) == 0 {
		return result.Err
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	var names []string
	for _, field := range result.FieldDescriptions {
		names = append(names, field.Name)
	}
	fmt.Fprintln(table, strings.Join(names, "\t"))
	for _, row := range result.Rows {
		fmt.Fprintf(table, "%s\n", bytes.Join(row, []byte("\t")))
	}
	return table.Flush()
}
