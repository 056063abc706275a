package harness

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Kcat returns a command of kcat, a Kafka client that shares no code with the gateway.
func Kcat(tb testing.TB, brokers string, args ...string) *exec.Cmd {
	tb.Helper()
	bin, err := Install("kafkacat=1.7.1")
	Must(tb, err)
	return Command(filepath.Join(bin, "kcat"), append([]string{"-q", "-X", "log_level=3", "-b", brokers}, args...)...)
}
