package deltalog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

const lastCheckpoint = "_last_checkpoint"

// readCheckpoint applies one file of a checkpoint, and the sidecars that it names.
func (l *Log) readCheckpoint(ctx context.Context, path storage.Path, version string, r *replay) error {
	var sidecars []string
	err := eachAction(ctx, path, version, func(a Action) {
		if r.apply(a); a.Sidecar != nil {
			sidecars = append(sidecars, Unescape(a.Sidecar.Path))
		}
	})
	for i := 0; i < len(sidecars) && err == nil; i++ {
		// Sidecars lie in the table's own folder, wherever it was when the checkpoint was written.
		name := sidecars[i][strings.LastIndexByte(sidecars[i], '/')+1:]
		err = eachAction(ctx, l.file("_sidecars").Join(name), version, func(a Action) { r.apply(a) })
	}
	return err
}

func eachAction(ctx context.Context, path storage.Path, version string, visit func(Action)) error {
	if strings.HasSuffix(path.String(), ".json") {
		data, err := path.Read(ctx)
		if err != nil {
			return err
		}
		actions, err := decode(path, data)
		for _, action := range actions {
			visit(action)
		}
		return err
	}
	file, err := tablefile.Open(ctx, path, version)
	if err != nil {
		return err
	}
	defer file.Close()
	row := checkpointRow()
	if plain, _ := file.Infer("add", "stats"); plain == nil {
		if parsed, err := file.Infer("add", parsedStats); parsed != nil && err == nil {
			row.Fields[0].Type.Fields = append(row.Fields[0].Type.Fields, *parsed)
		}
	}
	var text []byte
	return file.Each(ctx, row.Fields, func(values []any) error {
		action, err := actionOf(&row, values, &text)
		if err != nil {
			return corrupt(path, "%v", err)
		}
		visit(action)
		return nil
	})
}

// CheckpointDue reports whether the writer of a version should write a checkpoint.
// None is due where the table asks for a form of statistics that we do not write.
func (m *Metadata) CheckpointDue(version int64) bool {
	interval, err := strconv.ParseInt(m.Configuration[CheckpointInterval], 10, 64)
	if err != nil || interval < 1 {
		interval = 10
	}
	return version > 0 && version%interval == 0 && !m.Enabled("delta.checkpoint.writeStatsAsStruct") &&
		!strings.EqualFold(m.Configuration["delta.checkpoint.writeStatsAsJson"], "false")
}

// Checkpoint writes a snapshot as one Parquet file.
func (l *Log) Checkpoint(ctx context.Context, s *Snapshot) error {
	actions, err := s.actions()
	if err != nil {
		return err
	}
	row := checkpointRow()
	if s.Protocol.Has("v2Checkpoint") {
		actions = append(actions, Action{Checkpoint: &checkpointMetadata{s.Version}})
	} else {
		row.Fields = row.Fields[:len(row.Fields)-2]
	}
	var data bytes.Buffer
	writer, err := tablefile.NewWriter(row.Fields, func() (io.Writer, error) { return &data, nil })
	for i := 0; i < len(actions) && err == nil; i++ {
		var values []any
		if values, err = rowOf(&row, actions[i]); err == nil {
			err = writer.Append(values)
		}
	}
	if err == nil {
		err = writer.Close()
	}
	if err == nil {
		err = l.file(prefixOf(s.Version)+".checkpoint.parquet").PutIfAbsent(ctx, data.Bytes())
	}
	if errors.Is(err, fs.ErrExist) || err == nil && l.hint(ctx) > s.Version {
		return nil
	} else if err != nil {
		return err
	}
	return l.file(lastCheckpoint).Put(ctx, JSON(map[string]int64{
		"version": s.Version, "size": int64(len(actions)), "sizeInBytes": int64(data.Len()), "numOfAddFiles": int64(len(s.Files)),
	}))
}

// actions returns what makes up the snapshot, less the tombstones that have expired.
func (s *Snapshot) actions() ([]Action, error) {
	retention, err := s.Metadata.Retention()
	actions := []Action{{Protocol: s.Protocol}, {Metadata: s.Metadata.Copy()}}
	for _, t := range s.txns {
		actions = append(actions, Action{Txn: t})
	}
	for _, d := range s.domains {
		actions = append(actions, Action{Domain: d})
	}
	for _, f := range s.Files {
		add := f.Copy()
		if add.DataChange = false; add.PartitionValues == nil {
			add.PartitionValues = map[string]*string{}
		}
		actions = append(actions, Action{Add: add})
	}
	for _, tombstone := range s.Tombstones {
		if remove := *tombstone; time.Since(time.UnixMilli(remove.DeletionTimestamp)) <= retention {
			// A tombstone needs no partition values, and delta-rs fails on one that is NULL here.
			remove.DataChange, remove.ExtendedFileMetadata, remove.PartitionValues, remove.Tags = false, false, nil, nil
			actions = append(actions, Action{Remove: &remove})
		}
	}
	return actions, err
}
