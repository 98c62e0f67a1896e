package evm

import (
	"encoding/hex"
	"errors"
	"math/big"
	"slices"
	"strings"
)

// This file has the few parts of RLP and of the contract ABI that the bucket needs. The usual
// library for both, go-ethereum, is under the LGPL, which a static binary cannot take.

const wordSize = 32

// integer encodes a number as RLP requires: big-endian, without leading zeros.
func integer(value uint64) []byte { return new(big.Int).SetUint64(value).Bytes() }

func rlpList(items ...[]byte) []byte {
	var payload []byte
	for _, item := range items {
		if len(item) != 1 || item[0] >= 0x80 {
			payload = append(payload, rlpHeader(0x80, len(item))...)
		}
		payload = append(payload, item...)
	}
	return append(rlpHeader(0xc0, len(payload)), payload...)
}

//nolint:gosec // Both sums fit a byte, and a length is never negative.
func rlpHeader(base byte, length int) []byte {
	if length < 56 {
		return []byte{base + byte(length)}
	}
	size := integer(uint64(length))
	return append([]byte{base + 55 + byte(len(size))}, size...)
}

func selector(signature string) []byte { return keccak([]byte(signature))[:4] }

func word(value int) []byte { return big.NewInt(int64(value)).FillBytes(make([]byte, wordSize)) }

// encodeBytes is the ABI encoding of a lone bytes argument.
func encodeBytes(data []byte) []byte {
	padding := make([]byte, (wordSize-len(data)%wordSize)%wordSize)
	return slices.Concat(word(wordSize), word(len(data)), data, padding)
}

func decodeBytes(encoded []byte) ([]byte, error) {
	if len(encoded) >= 2*wordSize {
		length := new(big.Int).SetBytes(encoded[wordSize : 2*wordSize])
		data := encoded[2*wordSize:]
		if length.IsInt64() && length.Int64() <= int64(len(data)) {
			return data[:length.Int64()], nil
		}
	}
	return nil, errors.New("the node returned a record that is cut short")
}

// hexData is bytes, which JSON-RPC writes as 0x text.
type hexData []byte

func (h *hexData) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(strings.TrimPrefix(string(text), "0x"))
	return err
}

// quantity is a number, which JSON-RPC writes as 0x text.
type quantity struct{ value big.Int }

func (q *quantity) UnmarshalText(text []byte) error {
	_, ok := q.value.SetString(strings.TrimPrefix(string(text), "0x"), 16)
	if !ok || q.value.Sign() < 0 {
		return errors.New("not a quantity")
	}
	return nil
}
