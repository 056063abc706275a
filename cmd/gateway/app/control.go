package app

import (
	"errors"
	"net"
	"net/http"
	"net/http/pprof"
	"os"
	"sync"

	"github.com/pgweir/pgweir/cmd/gateway/app/internal/backup"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/control"
)

// backupPath is where the control socket gives a backup, which has the secrets unless withoutSecrets follows.
const backupPath, withoutSecrets = "/backup", "without-secrets"

// storePath is where it gives a copy of the store alone.
const storePath = "/store"

// serveControl answers on the data folder's socket. A file system that has no sockets does not keep the gateway from serving.
func (p *program) serveControl(source backup.Source) (stop func() error) {
	err := control.Prepare(source.Dir)
	var listener net.Listener
	if err == nil {
		listener, err = control.Listen(source.Dir)
	}
	if err != nil {
		p.log.Warn("there is no control socket, so a backup needs the gateway stopped", "error", err)
		return func() error { return nil }
	}
	// inUse keeps the store open for the backups that are under way.
	var inUse sync.RWMutex
	mux := http.NewServeMux()
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	handle := func(path string, answer http.HandlerFunc) {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			if !inUse.TryRLock() {
				http.Error(w, "the gateway is stopping", http.StatusServiceUnavailable)
				return
			}
			defer inUse.RUnlock()
			answer(w, r)
		})
	}
	handle(backupPath, func(w http.ResponseWriter, r *http.Request) {
		p.sendBackup(w, source, !r.URL.Query().Has(withoutSecrets))
	})
	handle(storePath, func(w http.ResponseWriter, _ *http.Request) {
		if source.Store.Snapshot(w, func() error { return nil }) != nil {
			panic(http.ErrAbortHandler) // so that a part does not pass for the whole
		}
	})
	hangUp := p.serveHTTP(listener, mux)
	return func() error {
		err := hangUp()
		inUse.Lock()
		return errors.Join(err, os.RemoveAll(control.Folder(source.Dir)))
	}
}

func (p *program) sendBackup(w http.ResponseWriter, source backup.Source, withSecrets bool) {
	snapshot, err := source.Snapshot(withSecrets)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	} else {
		err = errors.Join(snapshot.Write(w), snapshot.Close())
	}
	if err != nil {
		p.log.Warn("a backup failed", "error", err)
	} else {
		p.log.Info("made a backup")
	}
}
