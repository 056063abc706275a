// Package api_test holds the exported Go API to its record, by apidiff.
package api_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"flag"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const module, record = "github.com/pgweir/pgweir", "testdata/api.zst"

var update = flag.Bool("update", false, "record additions to the API")

func TestAPIIsAsRecorded(t *testing.T) {
	current := public(t)
	changes := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: read(t)}, &apidiff.Module{Path: module, Packages: current}).Changes
	for _, change := range changes {
		if !change.Compatible {
			t.Errorf("this breaks programs written against a release: %s", change.Message)
		} else if !*update {
			t.Errorf("%s\nIf every later release is to keep that, run make api. If not, put it in an internal package.", change.Message)
		}
	}
	if *update && len(changes) > 0 && !t.Failed() {
		write(t, current)
	}
}

// public loads the packages that another module can import.
func public(t *testing.T) (all []*types.Package) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes}, module+"/...")
	harness.Must(t, err)
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		if len(p.GoFiles) > 0 && p.Name != "main" && !slices.Contains(strings.Split(p.PkgPath, "/"), "internal") {
			all = append(all, p.Types)
		}
	}
	return all
}

// recorded is a package's export data. The record is a list of them, as gob under zstd, since they repeat each other's types.
type recorded struct {
	Path string
	Data []byte
}

func read(t *testing.T) (all []*types.Package) {
	packed, err := os.ReadFile(record)
	if *update && errors.Is(err, os.ErrNotExist) {
		return nil
	}
	harness.Must(t, err)
	unpacked, err := zstd.NewReader(bytes.NewReader(packed))
	harness.Must(t, err)
	defer unpacked.Close()
	var list []recorded
	harness.Must(t, gob.NewDecoder(unpacked).Decode(&list))
	for _, r := range list {
		p, err := gcexportdata.Read(bytes.NewReader(r.Data), token.NewFileSet(), map[string]*types.Package{}, r.Path)
		harness.Must(t, err)
		all = append(all, p)
	}
	return all
}

func write(t *testing.T, all []*types.Package) {
	var list []recorded
	for _, p := range all {
		var data bytes.Buffer
		harness.Must(t, gcexportdata.Write(&data, token.NewFileSet(), p)) // an empty set of files keeps paths out
		list = append(list, recorded{p.Path(), data.Bytes()})
	}
	var packed bytes.Buffer
	w, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	harness.Must(t, err)
	harness.Must(t, errors.Join(gob.NewEncoder(w).Encode(list), w.Close()))
	harness.Must(t, os.WriteFile(record, packed.Bytes(), 0o600))
}
