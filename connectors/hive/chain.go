package hive

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/batch"
)

// chain reads files one after another. It numbers only the rows that it returns, since nothing refers to a row here.
type chain struct {
	files   []dataFile
	open    func(dataFile) (batch.Reader, error)
	current batch.Reader
	rows    int64
}

func (c *chain) Row() int64 { return c.rows }

func (c *chain) Next() (_ arrow.RecordBatch, err error) {
	for ; len(c.files) > 0; c.files = c.files[1:] {
		if c.current == nil {
			if c.current, err = c.open(c.files[0]); err != nil {
				return nil, err
			}
		}
		rows, err := c.current.Next()
		if err == nil {
			c.rows += rows.NumRows()
		}
		if !errors.Is(err, io.EOF) {
			return rows, err
		}
		c.Close()
	}
	return nil, io.EOF
}

func (c *chain) Close() {
	if c.current != nil {
		c.current.Close()
		c.current = nil
	}
}
