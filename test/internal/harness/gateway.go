package harness

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// GatewayOptions says how to start a gateway. The zero value is the built binary with trust authentication.
type GatewayOptions struct {
	SCRAM bool
	// Config is the content of gateway.toml.
	Config string
	// Args are further flags, and Env further variables.
	Args, Env []string
	// Binary is a custom build to run.
	Binary string
}

// Gateway is a gateway process with a data folder of its own.
type Gateway struct {
	Server
	*Process
	DataDir string
	options GatewayOptions
}

// LaunchGateway starts a gateway that runs until Close, or the end of Main.
func LaunchGateway(options GatewayOptions) (*Gateway, error) {
	var err error
	if options.Binary == "" {
		if options.Binary, err = gatewayBinary(); err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp("", "pgweir-gateway")
	if err != nil {
		return nil, err
	}
	g := &Gateway{DataDir: filepath.Join(dir, "data"), options: options}
	atExit(g.Close)
	if err := os.WriteFile(filepath.Join(dir, "gateway.toml"), []byte(options.Config), 0o600); err != nil {
		return nil, err
	}
	return g, g.Start()
}

// StartGateway starts a gateway for one test. The test fails if the gateway does not stop cleanly at its end.
func StartGateway(tb testing.TB, options GatewayOptions) *Gateway {
	tb.Helper()
	g, err := LaunchGateway(options)
	Must(tb, err)
	tb.Cleanup(func() {
		defer g.Close()
		if err := g.Stop(syscall.SIGTERM); err != nil {
			tb.Errorf("the gateway did not stop cleanly: %v", err)
		}
		if tb.Failed() {
			tb.Logf("the gateway's log:\n%.8000s", g.Log())
		}
	})
	return g
}

var psqlLine = regexp.MustCompile(`psql -h (\S+) -p (\d+)`)

// Start starts the gateway again after Stop, on the same data folder and a new port.
func (g *Gateway) Start() (err error) {
	args := []string{"serve", "--listen", "127.0.0.1:0", "--data-dir", g.DataDir}
	if !g.options.SCRAM {
		args = append(args, "--auth", "trust")
	}
	command := Command(g.options.Binary, append(args, g.options.Args...)...)
	command.Dir, command.Env = filepath.Dir(g.DataDir), append(command.Env, g.options.Env...)
	if g.Process, err = StartProcess(command, syscall.SIGKILL); err != nil {
		return err
	}
	if err := g.AwaitOutput("psql -h"); err != nil {
		return errors.Join(err, g.Stop(syscall.SIGKILL))
	}
	printed := psqlLine.FindStringSubmatch(g.Log())
	g.Address = net.JoinHostPort(printed[1], printed[2])
	if g.options.SCRAM {
		password, err := os.ReadFile(filepath.Join(g.DataDir, "password"))
		g.Password = strings.TrimSpace(string(password))
		return err
	}
	return nil
}

// Close kills the gateway if it runs, and removes its data.
func (g *Gateway) Close() {
	if g.Process != nil {
		_ = g.Stop(syscall.SIGKILL)
	}
	_ = os.RemoveAll(filepath.Dir(g.DataDir))
}

// Mount makes a catalog.
func (g *Gateway) Mount(tb testing.TB, name, kind, url string) {
	tb.Helper()
	conn := g.Connect(tb, "gateway")
	defer conn.Close()
	conn.Exec("CREATE CATALOG " + name + " TYPE = " + kind + " CONNECTION = (URL = '" + strings.ReplaceAll(url, "'", "''") + "')")
}
