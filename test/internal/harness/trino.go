package harness

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/trinodb/trino-go-client/trino"
)

const (
	trinoPackage = "trino-server=434"
	// startPatience multiplies the usual one, since a node starts slowly on a busy machine.
	startPatience = 10
)

// TrinoOptions says how to start a cluster. The zero value is one process that can read PostgreSQL.
type TrinoOptions struct {
	// Plugins are loaded beside postgresql. Each costs time at start.
	Plugins []string
	// Secure adds a port with TLS, which takes a password or a token.
	Secure bool
	// Separate leaves all work to the processes of StartWorker.
	Separate bool
}

// Trino is a coordinator, whose catalogs are made by SQL.
type Trino struct {
	*Process
	Address string
	TrinoLogin
	// Home is the folder of the server's lib and plugin, and Java the program that runs it.
	Home, Java string
	dir        string
	// shared is the configuration that every node has.
	shared          []string
	nodes, catalogs atomic.Int32
}

// LaunchTrino starts a coordinator that runs until Close, or the end of Main.
func LaunchTrino(options TrinoOptions) (*Trino, error) {
	bin, err := Install(trinoPackage)
	if err != nil {
		return nil, err
	}
	c := &Trino{Home: filepath.Join(bin, "../opt/trino-server"), Java: filepath.Join(bin, "java")}
	if c.dir, err = os.MkdirTemp("", "pgweir-trino"); err != nil {
		return nil, err
	}
	atExit(c.Close)
	if c.Address, err = FreeAddress(); err != nil {
		return nil, err
	}
	c.shared = []string{
		"discovery.uri=http://" + c.Address, "node.environment=test", "node.bind-ip=127.0.0.1", "node.internal-address=127.0.0.1",
		"plugin.dir=" + c.dir + "/plugin", "catalog.management=dynamic", "http-server.log.enabled=false",
		"internal-communication.shared-secret=" + rand.Text(), "task.concurrency=2",
	}
	own := []string{"coordinator=true", "catalog.store=memory", "web-ui.enabled=false", fmt.Sprint("node-scheduler.include-coordinator=", !options.Separate)}
	if options.Separate {
		// A killed worker refuses connections, and would be waited for during minutes. A busy one gets that long to answer:
		// it loads a catalog within the first request that needs it, and a second try would find none.
		c.shared = append(c.shared, "query.remote-task.max-error-duration=30s", "exchange.http-client.request-timeout=5m", "exchange.http-client.idle-timeout=5m")
		own = append(own, "scheduler.http-client.request-timeout=5m", "scheduler.http-client.idle-timeout=5m")
	}
	plugins := append([]string{"postgresql"}, options.Plugins...)
	if options.Secure {
		secured, err := c.secure(c.dir)
		if err != nil {
			return nil, err
		}
		own, plugins = append(own, secured...), append(plugins, "password-authenticators")
	}
	for _, plugin := range plugins {
		if err := linkFiles(filepath.Join(c.Home, "plugin", plugin), filepath.Join(c.dir, "plugin", plugin)); err != nil {
			return nil, err
		}
	}
	if c.Process, err = c.startNode(c.Address, own...); err == nil && !options.Separate {
		err = c.awaitNodes(1)
	}
	return c, err
}

// linkFiles copies a folder as links to its files. Trino passes over a link to a folder.
func linkFiles(from, to string) error {
	entries, err := os.ReadDir(from)
	err = errors.Join(err, os.MkdirAll(to, 0o755))
	for _, entry := range entries {
		link := os.Symlink
		if entry.IsDir() {
			link = linkFiles
		}
		err = errors.Join(err, link(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
	}
	return err
}

func (c *Trino) startNode(address string, settings ...string) (*Process, error) {
	name := fmt.Sprint("node", c.nodes.Add(1))
	config := filepath.Join(c.dir, name+".properties")
	settings = append(settings, "node.id="+name, "http-server.http.port="+strings.TrimPrefix(address, "127.0.0.1:"))
	if err := os.WriteFile(config, []byte(strings.Join(append(settings, c.shared...), "\n")), 0o600); err != nil {
		return nil, err
	}
	// The process is short-lived, so starting fast counts for more than running fast.
	command := Command(c.Java, "-Xmx2G", "-Xmn400M", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256M",
		"-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:-UsePerfData", "-Djdk.attach.allowAttachSelf=true", "-Duser.timezone=UTC",
		"-Djava.io.tmpdir="+c.dir, "-cp", c.Home+"/lib/*", "-Dconfig="+config, "io.trino.server.TrinoServer")
	command.Dir = c.dir
	process, err := StartProcess(command, syscall.SIGKILL)
	if err != nil {
		return nil, err
	}
	for range startPatience {
		if err = process.AwaitOutput("SERVER STARTED"); err == nil {
			break
		}
	}
	return process, err
}

// StartWorker adds a process to the cluster, for one test.
func (c *Trino) StartWorker(tb testing.TB) *Process {
	tb.Helper()
	address, err := FreeAddress()
	Must(tb, err)
	worker, err := c.startNode(address, "coordinator=false")
	if worker != nil {
		tb.Cleanup(func() { _ = worker.Stop(syscall.SIGKILL) })
	}
	Must(tb, err)
	Must(tb, c.awaitNodes(2))
	return worker
}

func (c *Trino) awaitNodes(want int) (err error) {
	db, err := c.open()
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), startPatience*patience)
	defer cancel()
	for nodes := 0; nodes < want; time.Sleep(200 * time.Millisecond) {
		// It fails until the coordinator has found itself.
		err = db.QueryRowContext(ctx, "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'").Scan(&nodes)
		if ctx.Err() != nil {
			return errors.Join(fmt.Errorf("the cluster does not get %d nodes", want), err)
		}
	}
	return nil
}

func (c *Trino) open() (*sql.DB, error) {
	connector, err := trino.NewConnector(&trino.Config{ServerURI: c.URL(""), Source: "harness", TimeZone: "UTC"})
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// URL returns the address of one of the cluster's catalogs, for CREATE CATALOG.
func (c *Trino) URL(catalog string) string { return "http://tester@" + c.Address + "/" + catalog }

// Connect opens a session until the test ends.
func (c *Trino) Connect(tb testing.TB) *SourceConn {
	tb.Helper()
	db, err := c.open()
	Must(tb, err)
	return newSourceConn(tb, db)
}

// NewCatalog makes a catalog of a connector, with properties as name=value, and returns its name.
func (c *Trino) NewCatalog(tb testing.TB, connector string, properties ...string) string {
	tb.Helper()
	name, with := fmt.Sprint(connector, c.catalogs.Add(1)), ""
	var pairs []string
	for _, property := range properties {
		key, value, _ := strings.Cut(property, "=")
		pairs = append(pairs, `"`+key+`" = '`+value+`'`)
		with = " WITH (" + strings.Join(pairs, ", ") + ")"
	}
	conn := c.Connect(tb)
	defer conn.Close()
	conn.Exec("CREATE CATALOG " + name + " USING " + connector + with)
	return name
}

// MountPostgres makes a catalog of a database, and returns its name.
func (c *Trino) MountPostgres(tb testing.TB, server *Postgres, database string, properties ...string) string {
	tb.Helper()
	return c.NewCatalog(tb, "postgresql", append(properties, "connection-url=jdbc:postgresql://"+server.Address+"/"+database, "connection-user=postgres")...)
}

// Close kills the coordinator, and removes its files.
func (c *Trino) Close() {
	if c.Process != nil {
		_ = c.Stop(syscall.SIGKILL)
	}
	_ = os.RemoveAll(c.dir)
}
