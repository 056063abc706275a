// Package warehouse is the gateway's own catalog. It has the schema public, and no tables.
package warehouse

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
)

const publicSchema = "public"

// Type returns the type of the built-in catalog.
func Type() catalog.Type {
	return catalog.Type{Name: "warehouse", New: func() catalog.Plugin { return plugin{} }}
}

type plugin struct{}

func (plugin) Initialize(string, catalog.Options) error { return nil }

func (plugin) DefaultNamespace() string { return publicSchema }

func (plugin) Namespaces(context.Context) ([]string, error) { return []string{publicSchema}, nil }

func (plugin) Tables(context.Context, string) ([]string, error) { return nil, nil }

func (plugin) Table(context.Context, string, string) (plan.Table, error) { return nil, nil }

func (plugin) Close() error { return nil }
