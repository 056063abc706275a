// Package metastore is a client of Hive's Thrift metastore, from version 2.3 on.
package metastore

import (
	"context"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hms "github.com/beltran/gohive/hive_metastore"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Client is safe for concurrent use.
type Client struct {
	catalog, address string
	compact          bool
	idle             chan *connection
}

type connection struct {
	net.Conn
	*hms.ThriftHiveMetastoreClient
}

// Call is some work on one connection.
type Call func(*hms.ThriftHiveMetastoreClient) error

// ParseAddress reads host:port, with or without thrift://. The port may be left out.
func ParseAddress(text string) (address string, ok bool) {
	address = strings.TrimSuffix(strings.TrimPrefix(text, "thrift://"), "/")
	if !strings.Contains(address, ":") {
		address += ":9083"
	}
	host, port, err := net.SplitHostPort(address)
	return address, err == nil && host != "" && port != "" && strings.Trim(port, "0123456789") == "" && !strings.ContainsAny(host, "/@,")
}

// ParseProtocol reads the name of a Thrift protocol. None means binary.
func ParseProtocol(text string) (compact, ok bool) {
	text = strings.ToLower(text)
	return text == "compact", text == "" || text == "binary" || text == "compact"
}

// New contacts nothing.
func New(catalogName, address string, compact bool) *Client {
	return &Client{catalog: catalogName, address: address, compact: compact, idle: make(chan *connection, 4)}
}

// Close ends the idle connections.
func (c *Client) Close() {
	for {
		select {
		case conn := <-c.idle:
			_ = conn.Close() // it has nothing to say
		default:
			return
		}
	}
}

// Read runs a call that may be repeated, as it is if the server has closed an idle connection.
func (c *Client) Read(ctx context.Context, call Call) error {
	select {
	case conn := <-c.idle:
		if err := c.run(ctx, conn, call); !sqlerr.Is(err, sqlerr.ConnectionFailure) {
			return err
		}
	default:
	}
	return c.Write(ctx, call)
}

// Write runs a call once, on a new connection.
func (c *Client) Write(ctx context.Context, call Call) error {
	socket, err := (&net.Dialer{Timeout: 5 * time.Second}).DialContext(ctx, "tcp", c.address)
	if ctx.Err() != nil && err != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return sqlerr.New(sqlerr.SqlclientUnableToEstablishSqlconnection, "could not connect to the metastore of catalog %q: %v", c.catalog, err)
	}
	config := &thrift.TConfiguration{SocketTimeout: 2 * time.Minute}
	transport := thrift.NewTBufferedTransport(thrift.NewTSocketFromConnConf(socket, config), 32<<10)
	var protocol thrift.TProtocol = thrift.NewTBinaryProtocolConf(transport, config)
	if c.compact {
		protocol = thrift.NewTCompactProtocolConf(transport, config)
	}
	return c.run(ctx, &connection{socket, hms.NewThriftHiveMetastoreClient(thrift.NewTStandardClient(protocol, protocol))}, call)
}

func (c *Client) run(ctx context.Context, conn *connection, call Call) error {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err := call(conn.ThriftHiveMetastoreClient)
	if intact := stop() && err == nil; intact {
		select {
		case c.idle <- conn:
			return nil
		default:
		}
	}
	_ = conn.Close() // nothing more is sent
	failure, fromThrift := errors.AsType[thrift.TException](err)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	} else if !fromThrift {
		return err
	}
	switch failure.TExceptionType() {
	case thrift.TExceptionTypeCompiled, thrift.TExceptionTypeApplication:
		message := failure.Error()
		if worded, ok := failure.(interface{ GetMessage() string }); ok {
			message = worded.GetMessage()
		}
		return sqlerr.New(sqlerr.SystemError, "the metastore of catalog %q says: %s", c.catalog, message)
	}
	return sqlerr.New(sqlerr.ConnectionFailure, "lost the connection to the metastore of catalog %q: %v", c.catalog, err).
		WithHint("The metastore must speak Thrift in the catalog's THRIFT_PROTOCOL, without SASL or TLS.")
}

// Is reports whether err is one of the metastore's exceptions, inside a Call.
func Is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// Databases lists the databases.
func (c *Client) Databases(ctx context.Context) (names []string, _ error) {
	err := c.Read(ctx, func(m *hms.ThriftHiveMetastoreClient) (err error) {
		names, err = m.GetAllDatabases(ctx)
		return err
	})
	return names, err
}

// isStored reports whether the metastore could have a name, which it would look up in lower case, and as a pattern.
func isStored(name string) bool {
	return name != "" && name == strings.ToLower(name) && !strings.ContainsAny(name, "*|@#")
}

// Tables lists a database, and nothing if there is none.
func (c *Client) Tables(ctx context.Context, database string) (names []string, _ error) {
	if !isStored(database) {
		return nil, nil
	}
	err := c.Read(ctx, func(m *hms.ThriftHiveMetastoreClient) (err error) {
		if names, err = m.GetAllTables(ctx, database); err != nil {
			if _, missing := m.GetDatabase(ctx, database); Is[*hms.NoSuchObjectException](missing) {
				return nil
			}
		}
		return err
	})
	return names, err
}

// Table returns nil if there is no table of exactly this name.
func (c *Client) Table(ctx context.Context, database, name string) (table *hms.Table, _ error) {
	if !isStored(database) || !isStored(name) {
		return nil, nil
	}
	err := c.Read(ctx, func(m *hms.ThriftHiveMetastoreClient) (err error) {
		table, err = GetTable(ctx, m, database, name)
		return err
	})
	return table, err
}

// GetTable is Client.Table inside a Call.
func GetTable(ctx context.Context, m *hms.ThriftHiveMetastoreClient, database, name string) (*hms.Table, error) {
	request := hms.NewGetTableRequest()
	request.DbName, request.TblName = database, name
	result, err := m.GetTableReq(ctx, request)
	if Is[*hms.NoSuchObjectException](err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return result.GetTable(), nil
}

// The parameters of an Iceberg table.
const (
	TableType        = "table_type"
	MetadataLocation = "metadata_location"
)

// IsIceberg reports whether a table's parameters, in a metastore or in Glue, are an Iceberg table's.
func IsIceberg(parameters map[string]string) bool {
	return strings.EqualFold(parameters[TableType], "iceberg")
}
