// Package pgwire is the server that PostgreSQL's clients connect to.
package pgwire

import (
	"context"
	"errors"
	"log/slog"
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
	"github.com/pgweir/pgweir/store"
)

// acceptPause follows a failed accept, such as for want of file descriptors.
const acceptPause = 100 * time.Millisecond

// ErrHangup is the error of a statement whose client has gone.
var ErrHangup error = session.ErrHangup

// Config is what a Server is built from.
type Config struct {
	Planner    *planner.Planner
	Catalogs   *catalog.Manager
	Extensions *extensions.Set
	Auth       Auth
	Store      *store.Store
	Log        *slog.Logger
	// SpoolDir is an existing folder for temporary files. Empty means the system's temporary folder.
	SpoolDir string
	// Settings are the values with which every session starts. A fault in one is a *catalog.OptionError.
	Settings map[string]string
	// DrainTimeout is how long open transactions may go on once the server is told to stop.
	DrainTimeout time.Duration
}

// Server serves clients.
type Server struct {
	shared       *session.Shared
	auth         *authenticator
	lobby        lobby
	drainTimeout time.Duration
}

// NewServer returns a server.
func NewServer(config Config) (_ *Server, err error) {
	defer sqlerr.Recover(&err, "building an extension's parser")
	table, err := settings.NewTable(config.Extensions.Settings)
	if err != nil {
		return nil, err
	}
	if err := table.Configure(config.Settings); err != nil {
		return nil, err
	}
	auth, err := newAuthenticator(config.Auth)
	if err != nil {
		return nil, err
	}
	if config.Auth.TLS != nil {
		table.OfferEncryption()
	}
	shared := &session.Shared{
		Parse: parser.Chain(config.Extensions.Parsers...), Planner: config.Planner, Catalogs: config.Catalogs,
		Settings: table, Extensions: config.Extensions, Log: config.Log, Store: config.Store, SpoolDir: config.SpoolDir,
	}
	return &Server{
		shared: shared, auth: auth, lobby: lobby{size: table.Integer(settings.MaxConnections) + spareLogins}, drainTimeout: config.DrainTimeout,
	}, nil
}

// Sessions counts the sessions by their state in pg_stat_activity.
func (s *Server) Sessions() map[string]int { return s.shared.Backends.CountByState() }

// Serve serves a listener until ctx ends, and closes it. Open transactions then get DrainTimeout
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
	defer time.AfterFunc(s.drainTimeout, func() { abort(session.ErrShutdown) }).Stop()
	clients.Wait()
}

func (s *Server) serveClient(ctx, draining context.Context, socket net.Conn) {
	conn := protocol.NewConn(socket)
	defer conn.Close()
	defer context.AfterFunc(ctx, conn.Abandon)()

	err := s.converse(ctx, draining, conn, socket)
	if fatal, ok := errors.AsType[*sqlerr.Error](err); ok {
		s.shared.Log.Info("connection ended", "client", socket.RemoteAddr().String(), "sqlstate", fatal.Code, "error", fatal.Message)
		conn.Abandon()
		conn.Report(protocol.Fatal, fatal)
		_ = conn.Flush() // the client may have gone
	}
}

func (s *Server) converse(ctx, draining context.Context, conn *protocol.Conn, socket net.Conn) (err error) {
	defer sqlerr.Recover(&err, "the session")
	leaveLobby := s.lobby.enter(socket)
	defer leaveLobby()
	loggedIn := context.AfterFunc(draining, conn.Interrupt)
	defer loggedIn()

	startup, err := conn.ReceiveStartup(ctx, s.auth.TLS)
	if err != nil {
		return err
	}
	if startup.Cancel != nil {
		s.shared.Backends.Cancel(*startup.Cancel)
		return nil
	}
	login, err := session.ReadLogin(startup.Parameters)
	if err != nil {
		return err
	}
	account := s.shared.Roles().Account(login.User)
	if err := s.auth.check(conn, login.User, account); err != nil {
		return err
	}
	conn.Send(&pgproto3.AuthenticationOk{})
	leaveLobby()
	loggedIn()

	client, err := session.New(ctx, s.shared, conn, login, *account)
	if err != nil {
		return err
	}
	s.shared.Log.Debug("logged in", "client", socket.RemoteAddr().String(), "user", login.User)
	return client.Run(draining)
}
