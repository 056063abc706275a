package execute

import "github.com/pgweir/pgweir/catalog"

// meteredRows counts the rows that go from a source straight to the client.
type meteredRows struct {
	catalog.WireRows
	meter *catalog.Meter
}

func (m meteredRows) Next() ([][]byte, error) {
	row, err := m.WireRows.Next()
	if err == nil {
		read := catalog.Traffic{Rows: 1}
		for _, value := range row {
			read.Bytes += int64(len(value))
		}
		m.meter.Add(read)
	}
	return row, err
}
