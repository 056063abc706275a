package tablefile

import (
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/parquet"

	"github.com/pgweir/pgweir/sql/types/datetime"
)

// source returns what a leaf column holds, in the calendar that the file's writer used.
func (f *File) source(column int) source {
	s, notes := sourceOf(f.reader.MetaData().Schema.Column(column)), f.reader.MetaData().KeyValueMetadata()
	version := notes.FindValue("org.apache.spark.version")
	if version == nil {
		return s
	}
	key, earlier := "org.apache.spark.legacyDateTime", strings.HasPrefix(*version, "2.")
	if s.physical == parquet.Types.Int96 {
		key, earlier = "org.apache.spark.legacyINT96", earlier || strings.HasPrefix(*version, "3.0.")
	}
	for _, noted := range notes.Keys() {
		earlier = earlier || noted == key
	}
	s.julian = earlier && s.Kind != LocalTimestamp
	return s
}

// gregorianStart is 1582-10-15, in days since 1970.
const gregorianStart = -141427

// day returns the day whose Gregorian date is the one that the writer meant.
func (s source) day(sinceUnix int64) int64 {
	const julianEpoch, fourYears = -719470, 1461 // the first of March of the year 0
	if !s.julian || sinceUnix >= gregorianStart {
		return sinceUnix
	}
	quarters := 4*(sinceUnix-julianEpoch) + 3
	year := floorDiv(quarters, fourYears)
	dayOfYear := (quarters - year*fourYears) / 4
	month := (5*dayOfYear + 2) / 153
	return time.Date(int(year), time.March+time.Month(month), int(dayOfYear-(153*month+2)/5)+1, 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60)
}

// timestamp takes a Julian one to be in UTC.
func (s source) timestamp(microsSinceUnix int64) (datetime.Timestamp, error) {
	t, err := timestampOf(microsSinceUnix)
	if !s.julian || err != nil {
		return t, err
	}
	day := floorDiv(microsSinceUnix, datetime.MicrosPerDay)
	return timestampOf(microsSinceUnix + (s.day(day)-day)*datetime.MicrosPerDay)
}

func floorDiv(n, by int64) int64 {
	if n%by < 0 {
		return n/by - 1
	}
	return n / by
}
