package kafka

import (
	"fmt"
	"sort"
	"time"

	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// lastMillis ends the year 9999. Later timestamps are taken for damage.
const lastMillis = 253402300799999

func timestampOf(millis int64) datetime.Timestamp { return datetime.FromTime(time.UnixMilli(millis)) }

// filter finds where to seek, by asking a query's condition which ranges it rules out. The condition is applied again.
type filter struct {
	layout *layout
	// wanted is nil if there is no condition.
	wanted func([]plan.Bounds) bool
}

// wants reports whether a span may have a record of use, among those with such timestamps.
func (f filter) wants(s cluster.Span, timestamps plan.Bounds) bool {
	if s.Start >= s.End || f.wanted == nil {
		return s.Start < s.End
	}
	bounds, at := make([]plan.Bounds, len(f.layout.columns)), f.layout.ordinals
	bounds[at[partitionPart]] = plan.Bounds{Min: int64(s.Partition), Max: int64(s.Partition), NoNulls: true}
	bounds[at[offsetPart]] = plan.Bounds{Min: s.Start, Max: s.End - 1, NoNulls: true}
	bounds[at[timestampPart]] = timestamps
	return f.wanted(bounds)
}

func (f filter) wantsRecord(r *cluster.Record) bool {
	var timestamps plan.Bounds
	if r.Millis >= 0 && r.Millis <= lastMillis {
		timestamps = plan.Bounds{Min: timestampOf(r.Millis), Max: timestampOf(r.Millis), NoNulls: true}
	}
	return r.Offset < 0 || f.wants(cluster.Span{Partition: r.Partition, Start: r.Offset, End: r.Offset + 1}, timestamps)
}

// narrow cuts the offsets that are of no use from both ends.
func (f filter) narrow(s cluster.Span) cluster.Span {
	wants := func(start, end int64) bool {
		return f.wants(cluster.Span{Partition: s.Partition, Start: start, End: end}, plan.Bounds{})
	}
	s.Start += int64(sort.Search(int(s.End-s.Start), func(n int) bool { return wants(s.Start, s.Start+int64(n)+1) }))
	s.End -= int64(sort.Search(int(s.End-s.Start), func(n int) bool { return wants(s.End-int64(n)-1, s.End) }))
	return s
}

// earliest returns the first timestamp that may be of use, or 0. A last one would not help, since timestamps need not be in order.
func (f filter) earliest(s cluster.Span) int64 {
	return int64(sort.Search(lastMillis, func(millis int) bool { return f.wants(s, plan.Bounds{Max: timestampOf(int64(millis))}) }))
}

func (f filter) explain(spans []cluster.Span) []string {
	var partitions, offsets, all int64
	earliest := int64(lastMillis)
	for _, s := range spans {
		if all, s = all+s.End-s.Start, f.narrow(s); s.Start < s.End {
			partitions, offsets, earliest = partitions+1, offsets+s.End-s.Start, min(earliest, f.earliest(s))
		}
	}
	lines := []string{fmt.Sprintf("partitions: %d of %d", partitions, len(spans)), fmt.Sprintf("offsets: %d of %d", offsets, all)}
	if partitions > 0 && earliest > 0 {
		lines = append(lines, "seek: "+time.UnixMilli(earliest).UTC().Format("2006-01-02 15:04:05.999-07"))
	}
	return lines
}
