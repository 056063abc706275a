package registry

import (
	"context"
	"slices"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"
	hms "github.com/beltran/gohive/hive_metastore"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Hive is a catalog in a Hive metastore.
type Hive struct {
	Site
	Client *metastore.Client
}

type hiveCalls = hms.ThriftHiveMetastoreClient

func (h *Hive) Close() {
	h.Client.Close()
	h.Stores.Close()
}

func (*Hive) CheckName(name string) error { return checkLowerCase(name) }

func (h *Hive) Namespaces(ctx context.Context) ([]string, error) { return h.Client.Databases(ctx) }

func (h *Hive) Tables(ctx context.Context, namespace string) (names []string, _ error) {
	all, err := h.Client.Tables(ctx, namespace)
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(all, 100) {
		request := hms.NewGetTablesRequest()
		request.DbName, request.TblNames = namespace, some
		var found *hms.GetTablesResult_
		if err := h.Client.Read(ctx, func(m *hiveCalls) (err error) {
			found, err = m.GetTableObjectsByNameReq(ctx, request)
			return err
		}); err != nil {
			return nil, err
		}
		for _, t := range found.GetTables() {
			if metastore.IsIceberg(t.Parameters) {
				names = append(names, t.TableName)
			}
		}
	}
	return names, nil
}

func (h *Hive) Load(ctx context.Context, name Name) (*tablemeta.State, error) {
	t, err := h.Client.Table(ctx, name.Namespace, name.Table)
	if t == nil || !metastore.IsIceberg(t.Parameters) {
		return nil, err
	}
	return h.Open(ctx, name, t.Parameters[metastore.MetadataLocation])
}

func (h *Hive) CreateNamespace(ctx context.Context, namespace string) error {
	return h.Client.Write(ctx, func(m *hiveCalls) error {
		database := &hms.Database{Name: namespace, LocationUri: h.folderOf(namespace)}
		if database.LocationUri == "" { // the field cannot be left out, and an empty one is refused
			warehouse, err := m.GetDatabase(ctx, h.DefaultNamespace())
			if err != nil {
				return err
			}
			database.LocationUri = Site{Warehouse: warehouse.LocationUri}.folderOf(namespace)
		}
		return m.CreateDatabase(ctx, database)
	})
}

func (h *Hive) DropNamespace(ctx context.Context, namespace string) error {
	return h.Client.Write(ctx, func(m *hiveCalls) error { return m.DropDatabase(ctx, namespace, false, false) })
}

func (h *Hive) Stage(ctx context.Context, name Name, d Definition) (*tablemeta.State, error) {
	var database *hms.Database
	if err := h.Client.Read(ctx, func(m *hiveCalls) (err error) {
		if other, err := metastore.GetTable(ctx, m, name.Namespace, name.Table); err != nil {
			return err
		} else if other != nil {
			return sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", name.Table).WithDetail("The metastore has a table of this name.")
		}
		database, err = m.GetDatabase(ctx, name.Namespace)
		return err
	}); err != nil {
		return nil, err
	}
	return h.stage(name, d, database.LocationUri)
}

func (h *Hive) Commit(ctx context.Context, name Name, base *tablemeta.State, updates []icetable.Update) error {
	return commitByPointer(ctx, base, updates, func(next *tablemeta.State, file string) error {
		return h.Client.Write(ctx, func(m *hiveCalls) error {
			if base.File == "" {
				return register(ctx, m, name, next, file)
			}
			unlock, err := lock(ctx, m, name)
			if err != nil {
				return err
			}
			defer unlock()
			t, err := metastore.GetTable(ctx, m, name.Namespace, name.Table)
			if err != nil {
				return err
			} else if t == nil || t.Parameters[metastore.MetadataLocation] != base.File {
				return ErrLost
			}
			t.Parameters = pointTo(file, t.Parameters)
			// A metastore may refuse any change to its columns but new ones at the end.
			if columns := hiveColumns(next); t.Sd != nil && len(columns) >= len(t.Sd.Cols) &&
				slices.EqualFunc(t.Sd.Cols, columns[:len(t.Sd.Cols)], func(a, b *hms.FieldSchema) bool { return a.Type == b.Type }) {
				t.Sd.Cols = columns
			}
			// Newer metastores check the expected value themselves, which also orders us with writers that take no lock.
			err = m.AlterTableWithEnvironmentContext(ctx, name.Namespace, name.Table, t, &hms.EnvironmentContext{Properties: map[string]string{
				"DO_NOT_UPDATE_STATS": "true", "expected_parameter_key": metastore.MetadataLocation, "expected_parameter_value": base.File,
			}})
			if err != nil && strings.Contains(err.Error(), "The table has been modified") {
				return ErrLost
			}
			return err
		})
	})
}

func hiveColumns(state *tablemeta.State) (columns []*hms.FieldSchema) {
	for _, f := range state.CurrentSchema().Fields() {
		columns = append(columns, &hms.FieldSchema{Name: f.Name, Type: hiveType(f.Type), Comment: f.Doc})
	}
	return columns
}

func register(ctx context.Context, m *hiveCalls, name Name, state *tablemeta.State, file string) error {
	t := hms.NewTable()
	t.DbName, t.TableName, t.TableType, t.Owner, t.Parameters = name.Namespace, name.Table, "EXTERNAL_TABLE", "pgweir", pointTo(file, nil)
	t.Sd = &hms.StorageDescriptor{
		Cols: hiveColumns(state), Location: state.Location(),
		InputFormat: "org.apache.hadoop.mapred.FileInputFormat", OutputFormat: "org.apache.hadoop.mapred.FileOutputFormat",
		SerdeInfo: &hms.SerDeInfo{SerializationLib: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"},
	}
	err := m.CreateTable(ctx, t)
	if metastore.Is[*hms.AlreadyExistsException](err) {
		return ErrLost
	}
	return err
}

// lockPatience is how long a commit waits for the metastore's lock on its table, as Java's Iceberg does.
const lockPatience = 3 * time.Minute

func lock(ctx context.Context, m *hiveCalls, name Name) (unlock func(), _ error) {
	component, request := hms.NewLockComponent(), hms.NewLockRequest()
	component.Type, component.Level, component.Dbname, component.Tablename = hms.LockType_EXCLUSIVE, hms.LockLevel_TABLE, name.Namespace, &name.Table
	request.Component, request.User, request.Hostname = []*hms.LockComponent{component}, "pgweir", "pgweir"
	held, err := m.Lock(ctx, request)
	if err != nil {
		return nil, err
	}
	id := held.Lockid
	unlock = func() { _ = m.Unlock(ctx, &hms.UnlockRequest{Lockid: id}) } // the metastore expires what is left
	for start := time.Now(); err == nil && held.State == hms.LockState_WAITING && time.Since(start) < lockPatience; {
		time.Sleep(min(10*time.Millisecond+time.Since(start)/4, time.Second))
		held, err = m.CheckLock(ctx, &hms.CheckLockRequest{Lockid: id})
	}
	if err == nil && held.State != hms.LockState_ACQUIRED {
		err = sqlerr.New(sqlerr.LockNotAvailable, "could not obtain the metastore's lock on table %s", name)
	}
	if err != nil {
		unlock()
	}
	return unlock, err
}

func (h *Hive) Drop(ctx context.Context, name Name) error {
	return h.Client.Write(ctx, func(m *hiveCalls) error { return m.DropTable(ctx, name.Namespace, name.Table, false) })
}

func (h *Hive) CheckDropNamespace(ctx context.Context, namespace string) error {
	all, err := h.Client.Tables(ctx, namespace)
	if err != nil {
		return err
	}
	ours, err := h.Tables(ctx, namespace)
	if err == nil && len(all) > len(ours) {
		return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because other objects depend on it", namespace).
			WithDetail("The metastore has tables in it that are no Iceberg tables.")
	}
	return err
}
