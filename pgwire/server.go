// Package pgwire is the server that PostgreSQL's clients connect to.
package pgwire

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"log/slog"
	"math"
	"net"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/session"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// loginTimeout is how long a client may take to log in.
	loginTimeout = time.Minute
	// drainTimeout is how long running statements may go on once the server is told to stop.
	drainTimeout = 5 * time.Second
	// farewellTimeout is how long a client may take to read why its connection ends.
	farewellTimeout = time.Second
	// acceptPause follows a failed accept, such as for want of file descriptors.
	acceptPause = 100 * time.Millisecond
)

// Config is what a Server is built from.
type Config struct {
	Planner    *planner.Planner
	Catalogs   *catalog.Manager
	Extensions *extensions.Set
	Auth       Auth
	Log        *slog.Logger
}

// Server serves clients.
type Server struct {
	shared *session.Shared
	auth   *authenticator

	mu       sync.Mutex
	sessions map[uint32]registered
	lastID   uint32
}

// registered is a session that a cancel request can find.
type registered struct {
	key     protocol.Key
	session *session.Session
}

// NewServer returns a server.
func NewServer(config Config) (*Server, error) {
	table, err := settings.NewTable(config.Extensions.Settings)
	if err != nil {
		return nil, err
	}
	auth, err := newAuthenticator(config.Auth)
	if err != nil {
		return nil, err
	}
	shared := &session.Shared{
		Parse: parser.Chain(config.Extensions.Parsers...), Planner: config.Planner, Catalogs: config.Catalogs,
		Settings: table, Extensions: config.Extensions, Log: config.Log,
	}
	return &Server{shared: shared, auth: auth, sessions: map[uint32]registered{}}, nil
}

// Serve serves a listener until ctx ends, and closes it. Running statements then get a few seconds
// to finish; Serve returns when every session has ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	draining, drain := context.WithCancel(ctx)
	sessionCtx, abort := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abort(nil)
	context.AfterFunc(draining, func() { _ = listener.Close() })

	var clients sync.WaitGroup
	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			break
		}
		if err != nil {
			s.shared.Log.Warn("cannot accept a connection", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		clients.Go(func() { s.serveClient(sessionCtx, draining, socket) })
	}
	drain()
	defer time.AfterFunc(drainTimeout, func() { abort(session.ErrShutdown) }).Stop()
	clients.Wait()
}

func (s *Server) serveClient(ctx, draining context.Context, socket net.Conn) {
	defer socket.Close()
	conn := protocol.NewConn(socket)
	limitWrites := func() { _ = socket.SetWriteDeadline(time.Now().Add(farewellTimeout)) }
	defer context.AfterFunc(draining, conn.Interrupt)()
	defer context.AfterFunc(ctx, limitWrites)()

	err := s.converse(ctx, conn, socket)
	if fatal, ok := errors.AsType[*sqlerr.Error](err); ok {
		s.shared.Log.Info("connection ended", "client", socket.RemoteAddr(), "sqlstate", fatal.Code, "error", fatal.Message)
		limitWrites()
		conn.Report(protocol.Fatal, fatal)
		_ = conn.Flush() // the client may have gone
	}
}

func (s *Server) converse(ctx context.Context, conn *protocol.Conn, socket net.Conn) (err error) {
	defer sqlerr.Recover(&err, "the session")
	impatience := time.AfterFunc(loginTimeout, func() { _ = socket.Close() })
	defer impatience.Stop()

	startup, err := conn.ReceiveStartup()
	if err != nil {
		return err
	}
	if startup.Cancel != nil {
		s.cancel(*startup.Cancel)
		return nil
	}
	login, err := session.ReadLogin(startup.Parameters)
	if err != nil {
		return err
	}
	if err := s.auth.check(conn, login.User, socket.RemoteAddr()); err != nil {
		return err
	}
	conn.Send(&pgproto3.AuthenticationOk{})
	impatience.Stop()

	key := s.newKey()
	defer s.forget(key)
	client, err := session.New(s.shared, conn, key, login)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.sessions[key.ID] = registered{key, client}
	s.mu.Unlock()
	return client.Run(ctx)
}

// newKey reserves an id, which clients read as a positive int4, with a random secret.
func (s *Server) newKey() protocol.Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	for taken := true; taken; {
		s.lastID = s.lastID%math.MaxInt32 + 1
		_, taken = s.sessions[s.lastID]
	}
	key := protocol.Key{ID: s.lastID}
	rand.Read(key.Secret[:])
	s.sessions[key.ID] = registered{key: key}
	return key
}

func (s *Server) forget(key protocol.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, key.ID)
}

func (s *Server) cancel(key protocol.Key) {
	s.mu.Lock()
	target := s.sessions[key.ID]
	s.mu.Unlock()
	if target.session != nil && subtle.ConstantTimeCompare(target.key.Secret[:], key.Secret[:]) == 1 {
		target.session.Cancel()
	}
}
