package session

import (
	"time"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
)

// announce tells the listeners that a statement has ended.
func (s *Session) announce(p parsed, event extensions.Event) {
	if len(s.shared.Extensions.Listeners) == 0 {
		return
	}
	event.SessionID, event.User, event.Client, event.Duration = s.id, s.user, s.conn.Client(), time.Since(event.Start)
	event.Role, event.Catalog, event.Application = s.settings.User(), s.settings.Text(settings.CurrentCatalog), s.settings.Text(settings.ApplicationName)
	if event.Text = p.recordable(); mayHoldSecret(event.Text, event.Err) {
		event.Text = ""
	}
	for _, listener := range s.shared.Extensions.Listeners {
		// The statement is over, so a listener's panic is only logged.
		_ = s.guard(func() error {
			listener(event)
			return nil
		})
	}
}

// announceFailure records an error that belongs to no portal.
func (s *Session) announceFailure(p parsed, err error) {
	var t tracked
	s.track(&t, p, s.received, nil)
	s.shared.History.untrack(&t, true, err)
	s.announce(p, extensions.Event{Start: s.received, Err: err})
}
