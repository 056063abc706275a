package app

import (
	"context"
	"log/slog"
	"net"

	"github.com/pgweir/pgweir/extensions"
)

// Local is a gateway inside the calling process, on a free loopback port and without passwords.
// It is for package gatewaytest, which a test should use in its place.
type Local struct {
	DataDir, ConfigFile string
	Extensions          []extensions.Extension
	Log                 *slog.Logger
}

// Serve runs the gateway until ctx ends. It calls ready once clients can connect.
func (l Local) Serve(ctx context.Context, ready func(address string)) error {
	c, err := readConfig(l.ConfigFile)
	if err != nil {
		return err
	}
	o := defaultOptions()
	o.listen, o.dataDir, o.trust = "127.0.0.1:0", l.DataDir, true
	p := &program{available: l.Extensions, log: l.Log}
	return p.serve(ctx, o, c, func(address *net.TCPAddr) error {
		ready(address.String())
		return nil
	})
}
