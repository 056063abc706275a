package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/hive"
	"github.com/pgweir/pgweir/connectors/iceberg"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const defaultConfigFile = "gateway.toml"

// config is what gateway.toml says.
type config struct {
	file  string
	lines keyLines
	// extensions is nil if the file does not choose.
	extensions       []string
	extensionOptions map[string]map[string]string
	defaultCatalog   string
	settings         map[string]string
	catalogs         []catalog.Definition
}

// readConfig reads a file or, if none is named, the default one if that exists.
func readConfig(file string) (*config, error) {
	c := &config{file: cmp.Or(file, defaultConfigFile), defaultCatalog: catalog.BuiltinName}
	data, err := os.ReadFile(c.file)
	if file == "" && errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		line := 0
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		return nil, fmt.Errorf("%s:%d: %s", c.file, line, strings.TrimPrefix(err.Error(), "toml: "))
	}
	c.lines = findKeyLines(data)
	readers := map[string]func(any) error{
		"extensions": c.readExtensions, "default_catalog": c.readDefaultCatalog, "catalogs": c.readCatalogs, "catalog": c.readLoneCatalog,
		optionsKey: c.readExtensionOptions, settingsKey: c.readSettings,
	}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		read, known := readers[key]
		if !known {
			return nil, c.fault(fmt.Errorf("unknown key %q; the keys are: %s", key, strings.Join(slices.Sorted(maps.Keys(readers)), ", ")), key)
		}
		if err := read(document[key]); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// fault puts an error at the line of a key.
func (c *config) fault(err error, path ...string) error {
	if c.lines == nil {
		return err
	}
	cause := sqlerr.From(err)
	return fmt.Errorf("%s:%d: %s", c.file, c.lines.find(path), strings.TrimSpace(strings.Join(
		slices.DeleteFunc([]string{cause.Message, cause.Detail, cause.Hint}, func(s string) bool { return s == "" }), "\n  ")))
}

func (c *config) readExtensions(value any) error {
	items, ok := value.([]any)
	c.extensions = []string{}
	for _, item := range items {
		name, isText := item.(string)
		c.extensions, ok = append(c.extensions, name), ok && isText
	}
	if !ok {
		return c.fault(errors.New(`extensions must be a list of names, such as ["catalogs"]`), "extensions")
	}
	return nil
}

func (c *config) readDefaultCatalog(value any) (err error) {
	c.defaultCatalog, err = c.text(value, "default_catalog")
	return err
}

func (c *config) readCatalogs(value any) error {
	blocks, ok := value.(map[string]any)
	if !ok {
		return c.fault(errors.New("each catalog must be a table, as in [catalogs.shop]"), "catalogs")
	}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		d, err := c.readCatalog(name, blocks[name], "catalogs", name)
		if err != nil {
			return err
		}
		c.catalogs = append(c.catalogs, d)
	}
	return nil
}

// readLoneCatalog reads [catalog], which is named after its type.
func (c *config) readLoneCatalog(value any) error {
	d, err := c.readCatalog(hive.Type().Name, value, "catalog")
	d.Name = d.Type
	c.catalogs = append(c.catalogs, d)
	return err
}

// typeOf returns the type that a catalog gives, or that its options imply.
func typeOf(options catalog.Options) string {
	switch {
	case options["type"] != "":
		return strings.ToLower(options["type"])
	case options["meta_store_address"]+options["metastore_address"] != "":
		return hive.Type().Name
	case strings.HasPrefix(options["url"], "s3://") || options["catalog_type"] != "":
		return iceberg.Type().Name
	}
	return ""
}

func (c *config) readCatalog(name string, value any, path ...string) (catalog.Definition, error) {
	d := catalog.Definition{Name: name, Options: catalog.Options{}, Origin: catalog.FromConfig}
	block, ok := value.(map[string]any)
	if !ok {
		return d, c.fault(errors.New("each catalog must be a table, as in [catalogs.shop]"), path...)
	}
	for _, key := range slices.Sorted(maps.Keys(block)) {
		text, err := c.text(block[key], append(path, key)...)
		if err != nil {
			return d, err
		}
		option := strings.ToLower(key)
		if _, repeated := d.Options[option]; repeated {
			return d, c.fault(fmt.Errorf("option %q is given more than once", option), append(path, key)...)
		}
		d.Options[option] = text
	}
	if d.Type = typeOf(d.Options); d.Type == "" {
		return d, c.fault(fmt.Errorf("catalog %q needs a type", name), path...)
	}
	delete(d.Options, "type")
	return d, nil
}

// text returns a string, number or Boolean as text, with the environment's variables put in.
func (c *config) text(value any, path ...string) (string, error) {
	switch value.(type) {
	case string, int64, float64, bool:
	default:
		return "", c.fault(fmt.Errorf("%s must be a string, a number or a Boolean", path[len(path)-1]), path...)
	}
	text, err := catalog.ExpandVariables(fmt.Sprint(value))
	if err != nil {
		return "", c.fault(err, path...)
	}
	return text, nil
}

// mount mounts the static catalogs, and chooses the default one.
func (c *config) mount(manager *catalog.Manager) error {
	for _, d := range c.catalogs {
		err := manager.Create(d)
		if option, ok := errors.AsType[*catalog.OptionError](err); ok {
			return c.fault(err, "catalogs", d.Name, option.Key)
		}
		if sqlerr.Is(err, sqlerr.DuplicateDatabase) && d.Name != catalog.BuiltinName {
			err = sqlerr.From(err).WithHint("CREATE CATALOG made it. Rename this one, or start without it and drop the other.")
		}
		if err != nil {
			return c.fault(err, "catalogs", d.Name)
		}
	}
	if err := manager.SetDefault(c.defaultCatalog); err != nil {
		return c.fault(err, "default_catalog")
	}
	return nil
}
