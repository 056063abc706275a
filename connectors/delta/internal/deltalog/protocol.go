package deltalog

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Protocol says what a reader and a writer of the table must know.
type Protocol struct {
	MinReaderVersion int      `json:"minReaderVersion"`
	MinWriterVersion int      `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero"`
	WriterFeatures   []string `json:"writerFeatures,omitzero"`
}

// The versions from which a protocol lists its features by name.
const (
	listingReader = 3
	listingWriter = 7
)

// feature is one that we know. reader and writer are the first versions that have it; a reader of 0 need not know it.
type feature struct{ reader, writer int }

// Whether a table uses one of these in a way that we cannot write is decided when it is written to.
// Some writers list variantType for any table; a column of that type is refused.
var features = map[string]feature{
	"appendOnly": {0, 2}, "invariants": {0, 2}, "checkConstraints": {0, 3}, "changeDataFeed": {0, 4}, "generatedColumns": {0, 4},
	"columnMapping": {2, 5}, "identityColumns": {0, 6}, "allowColumnDefaults": {0, 7}, "domainMetadata": {0, 7}, "inCommitTimestamp": {0, 7},
	"deletionVectors": {3, 7}, "timestampNtz": {3, 7}, "v2Checkpoint": {3, 7}, "typeWidening": {3, 7}, "typeWidening-preview": {3, 7},
	"vacuumProtocolCheck": {3, 7}, "variantType": {3, 7},
}

// Features returns all that the table supports, in order, whether by name or by version.
func (p *Protocol) Features() []string {
	names := slices.Concat(p.ReaderFeatures, p.WriterFeatures)
	for name, f := range features {
		if p.MinWriterVersion < listingWriter && f.writer <= p.MinWriterVersion && f.reader <= p.MinReaderVersion || p.MinReaderVersion == 2 && f.reader == 2 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Has reports whether the table supports a feature.
func (p *Protocol) Has(name string) bool { return slices.Contains(p.Features(), name) }

// With returns the least protocol that adds these features, which is p itself if it has them.
func (p *Protocol) With(names ...string) *Protocol {
	all := append(p.Features(), names...)
	slices.Sort(all)
	if all = slices.Compact(all); len(all) == len(p.Features()) {
		return p
	}
	next := &Protocol{MinReaderVersion: p.MinReaderVersion, MinWriterVersion: p.MinWriterVersion}
	for _, name := range all {
		next.MinReaderVersion, next.MinWriterVersion = max(next.MinReaderVersion, features[name].reader), max(next.MinWriterVersion, features[name].writer)
	}
	if next.MinWriterVersion == listingWriter {
		next.WriterFeatures = all
	}
	if next.MinReaderVersion == listingReader {
		next.ReaderFeatures = slices.DeleteFunc(slices.Clone(all), func(name string) bool { return features[name].reader == 0 })
	}
	return next
}

// CheckRead refuses a table that we could misread.
func (p *Protocol) CheckRead(table string) error {
	return check("reading", table, p.MinReaderVersion, listingReader, p.ReaderFeatures)
}

// CheckWrite refuses a table that we could damage.
func (p *Protocol) CheckWrite(table string) error {
	if err := p.CheckRead(table); err != nil {
		return err
	}
	return check("writing", table, p.MinWriterVersion, listingWriter, p.WriterFeatures)
}

func check(verb, table string, version, newest int, names []string) error {
	if version > newest {
		return sqlerr.Unsupported("%s the Delta table %s, which needs protocol version %d,", verb, table, version)
	}
	unknown := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return features[name] != feature{} })
	if len(unknown) > 0 {
		return sqlerr.Unsupported("%s the Delta table %s, which has the feature %s,", verb, table, strings.Join(unknown, " and the feature "))
	}
	return nil
}

// The table properties that we heed.
const (
	AppendOnly         = "delta.appendOnly"
	ChangeDataFeed     = "delta.enableChangeDataFeed"
	CheckpointInterval = "delta.checkpointInterval"
	ConstraintPrefix   = "delta.constraints."
	DeletionVectors    = "delta.enableDeletionVectors"
	FileRetention      = "delta.deletedFileRetentionDuration"
	MappingMode        = "delta.columnMapping.mode"
	MaxColumnID        = "delta.columnMapping.maxColumnId"
	SymlinkManifest    = "delta.compatibility.symlinkFormatManifest.enabled"
	InCommitTimestamps = "delta.enableInCommitTimestamps"
)

// Enabled reports whether a Boolean property is true.
func (m *Metadata) Enabled(property string) bool {
	return strings.EqualFold(m.Configuration[property], "true")
}

// Retention returns how long a removed file is kept.
func (m *Metadata) Retention() (time.Duration, error) {
	const day = 24 * time.Hour
	text, set := m.Configuration[FileRetention]
	if !set {
		return 7 * day, nil
	}
	units := map[string]time.Duration{
		"week": 7 * day, "day": day, "hour": time.Hour, "minute": time.Minute, "second": time.Second,
		"millisecond": time.Millisecond, "microsecond": time.Microsecond,
	}
	words := strings.Fields(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "interval"))
	total, valid := 0.0, len(words) > 0 && len(words)%2 == 0
	for ; valid && len(words) > 0; words = words[2:] {
		count, err := strconv.ParseFloat(words[0], 64)
		unit := units[strings.TrimSuffix(words[1], "s")]
		total, valid = total+count*float64(unit), err == nil && count >= 0 && unit != 0
	}
	if !valid {
		return 0, sqlerr.New(sqlerr.InvalidParameterValue, "invalid value %q of the table property %s", text, FileRetention).
			WithHint("Write it as in 'interval 7 days'.")
	}
	return time.Duration(min(total, 1<<62)), nil
}
