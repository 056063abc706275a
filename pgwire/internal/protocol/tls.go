package protocol

import (
	"context"
	"crypto/tls"
	"fmt"
)

// encrypt accepts a request for TLS.
func (c *Conn) encrypt(ctx context.Context, config *tls.Config) error {
	// Anyone on the way could have put such bytes there, and they would pass for the client's.
	if c.in.Buffered() > 0 {
		return violation("received unencrypted data after SSL request")
	}
	c.out = append(c.out, 'S')
	if err := c.Flush(); err != nil {
		return err
	}
	secured := tls.Server(c.socket, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		return fmt.Errorf("the TLS handshake: %w", err)
	}
	c.wire = secured
	c.in.Reset(secured)
	return nil
}

// TLS returns nil unless the connection is encrypted.
func (c *Conn) TLS() *tls.ConnectionState {
	if secured, ok := c.wire.(*tls.Conn); ok {
		return new(secured.ConnectionState())
	}
	return nil
}

// Close ends the connection, and tells a TLS client that nothing was cut off.
func (c *Conn) Close() error { return c.wire.Close() }
