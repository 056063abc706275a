package segment

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func sample(random *rand.Rand, count int, distinct uint64) (spans []Span, entries []Entry) {
	for i := range int64(3000) {
		spans = append(spans, Span{File: FileID{Path: "data/å", Size: i, Added: -i}, First: i, End: 2 * i, Last: i%2 == 0})
	}
	for range count {
		entries = append(entries, Entry{Key: random.Uint64N(distinct) - distinct/2, Span: random.Uint32N(uint32(min(count, len(spans))))})
	}
	slices.SortFunc(entries, Compare)
	return spans[:min(count, len(spans))], slices.Compact(entries)
}

// read returns all entries, and checks that Find agrees with them.
func read(t *testing.T, data []byte, keys []uint64) (d *Directory, all []Entry, err error) {
	file := bytes.NewReader(data)
	if d, err = ReadDirectory(file, file.Size()); err != nil {
		return nil, nil, err
	}
	var found []Entry
	slices.Sort(keys)
	err = d.Find(file, keys, func(e Entry) bool {
		found = append(found, e)
		return true
	})
	if err = errors.Join(err, d.Each(file, func(e Entry) { all = append(all, e) })); err != nil {
		return nil, nil, err
	}
	if want := slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return !slices.Contains(keys, e.Key) }); !slices.Equal(found, want) {
		t.Fatalf("the keys %v have %d entries, and %d were found", keys, len(want), len(found))
	}
	return d, all, nil
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, blockEntries, blockEntries + 1, 20000} {
		for _, distinct := range []uint64{1, 5, 3000, math.MaxUint64} {
			spans, entries := sample(random, count, distinct)
			data := Encode("c", spans, entries)
			for round := range 20 {
				keys := []uint64{random.Uint64(), random.Uint64N(4), math.MaxUint64}[:round%4]
				for i := 0; i < round/2 && count > 0; i++ {
					keys = append(keys, entries[random.IntN(len(entries))].Key, entries[random.IntN(len(entries))&^(blockEntries-1)].Key)
				}
				d, all, err := read(t, data, keys)
				if err != nil || d.Column != "c" || !slices.Equal(d.Spans, spans) || !slices.Equal(all, entries) {
					t.Fatalf("%d entries of %d keys were read back otherwise: %v", count, distinct, err)
				}
			}
		}
	}
}

func TestEveryDamageIsSeen(t *testing.T) {
	spans, entries := sample(rand.New(rand.NewPCG(3, 4)), 40, 1000)
	data := Encode("c", spans, entries)
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		for _, bad := range [][]byte{flipped, data[:i], append(slices.Clone(data), 0)} {
			if _, _, err := read(t, bad, nil); !errors.Is(err, ErrDamaged) {
				t.Fatalf("damage at byte %d gave %v", i, err)
			}
		}
	}
}

// reseal gives a file the checksums that its bytes call for, so that the fuzzer gets past them.
func reseal(data []byte) []byte {
	if len(data) < headerSize {
		return data
	}
	data = slices.Clone(data)
	end := min(headerSize+int(binary.LittleEndian.Uint32(data[len(magic):])), len(data))
	binary.LittleEndian.PutUint32(data[len(magic)+4:], checksum(data[headerSize:end]))
	return data
}

func FuzzRead(f *testing.F) {
	for _, count := range []int{0, 3, 30} {
		spans, entries := sample(rand.New(rand.NewPCG(5, 6)), count, 10)
		f.Add(Encode("c", spans, entries), uint64(1))
	}
	f.Fuzz(func(t *testing.T, data []byte, key uint64) {
		data = reseal(data)
		file := bytes.NewReader(data)
		d, err := ReadDirectory(file, file.Size())
		if err == nil {
			for i, b := range d.blocks {
				d.blocks[i].hash = checksum(data[b.offset:][:b.length])
			}
			err = d.Each(file, func(e Entry) { _ = d.Spans[e.Span] })
		}
		if _, _, whole := read(t, data, []uint64{key, key + 2}); err != nil && !errors.Is(err, ErrDamaged) || whole != nil && !errors.Is(whole, ErrDamaged) {
			t.Fatal(err, whole)
		}
	})
}
