package datetime

import (
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// How long PostgreSQL lets the tokens of an input be.
const (
	maxDateLength      = 129
	maxTimestampLength = 153
	maxIntervalLength  = 256
)

// ParseDate reads any of PostgreSQL's forms of a date.
func ParseDate(text string, s *Settings) (Date, error) {
	r := reading{settings: s}
	if err := r.read(text, maxDateLength); err != nil {
		return 0, inputError(err, "date", text)
	}
	switch r.infinity {
	case TimestampInfinity:
		return DateInfinity, nil
	case TimestampNegInfinity:
		return DateNegInfinity, nil
	}
	days := r.date.Days()
	if days < int(minDate) || days >= int(endDate) {
		return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, `date out of range: "%s"`, text)
	}
	return Date(days), nil
}

// ParseTime reads any of PostgreSQL's forms of a time of day. A date and a zone are checked and dropped.
func ParseTime(text string, s *Settings) (Time, error) {
	r := reading{settings: s, timeOnly: true}
	if err := r.read(text, maxDateLength); err != nil {
		return 0, inputError(err, "time", text)
	}
	return Time(r.clock.Micros()), nil
}

// ParseTimestamp reads any of PostgreSQL's forms of a timestamp. A zone is checked and dropped.
func ParseTimestamp(text string, s *Settings) (Timestamp, error) {
	r := reading{settings: s}
	if err := r.read(text, maxTimestampLength); err != nil {
		return 0, inputError(err, "timestamp", text)
	}
	return r.timestamp(text, func(local Timestamp) Timestamp { return local })
}

// ParseTimestamptz reads any of PostgreSQL's forms of an instant. Without a zone it is in the session's.
func ParseTimestamptz(text string, s *Settings) (Timestamp, error) {
	r := reading{settings: s}
	if err := r.read(text, maxTimestampLength); err != nil {
		return 0, inputError(err, "timestamp with time zone", text)
	}
	return r.timestamp(text, func(local Timestamp) Timestamp {
		switch {
		case r.constant:
			return local
		case r.zone != nil:
			return r.zone.Instant(local)
		case r.has(partZone):
			return local - Timestamp(r.offset)*civil.Second
		}
		return s.Zone.Instant(local)
	})
}

func (r *reading) timestamp(text string, resolve func(local Timestamp) Timestamp) (Timestamp, error) {
	if r.infinity != 0 {
		return r.infinity, nil
	}
	local, fits := r.date.At(r.clock.Micros())
	if t := resolve(Timestamp(local)); fits && t.InRange() {
		return t, nil
	}
	return 0, sqlerr.New(sqlerr.DatetimeFieldOverflow, `timestamp out of range: "%s"`, text)
}
