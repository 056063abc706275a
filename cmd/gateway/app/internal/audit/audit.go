// Package audit writes who ran what to a file, a line of JSON for each statement.
package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Log is an open audit log. It is safe for concurrent use.
type Log struct {
	path string
	log  *slog.Logger
	lost atomic.Int64

	mu   sync.Mutex
	file *os.File
	// failing says that the last write failed, and torn that it left a line unfinished.
	failing, torn bool
}

// entry is one line. docs/operations.md has the fields.
type entry struct {
	Time        time.Time   `json:"time"`
	PID         uint32      `json:"pid"`
	User        string      `json:"user"`
	Role        string      `json:"role"`
	Client      string      `json:"client"`
	Application string      `json:"application_name,omitempty"`
	Catalog     string      `json:"catalog"`
	Statement   string      `json:"statement,omitempty"`
	Millis      float64     `json:"duration_ms"`
	Tag         string      `json:"tag,omitempty"`
	Rows        int64       `json:"rows_sent"`
	Code        sqlerr.Code `json:"sqlstate,omitempty"`
	Error       string      `json:"error,omitempty"`
}

// Open appends to a file, which it makes if need be. Its own failures go to log.
func Open(path string, log *slog.Logger) (*Log, error) {
	l := &Log{path: path, log: log}
	return l, l.Reopen()
}

// Reopen opens the file by its name again, after it has been rotated. If that fails, the old one stays in use.
func (l *Log) Reopen() error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("cannot open the audit log: %w", err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if file, l.file = l.file, file; file == nil {
		return nil
	}
	return file.Close()
}

// Record is an extensions.Listener.
func (l *Log) Record(e extensions.Event) {
	line := entry{
		Time: e.Start.UTC(), PID: e.SessionID, User: e.User, Role: e.Role, Client: e.Client.String(), Application: e.Application,
		Catalog: e.Catalog, Statement: e.Text, Millis: float64(e.Duration.Microseconds()) / 1000, Tag: e.Tag, Rows: e.Rows,
	}
	if e.Err != nil {
		failure := sqlerr.From(e.Err)
		line.Code, line.Error = failure.Code, failure.Message
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // so that grep finds a < b
	_ = encoder.Encode(line)     // every entry can be encoded
	l.write(text.Bytes())
}

func (l *Log) write(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.torn {
		line = append([]byte{'\n'}, line...)
	}
	written, err := l.file.Write(line)
	if written > 0 {
		l.torn = line[written-1] != '\n'
	}
	if err != nil {
		l.lost.Add(1)
	}
	if err != nil && !l.failing {
		l.log.Error("the audit log is losing statements", "error", err)
	} else if err == nil && l.failing {
		l.log.Warn("the audit log is written again", "lost", l.lost.Load())
	}
	l.failing = err != nil
}

// Lost returns how many statements could not be written.
func (l *Log) Lost() int64 { return l.lost.Load() }

// Close closes the file.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Close()
}
