package app

import (
	"context"
	"errors"
	"io"
	"log/slog"

	"github.com/spf13/pflag"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// logOptions say what is logged, and how.
type logOptions struct {
	level slog.Level
	json  bool
}

func (o *logOptions) addFlags(flags *pflag.FlagSet) {
	flags.Func("log-level", "least `level` that is logged: debug, info, warn or error (default info)", func(level string) error {
		if o.level.UnmarshalText([]byte(level)) != nil {
			return errors.New("it must be debug, info, warn or error")
		}
		return nil
	})
	flags.Func("log-format", "`format` of the log: text or json (default text)", func(format string) error {
		if o.json = format == "json"; !o.json && format != "text" {
			return errors.New("it must be text or json")
		}
		return nil
	})
}

func (o logOptions) open(to io.Writer) *slog.Logger {
	if o.json {
		return slog.New(slog.NewJSONHandler(to, &slog.HandlerOptions{Level: o.level}))
	}
	return slog.New(slog.NewTextHandler(to, &slog.HandlerOptions{Level: o.level}))
}

// failureLevel tells the failures that concern an operator from those that are the client's own business.
func failureLevel(err error) slog.Level {
	if errors.Is(err, pgwire.ErrHangup) {
		return slog.LevelDebug
	}
	switch sqlerr.From(err).Code.Class() {
	case "XX":
		return slog.LevelError
	case "08", "53", "58": // connections, resources, and the system
		return slog.LevelWarn
	}
	return slog.LevelDebug
}

// logStatements returns a listener. It logs a statement's text only if the level is debug.
func logStatements(log *slog.Logger) extensions.Listener {
	ctx := context.Background()
	debug := log.Enabled(ctx, slog.LevelDebug)
	return func(e extensions.Event) {
		if e.Err == nil && !debug {
			return
		}
		attributes := []any{"session", e.SessionID, "user", e.User, "catalog", e.Catalog, "duration", e.Duration}
		if debug {
			attributes = append(attributes, "statement", e.Text)
		}
		if e.Err == nil {
			log.Debug("statement ended", append(attributes, "tag", e.Tag)...)
			return
		}
		failure := sqlerr.From(e.Err)
		log.Log(ctx, failureLevel(e.Err), "statement failed", append(attributes, "sqlstate", failure.Code, "error", failure.Message)...)
	}
}
