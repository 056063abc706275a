package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// registryBucket maps the name of each catalog that SQL made to its record.
const registryBucket = "catalogs"

type record struct {
	ID      string  `json:"id"`
	Type    string  `json:"type"`
	Options Options `json:"options"`
}

func readRegistry(s *store.Store) ([]Definition, error) {
	var definitions []Definition
	err := s.Each(registryBucket, func(name string, value []byte) error {
		var r record
		if err := json.Unmarshal(value, &r); err != nil {
			return fmt.Errorf("the stored definition of catalog %q is damaged: %w", name, err)
		}
		definitions = append(definitions, Definition{Name: name, ID: cmp.Or(r.ID, name), Type: r.Type, Options: r.Options, Origin: FromSQL})
		return nil
	})
	return definitions, err
}

// writeRegistry removes one catalog and adds another in one step. Either may be absent.
func writeRegistry(s *store.Store, removed string, added *Definition) error {
	err := s.Update(registryBucket, func(b store.Bucket) error {
		if err := b.Delete(removed); err != nil || added == nil {
			return err
		}
		value, err := json.Marshal(record{ID: added.ID, Type: added.Type, Options: added.Options})
		if err != nil {
			return err
		}
		return b.Put(added.Name, value)
	})
	if err != nil {
		return sqlerr.New(sqlerr.IOError, "could not write the catalog registry: %w", err)
	}
	return nil
}
