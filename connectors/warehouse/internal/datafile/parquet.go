// Package datafile reads and writes the default catalog's Parquet files, and gathers their statistics.
package datafile

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// Column is a column of a file. Its values lie there as package batch holds them, so that none is lost.
type Column struct {
	// ID is the Parquet field id, by which the column is found again.
	ID   int
	Type types.Type
}

// Types returns the columns' types.
func Types(columns []Column) []types.Type {
	all := make([]types.Type, len(columns))
	for i, c := range columns {
		all[i] = c.Type
	}
	return all
}

func (c Column) node() (schema.Node, error) {
	var logical schema.LogicalType = schema.NoLogicalType{}
	physical, length := parquet.Types.ByteArray, -1
	switch t := batch.ArrowType(c.Type).(type) {
	case *arrow.BooleanType:
		physical = parquet.Types.Boolean
	case *arrow.Int16Type:
		physical, logical = parquet.Types.Int32, schema.NewIntLogicalType(16, true)
	case *arrow.Int32Type:
		physical = parquet.Types.Int32
	case *arrow.Date32Type:
		physical, logical = parquet.Types.Int32, schema.DateLogicalType{}
	case *arrow.Int64Type:
		physical = parquet.Types.Int64
	case *arrow.Float32Type:
		physical = parquet.Types.Float
	case *arrow.Float64Type:
		physical = parquet.Types.Double
	case *arrow.Decimal64Type:
		physical, logical = parquet.Types.Int64, schema.NewDecimalLogicalType(t.Precision, t.Scale)
	case *arrow.Decimal128Type:
		physical, logical, length = parquet.Types.FixedLenByteArray, schema.NewDecimalLogicalType(t.Precision, t.Scale), arrow.Decimal128SizeBytes
	case *arrow.StringType:
		logical = schema.StringLogicalType{}
	}
	return schema.NewPrimitiveNodeLogical("c"+strconv.Itoa(c.ID), parquet.Repetitions.Optional, logical, physical, length, int32(c.ID))
}
