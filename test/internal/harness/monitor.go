package harness

import (
	"context"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var httpLine = regexp.MustCompile(`"serving HTTP"(?: address=|,"address":")([\d.:]+)`)

// Get asks a gateway that was started with --http for a path, and returns the status and the body.
func (g *Gateway) Get(tb testing.TB, path string) (int, string) {
	tb.Helper()
	logged := httpLine.FindStringSubmatch(g.Log())
	if logged == nil {
		tb.Fatal("the gateway's log names no HTTP address")
	}
	return get(tb, "tcp", logged[1], path)
}

// Profile returns one of Go's profiles, such as goroutine?debug=1, by the gateway's control socket.
func (g *Gateway) Profile(tb testing.TB, name string) string {
	tb.Helper()
	_, profile := get(tb, "unix", filepath.Join(g.DataDir, "control", "socket"), "/debug/pprof/"+name)
	return profile
}

func get(tb testing.TB, network, address, path string) (int, string) {
	tb.Helper()
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	client := http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true, DialContext: dial}}
	response, err := client.Get("http://gateway" + path)
	Must(tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	Must(tb, err)
	return response.StatusCode, string(body)
}

// Metrics returns each value of /metrics by its name and labels, as those are printed.
func (g *Gateway) Metrics(tb testing.TB) map[string]float64 {
	tb.Helper()
	_, body := g.Get(tb, "/metrics")
	values := map[string]float64{}
	for line := range strings.Lines(body) {
		if space := strings.LastIndex(line, " "); !strings.HasPrefix(line, "#") {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[space:]), 64)
			Must(tb, err)
			values[line[:space]] = value
		}
	}
	return values
}
