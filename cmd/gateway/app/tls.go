package app

import (
	"crypto/tls"
	"errors"
	"fmt"
)

// loadTLS returns nil if the flags ask for no encryption.
func loadTLS(o *options) (*tls.Config, error) {
	if o.tlsCert == "" && o.tlsKey == "" && !o.requireTLS {
		return nil, nil
	}
	if o.tlsCert == "" || o.tlsKey == "" {
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	}
	certificate, err := tls.LoadX509KeyPair(o.tlsCert, o.tlsKey)
	if err != nil {
		return nil, fmt.Errorf("cannot load the TLS certificate: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"postgresql"}}, nil
}
