// Package control is the Unix socket in a data folder, by which that folder's owner reaches its running gateway over HTTP.
package control

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const socketName = "socket"

// ErrNotRunning says that no gateway listens in a data folder.
var ErrNotRunning = errors.New("no gateway is running")

// Folder returns the private folder of the socket, which may also hold files that last no longer than the process.
func Folder(dataDir string) string { return filepath.Join(dataDir, "control") }

// Prepare makes Folder anew. The caller must hold the data folder's lock.
func Prepare(dataDir string) error {
	return errors.Join(os.RemoveAll(Folder(dataDir)), os.Mkdir(Folder(dataDir), 0o700))
}

// Listen opens the socket, after Prepare. Closing it leaves its file.
func Listen(dataDir string) (net.Listener, error) {
	return withSocket(dataDir, func(path string) (net.Listener, error) {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
		if err != nil {
			return nil, err
		}
		listener.SetUnlinkOnClose(false)
		return listener, nil
	})
}

// Get asks the gateway of a data folder for a path.
func Get(ctx context.Context, dataDir, path string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://gateway"+path, nil)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return withSocket(dataDir, func(path string) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", path) })
	}}
	response, err := transport.RoundTrip(request)
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, ErrNotRunning
	} else if err != nil {
		return nil, err
	} else if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	said, _ := io.ReadAll(response.Body) // a part of the reason is better than none
	return nil, errors.New(strings.TrimSpace(string(said)))
}

// withSocket gives use a path of the socket that is short enough for an address, if need be through a symbolic link.
func withSocket[T any](dataDir string, use func(path string) (T, error)) (none T, _ error) {
	const longest = 100
	folder, err := filepath.Abs(Folder(dataDir))
	if err != nil {
		return none, err
	}
	if path := filepath.Join(folder, socketName); len(path) <= longest {
		return use(path)
	}
	short, err := os.MkdirTemp("", "pgweir")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(short)
	if err := os.Symlink(folder, filepath.Join(short, "c")); err != nil {
		return none, err
	}
	return use(filepath.Join(short, "c", socketName))
}
