// Package datetime implements PostgreSQL's dates, times, intervals and time zones.
package datetime

import "math"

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
