package session

import (
	"sync"
	"sync/atomic"

	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// noticeQueue holds notices until the session's goroutine sends them, since a function may raise one on another.
type noticeQueue struct {
	mu      sync.Mutex
	pending []notice
	// waiting is asked before every row, and so takes no lock.
	waiting atomic.Bool
}

type notice struct {
	severity protocol.Severity
	content  sqlerr.Error
}

// maxPendingNotices bounds the memory of a function that raises one for every row.
const maxPendingNotices = 10_000

func (s *Session) notify(severity protocol.Severity, content *sqlerr.Error) {
	least := s.settings.Text(settings.ClientMinMessages)
	if least == "error" || least == "warning" && severity == protocol.Notice {
		return
	}
	n := notice{severity, *content}
	n.content.Position = 0
	s.notices.mu.Lock()
	defer s.notices.mu.Unlock()
	if len(s.notices.pending) < maxPendingNotices {
		s.notices.pending = append(s.notices.pending, n)
		s.notices.waiting.Store(true)
	}
}

func (s *Session) sendNotices() {
	if !s.notices.waiting.Load() {
		return
	}
	s.notices.mu.Lock()
	pending := s.notices.pending
	s.notices.pending = nil
	s.notices.waiting.Store(false)
	s.notices.mu.Unlock()
	for _, n := range pending {
		s.conn.Report(n.severity, &n.content)
	}
}
