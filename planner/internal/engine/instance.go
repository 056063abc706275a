package engine

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/planner/internal/engine/lower"
)

// instance is one DuckDB, with what has been set and registered in it.
type instance struct {
	db        *duck.DB
	settings  map[string]string
	functions map[string]bool
	// running is the program that callbacks belong to.
	running atomic.Pointer[run]
}

func openInstance(spillDir string) (*instance, error) {
	db, err := duck.Open(map[string]string{
		"autoinstall_known_extensions": "false", "autoload_known_extensions": "false",
		"threads": "1", "temp_directory": spillDir,
	})
	if err != nil {
		return nil, translate(err)
	}
	i := &instance{db: db, settings: map[string]string{"threads": "1"}, functions: map[string]bool{}}
	err = db.RegisterTable(lower.FeedFunction, func(id int64) duck.Table { return i.running.Load().table(int(id)) })
	for _, setting := range [][2]string{
		{"enable_external_access", "false"},
		// The buffer fills before the first row leaves.
		{"streaming_buffer_size", "64KB"},
	} {
		if err == nil {
			err = i.set(setting[0], setting[1])
		}
	}
	if err != nil {
		db.Close()
		return nil, translate(err)
	}
	return i, nil
}

// set changes a setting. Its value is never a user's text.
func (i *instance) set(name, value string) error {
	if i.settings[name] == value {
		return nil
	}
	i.settings[name] = value
	return i.db.Exec(context.Background(), fmt.Sprintf("SET %s = '%s'", name, value))
}

// register adds the function through which a kernel is called, on its first use.
func (i *instance) register(k lower.Kernel) error {
	if i.functions[k.Function] {
		return nil
	}
	i.functions[k.Function] = true
	return i.db.RegisterScalar(k.Function, k.Result, k.Volatile, func(args duck.Chunk, out duck.Vector) error {
		return i.running.Load().call(args, out)
	})
}
