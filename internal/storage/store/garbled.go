package store

import (
	"context"
	"errors"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

var errGarbled = errors.New("a stored value is damaged")

// packedColumns names, by table, the column that holds zstd. Its checksum shows damage
// inside a value, which SQLite's own check does not see.
var packedColumns = map[string]string{"evidence": "body", "edition_blocks": "data", "cache": "value"}

// unpackColumn also takes a value that is no longer a blob for damage, since one bit of a row tells a blob from text.
func unpackColumn(value any) ([]byte, error) {
	body, isBlob := value.([]byte)
	unpacked, err := packed.Unpack(body)
	if err != nil || (!isBlob && value != nil) {
		return nil, errGarbled
	}
	return unpacked, nil
}

// checksum scans a packed value, and keeps nothing of it.
type checksum struct{}

func (checksum) Scan(value any) error {
	_, err := unpackColumn(value)
	return err
}

// valuesAreWhole reports whether each of a table's packed values can be unpacked.
func valuesAreWhole(ctx context.Context, q querier, table string) (bool, error) {
	column, isPacked := packedColumns[table]
	if !isPacked {
		return true, nil
	}
	_, err := all(ctx, q, single[checksum], "SELECT "+column+" FROM "+table)
	if isDamage(err) {
		return false, nil
	}
	return err == nil, err
}
