// Package datetime implements PostgreSQL's dates, times, intervals and time zones.
//
// Functions and connectors need the values and [Zone]. To read or print one by a session's settings, use its type's codec in package types.
package datetime

import (
	"cmp"
	"math"
	"time"

	"github.com/pgweir/pgweir/sql/internal/civil"
)

// Date counts days from 2000-01-01, as PostgreSQL's binary format does.
type Date int32

// Time counts microseconds from midnight, up to and including 24:00.
type Time int64

// Timestamp counts microseconds from 2000-01-01 00:00, in UTC for a timestamptz.
// PostgreSQL's range does not fit in 64 bits from the Unix epoch.
type Timestamp int64

// Interval keeps months, days and time apart, since their lengths vary.
type Interval struct {
	Months, Days int32
	Micros       int64
}

// The infinite dates and timestamps.
const (
	DateInfinity         Date      = math.MaxInt32
	DateNegInfinity      Date      = math.MinInt32
	TimestampInfinity    Timestamp = math.MaxInt64
	TimestampNegInfinity Timestamp = math.MinInt64
)

// MicrosPerDay is the length of a day without a zone.
const MicrosPerDay = 86_400_000_000

// UnixEpoch is 1970-01-01.
const UnixEpoch Date = -10957

// PostgreSQL's ranges start at 4714-11-24 BC, and end before the years 5874898 and 294277.
const (
	minDate      Date      = -civil.JulianEpoch
	endDate      Date      = 2_145_031_949
	minTimestamp Timestamp = Timestamp(minDate) * MicrosPerDay
	endTimestamp Timestamp = 106_751_983 * MicrosPerDay
)

// IsFinite reports whether d is not an infinity.
func (d Date) IsFinite() bool { return d != DateInfinity && d != DateNegInfinity }

// InRange reports whether d is a finite date that PostgreSQL can hold.
func (d Date) InRange() bool { return d >= minDate && d < endDate }

// IsFinite reports whether t is not an infinity.
func (t Timestamp) IsFinite() bool { return t != TimestampInfinity && t != TimestampNegInfinity }

// InRange reports whether t is a finite timestamp that PostgreSQL can hold.
func (t Timestamp) InRange() bool { return t >= minTimestamp && t < endTimestamp }

// FromTime returns the instant t, cut to microseconds.
func FromTime(t time.Time) Timestamp {
	return Timestamp((t.Unix()-civil.UnixSeconds)*civil.Second + int64(t.Nanosecond()/1000))
}

// Time returns a finite t as a time in UTC.
func (t Timestamp) Time() time.Time {
	return time.Unix(int64(t/civil.Second)+civil.UnixSeconds, int64(t%civil.Second)*1000).UTC()
}

func (t Timestamp) unix() int64 { return civil.FloorDiv(int64(t), civil.Second) + civil.UnixSeconds }

// Span returns the length by which intervals are ordered, with months of 30 days,
// as whole days and a rest that is not negative.
func (i Interval) Span() (days, micros int64) {
	whole, micros := civil.Split(i.Micros)
	return int64(i.Months)*civil.DaysPerMonth + int64(i.Days) + int64(whole), micros
}

// Compare orders intervals by their Span.
func (i Interval) Compare(other Interval) int {
	days, micros := i.Span()
	otherDays, otherMicros := other.Span()
	return cmp.Or(cmp.Compare(days, otherDays), cmp.Compare(micros, otherMicros))
}
