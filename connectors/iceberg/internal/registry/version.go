package registry

import (
	"path"
	"regexp"
	"strconv"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
)

var metadataName = regexp.MustCompile(`^(?:(v)(\d{1,18})|(\d{1,18})-.*?)(?:\.gz\.metadata\.json|\.metadata\.json(?:\.gz)?)$`)

// versionOf reads a name such as v3.metadata.json, which is sequential, or 00003-UUID.metadata.json. Any other is -1.
func versionOf(file string) (version int64, sequential bool) {
	parts := metadataName.FindStringSubmatch(file)
	if parts == nil {
		return -1, false
	}
	version, _ = strconv.ParseInt(parts[2]+parts[3], 10, 64) // it has few enough digits
	return version, parts[1] != ""
}

// successor is the metadata file that follows a table's latest.
type successor struct {
	state   *tablemeta.State
	version int64
	data    []byte
	// suffix ends its name.
	suffix string
}

func successorOf(base *tablemeta.State, updates []icetable.Update) (next successor, err error) {
	if next.state, err = base.With(updates); err != nil {
		return next, err
	}
	previous, _ := versionOf(path.Base(base.File))
	next.version = previous + 1
	next.data, next.suffix, err = tablemeta.Encode(next.state.Metadata)
	return next, err
}
