package harness

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

//go:embed pyiceberg_prelude.py
var pyicebergPrelude string

// PyIceberg runs a program after pyiceberg_prelude.py, whose catalog has these properties, and returns what it prints.
func PyIceberg(tb testing.TB, properties map[string]string, program string) string {
	tb.Helper()
	bin, err := Install("pyiceberg=0.11", "python=3.13", "pyarrow", "thrift")
	Must(tb, err)
	encoded, err := json.Marshal(properties)
	Must(tb, err)
	command := Command(filepath.Join(bin, "python"), "-W", "ignore", "-c", pyicebergPrelude+program+"\nfinish()", string(encoded))
	var problems bytes.Buffer
	command.Stderr = &problems
	printed, err := command.Output()
	if err != nil {
		tb.Fatalf("pyiceberg ended with %v:\n%s%s", err, printed, &problems)
	}
	return strings.TrimSpace(string(printed))
}

// IcebergProperties returns those with which pyiceberg reaches the server.
func (s *S3) IcebergProperties() map[string]string {
	return map[string]string{"s3.endpoint": s.Endpoint, "s3.region": "us-east-1", "s3.access-key-id": S3Key, "s3.secret-access-key": S3Secret}
}
