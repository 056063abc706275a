package duck

/*
#include <stdlib.h>
void pgweirFree(void *);
void pgweirScalar(void *, void *, void *);
void pgweirBind(void *);
void pgweirInit(void *);
void pgweirInitThread(void *);
void pgweirScan(void *, void *);
*/
import "C"

import (
	"fmt"
	"runtime"
	"runtime/cgo"
	"strings"
	"unsafe"

	api "github.com/duckdb/duckdb-go-bindings"
)

// ScalarFunc fills out with a value for each row of args. Several threads may call it at once.
type ScalarFunc func(args Chunk, out Vector) error

// Table is what a table function returns for one argument.
type Table struct {
	// Types are those of the columns c1, c2….
	Types []string
	Rows  float64
	// Shared says that several threads may scan it at once.
	Shared bool
	// Start begins a scan, and returns what each thread calls to join it.
	Start func() (join func() Fill, err error)
}

// Fill writes the next rows and returns their number, or 0 at the end.
type Fill func(Chunk) (int, error)

// RegisterScalar adds a function that takes any arguments, and sees NULLs.
func (db *DB) RegisterScalar(name, resultType string, volatile bool, call ScalarFunc) error {
	f := api.CreateScalarFunction()
	defer api.DestroyScalarFunction(&f)
	api.ScalarFunctionSetName(f, name)
	withType("ANY", func(t api.LogicalType) { api.ScalarFunctionSetVarargs(f, t) })
	withType(resultType, func(t api.LogicalType) { api.ScalarFunctionSetReturnType(f, t) })
	api.ScalarFunctionSetSpecialHandling(f)
	if volatile {
		api.ScalarFunctionSetVolatile(f)
	}
	api.ScalarFunctionSetExtraInfo(f, box(call), C.pgweirFree)
	api.ScalarFunctionSetFunction(f, C.pgweirScalar)
	if api.RegisterScalarFunction(db.conn, f) != api.StateSuccess {
		return &Error{"cannot register " + name}
	}
	return nil
}

// RegisterTable adds a table function of one BIGINT.
func (db *DB) RegisterTable(name string, find func(id int64) Table) error {
	f := api.CreateTableFunction()
	defer api.DestroyTableFunction(&f)
	api.TableFunctionSetName(f, name)
	withType("BIGINT", func(t api.LogicalType) { api.TableFunctionAddParameter(f, t) })
	api.TableFunctionSetExtraInfo(f, box(find), C.pgweirFree)
	api.TableFunctionSetBind(f, C.pgweirBind)
	api.TableFunctionSetInit(f, C.pgweirInit)
	api.TableFunctionSetLocalInit(f, C.pgweirInitThread)
	api.TableFunctionSetFunction(f, C.pgweirScan)
	if api.RegisterTableFunction(db.conn, f) != api.StateSuccess {
		return &Error{"cannot register " + name}
	}
	return nil
}

func withType(name string, use func(api.LogicalType)) {
	var t api.LogicalType
	var width, scale uint8
	if elem, isList := strings.CutSuffix(name, "[]"); isList {
		withType(elem, func(elem api.LogicalType) { t = api.CreateListType(elem) })
	} else if _, err := fmt.Sscanf(name, "DECIMAL(%d,%d)", &width, &scale); err == nil {
		t = api.CreateDecimalType(width, scale)
	} else {
		t = api.CreateLogicalType(map[string]api.Type{
			"ANY": api.TypeAny, "BOOLEAN": api.TypeBoolean, "SMALLINT": api.TypeSmallInt, "INTEGER": api.TypeInteger,
			"BIGINT": api.TypeBigInt, "FLOAT": api.TypeFloat, "DOUBLE": api.TypeDouble, "DATE": api.TypeDate,
			"VARCHAR": api.TypeVarchar, "BLOB": api.TypeBlob,
		}[name])
	}
	defer api.DestroyLogicalType(&t)
	use(t)
}

// box gives DuckDB a Go value to keep, until it calls pgweirFree.
func box(value any) unsafe.Pointer {
	p := C.malloc(C.size_t(unsafe.Sizeof(cgo.Handle(0))))
	*(*cgo.Handle)(p) = cgo.NewHandle(value)
	return p
}

func unbox[T any](p unsafe.Pointer) T { return (*cgo.Handle)(p).Value().(T) }

//export pgweirFree
func pgweirFree(p unsafe.Pointer) {
	(*cgo.Handle)(p).Delete()
	C.free(p)
}

// protect runs the body of a callback. A panic must not unwind into C++.
func protect[Info any](info Info, setError func(Info, string), body func() error) {
	defer func() {
		if r := recover(); r != nil {
			setError(info, fmt.Sprint("panic: ", r))
		}
	}()
	if err := body(); err != nil {
		setError(info, err.Error())
	}
}

//export pgweirScalar
func pgweirScalar(p, args, out unsafe.Pointer) {
	info := api.FunctionInfo{Ptr: p}
	protect(info, api.ScalarFunctionSetError, func() error {
		chunk := Chunk{api.DataChunk{Ptr: args}}
		return unbox[ScalarFunc](api.ScalarFunctionGetExtraInfo(info))(chunk, Vector{api.Vector{Ptr: out}, chunk.Len()})
	})
}

//export pgweirBind
func pgweirBind(p unsafe.Pointer) {
	info := api.BindInfo{Ptr: p}
	protect(info, api.BindSetError, func() error {
		id := api.BindGetParameter(info, 0)
		defer api.DestroyValue(&id)
		table := unbox[func(int64) Table](api.BindGetExtraInfo(info))(api.GetInt64(id))
		for i, name := range table.Types {
			withType(name, func(t api.LogicalType) { api.BindAddResultColumn(info, fmt.Sprint("c", i+1), t) })
		}
		const maxRows = 1e15
		api.BindSetCardinality(info, api.IdxT(min(table.Rows, maxRows)), false)
		api.BindSetBindData(info, box(table), C.pgweirFree)
		return nil
	})
}

//export pgweirInit
func pgweirInit(p unsafe.Pointer) {
	info := api.InitInfo{Ptr: p}
	protect(info, api.InitSetError, func() error {
		table, threads := unbox[Table](api.InitGetBindData(info)), 1
		if table.Shared {
			threads = runtime.GOMAXPROCS(0)
		}
		join, err := table.Start()
		if err == nil {
			api.InitSetMaxThreads(info, api.IdxT(threads))
			api.InitSetInitData(info, box(join), C.pgweirFree)
		}
		return err
	})
}

// pgweirInitThread makes room for a thread's Fill, since it cannot see the scan to join it.
//
//export pgweirInitThread
func pgweirInitThread(p unsafe.Pointer) {
	api.InitSetInitData(api.InitInfo{Ptr: p}, box(new(Fill)), C.pgweirFree)
}

//export pgweirScan
func pgweirScan(p, out unsafe.Pointer) {
	info, chunk := api.FunctionInfo{Ptr: p}, api.DataChunk{Ptr: out}
	protect(info, api.FunctionSetError, func() error {
		fill := unbox[*Fill](api.FunctionGetLocalInitData(info))
		if *fill == nil {
			*fill = unbox[func() Fill](api.FunctionGetInitData(info))()
		}
		n, err := (*fill)(Chunk{chunk})
		api.DataChunkSetSize(chunk, api.IdxT(n))
		return err
	})
}
