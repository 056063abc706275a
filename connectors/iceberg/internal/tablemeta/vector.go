package tablemeta

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	ice "github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/puffin"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/types"
)

// A deletion vector is a big-endian length, the magic with a portable 64-bit Roaring bitmap, and a CRC-32 of those two.
const vectorMagic = "\xd1\xd3\x39\x64"

func (s *Snapshot) readVector(ctx context.Context, e *Entry) (*roaring64.Bitmap, error) {
	offset, size := e.File.ContentOffset(), e.File.ContentSizeInBytes()
	if offset == nil || size == nil || *size < 12 || *size > types.MaxValueBytes || e.target == "" {
		return nil, corrupt("of "+e.File.FilePath(), "it does not say where a deletion vector lies")
	}
	location, err := s.State.Locate(e.File.FilePath())
	if err != nil {
		return nil, err
	}
	file, err := location.Open(ctx, strconv.FormatInt(e.File.FileSizeBytes(), 10))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var vector *roaring64.Bitmap
	err = guard(location, func() error {
		blob, err := io.ReadAll(io.NewSectionReader(file, *offset, *size))
		if err != nil || int64(len(blob)) != *size {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		body, sum := blob[4:len(blob)-4], blob[len(blob)-4:]
		if !bytes.HasPrefix(body, []byte(vectorMagic)) || crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(sum) {
			return errors.New("a deletion vector fails its checksum")
		}
		vector, err = tablefile.DecodePositions(body[len(vectorMagic):])
		return err
	})
	return vector, err
}

// Deletion is all the rows that no longer count in a file.
type Deletion struct {
	File *File
	Rows *roaring64.Bitmap
}

// WriteDeletes writes delete files: deletion vectors from version 3 on, and else one of positions for each data file.
// name chooses the path of a new file.
func (s *Snapshot) WriteDeletes(ctx context.Context, deletions []Deletion, name func(extension string) storage.Path) (adds []*Entry, _ error) {
	if len(deletions) > 0 && s.State.Version() >= 3 {
		return s.writeVectors(ctx, deletions, name(".puffin"))
	}
	files := tablefile.Files[*File]{Fields: positionFields(), Name: func(*File) storage.Path { return name(".parquet") }}
	defer files.Abort()
	for _, d := range deletions {
		for rows, key := d.Rows.Iterator(), []byte(d.File.Key); rows.HasNext(); {
			if err := files.Append(ctx, key, func() *File { return d.File }, []any{d.File.Key, int64(rows.Next())}); err != nil {
				return nil, err
			}
		}
		if err := files.Flush(); err != nil {
			return nil, err
		}
	}
	for _, written := range files.Done {
		b, err := s.deleteFile(written.Partition, written.Path, ice.ParquetFile, written.Rows, written.Size)
		if err != nil {
			return nil, err
		}
		// Whole bounds tell a reader of version 2 which file this is about.
		target := map[int][]byte{pathID: []byte(written.Partition.Key)}
		adds = append(adds, newEntry(b.LowerBoundValues(target).UpperBoundValues(target).Build(), pending))
	}
	return adds, nil
}

func (s *Snapshot) deleteFile(of *File, at storage.Path, format ice.FileFormat, rows, size int64) (*ice.DataFileBuilder, error) {
	return ice.NewDataFileBuilder(*of.spec, ice.EntryContentPosDeletes, s.State.Record(at), format, of.File.Partition(), nil, nil, rows, size)
}

func (s *Snapshot) writeVectors(ctx context.Context, deletions []Deletion, at storage.Path) (adds []*Entry, _ error) {
	const rowPositionID = 2147483645
	var out bytes.Buffer
	writer, err := puffin.NewWriter(&out)
	if err != nil {
		return nil, err
	}
	blobs := make([]puffin.BlobMetadata, len(deletions))
	for i, d := range deletions {
		d.Rows.RunOptimize()
		bitmap, err := d.Rows.MarshalBinary()
		if err != nil {
			return nil, err
		}
		body := append([]byte(vectorMagic), bitmap...)
		blob := binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...), crc32.ChecksumIEEE(body))
		if blobs[i], err = writer.AddBlob(puffin.BlobMetadataInput{
			Type: "deletion-vector-v1", SnapshotID: -1, SequenceNumber: -1, Fields: []int32{rowPositionID},
			Properties: map[string]string{"referenced-data-file": d.File.Key, "cardinality": strconv.FormatUint(d.Rows.GetCardinality(), 10)},
		}, blob); err != nil {
			return nil, err
		}
	}
	if err := writer.Finish(); err != nil {
		return nil, err
	}
	for i, d := range deletions {
		b, err := s.deleteFile(d.File, at, ice.PuffinFile, int64(d.Rows.GetCardinality()), int64(out.Len()))
		if err != nil {
			return nil, err
		}
		adds = append(adds, newEntry(b.ReferencedDataFile(d.File.Key).ContentOffset(blobs[i].Offset).ContentSizeInBytes(blobs[i].Length).Build(), pending))
	}
	return adds, at.Put(ctx, out.Bytes())
}
