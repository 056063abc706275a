package session

import "context"

// endWhenAtRest ends the session once draining has, as soon as it is between transactions.
func (s *Session) endWhenAtRest(draining context.Context) (stop func() bool) {
	return context.AfterFunc(draining, func() {
		if s.draining.Store(true); s.atRest.Load() {
			s.conn.Interrupt()
		}
	})
}

// rest precedes the wait for a message. It reports whether the session may go on.
func (s *Session) rest() bool {
	atRest := s.idle && s.tx == nil
	s.atRest.Store(atRest)
	return !atRest || !s.draining.Load()
}
