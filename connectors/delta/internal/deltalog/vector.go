package deltalog

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Vector says where to find the rows of a data file that are deleted.
type Vector struct {
	StorageType    string `json:"storageType"`
	PathOrInlineDv string `json:"pathOrInlineDv"`
	Offset         *int64 `json:"offset,omitempty"`
	SizeInBytes    int64  `json:"sizeInBytes"`
	Cardinality    int64  `json:"cardinality"`
}

// A vector is a portable 64-bit bitmap or, from early writers, a count of 32-bit ones.
const (
	portableMagic = 1681511377
	nativeMagic   = 1681511376
	fileVersion   = 1
)

func (v *Vector) offset() int64 {
	if v.Offset == nil {
		return 1 // after the version
	}
	return *v.Offset
}

// Locate returns the vector's file. It has none if it is inline.
func (v *Vector) Locate(root storage.Path) (_ storage.Path, hasFile bool, err error) {
	const idLength = 20
	text := v.PathOrInlineDv
	switch cut := len(text) - idLength; {
	case v.StorageType == "i":
		return root, false, nil
	case v.StorageType == "p":
		root, err = root.Resolve(Unescape(text))
		return root, true, err
	case v.StorageType == "u" && cut >= 0:
		if id, ok := decodeZ85(text[cut:]); ok {
			return root.Join(text[:cut]).Join(vectorFile(uuid.UUID(id))), true, nil
		}
	}
	return root, false, corrupt(root.Join(Folder), "it has the invalid deletion vector %q", v.StorageType+text)
}

func vectorFile(id uuid.UUID) string { return "deletion_vector_" + id.String() + ".bin" }

func (v *Vector) read(ctx context.Context, root storage.Path) (*roaring64.Bitmap, error) {
	path, hasFile, err := v.Locate(root)
	if err != nil {
		return nil, err
	}
	var data []byte
	if hasFile {
		file, failure := path.Open(ctx, "")
		if failure != nil {
			return nil, failure
		}
		defer file.Close()
		data, err = v.stored(file)
	} else {
		path = root.Join(Folder)
		data, _ = decodeZ85(v.PathOrInlineDv)
	}
	var rows *roaring64.Bitmap
	if err == nil {
		rows, err = decodeBitmap(data)
	}
	if err == nil && rows.GetCardinality() != uint64(v.Cardinality) {
		err = errors.New("it has other rows than the log says")
	}
	if err != nil {
		return nil, corrupt(path, "deletion vector: %v", err)
	}
	return rows, nil
}

func (v *Vector) stored(file io.ReaderAt) ([]byte, error) {
	framed, err := io.ReadAll(io.NewSectionReader(file, v.offset(), max(v.SizeInBytes, 0)+8))
	if err != nil || len(framed) < 8 || int64(len(framed)) != v.SizeInBytes+8 || int64(binary.BigEndian.Uint32(framed)) != v.SizeInBytes {
		return nil, errors.Join(errors.New("its size is wrong"), err)
	}
	data, sum := framed[4:len(framed)-4], framed[len(framed)-4:]
	if crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(sum) {
		return nil, errors.New("its checksum is wrong")
	}
	return data, nil
}

func decodeBitmap(data []byte) (_ *roaring64.Bitmap, err error) {
	defer sqlerr.Recover(&err, "decoding")
	if len(data) >= 8 && binary.BigEndian.Uint32(data) == nativeMagic {
		data = portableOf(data)
	}
	if len(data) < 4 || binary.LittleEndian.Uint32(data) != portableMagic {
		return nil, errors.New("its format is unknown")
	}
	return tablefile.DecodePositions(data[4:])
}

// portableOf rewrites a native vector, whose bitmaps have sizes in place of keys.
func portableOf(native []byte) []byte {
	count := binary.BigEndian.Uint32(native[4:])
	data := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(nil, portableMagic), uint64(count))
	for key, rest := uint32(0), native[8:]; key < count; key++ {
		end := 4 + binary.BigEndian.Uint32(rest)
		data, rest = append(binary.LittleEndian.AppendUint32(data, key), rest[4:end]...), rest[end:]
	}
	return data
}

// VectorFile gathers vectors for one new file.
type VectorFile struct {
	ID   uuid.UUID
	Data []byte
}

// Name returns the file's name in the table's folder.
func (f *VectorFile) Name() string { return vectorFile(f.ID) }

// Append adds a vector.
func (f *VectorFile) Append(rows *roaring64.Bitmap) (*Vector, error) {
	if f.Data == nil {
		f.Data = []byte{fileVersion}
	}
	rows.RunOptimize()
	bitmap, err := rows.ToBytes()
	data := append(binary.LittleEndian.AppendUint32(nil, portableMagic), bitmap...)
	v := &Vector{"u", encodeZ85(f.ID[:]), new(int64(len(f.Data))), int64(len(data)), int64(rows.GetCardinality())}
	f.Data = append(binary.BigEndian.AppendUint32(f.Data, uint32(len(data))), data...)
	f.Data = binary.BigEndian.AppendUint32(f.Data, crc32.ChecksumIEEE(data))
	return v, err
}

const z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"

func decodeZ85(text string) (data []byte, ok bool) {
	for ; len(text) >= 5; text = text[5:] {
		var word uint32
		for _, c := range []byte(text[:5]) {
			digit := strings.IndexByte(z85, c)
			if digit < 0 {
				return nil, false
			}
			word = word*85 + uint32(digit)
		}
		data = binary.BigEndian.AppendUint32(data, word)
	}
	return data, text == ""
}

func encodeZ85(data []byte) string {
	text := make([]byte, len(data)/4*5)
	for i := range len(data) / 4 {
		for word, place := binary.BigEndian.Uint32(data[4*i:]), 4; place >= 0; word, place = word/85, place-1 {
			text[5*i+place] = z85[word%85]
		}
	}
	return string(text)
}
