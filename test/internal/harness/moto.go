package harness

import (
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// StartMoto starts moto, which imitates AWS, for one test. It returns its URL.
func StartMoto(tb testing.TB) string {
	tb.Helper()
	bin, err := Install("moto", "flask", "flask-cors", "python=3.13")
	Must(tb, err)
	port := strconv.Itoa(portAfter(0))
	process, err := StartProcess(Command(filepath.Join(bin, "moto_server"), "-H", "127.0.0.1", "-p", port), syscall.SIGKILL)
	Must(tb, err)
	tb.Cleanup(func() { _ = process.Stop(syscall.SIGKILL) })
	Must(tb, process.AwaitOutput("Running on"))
	return "http://127.0.0.1:" + port
}
