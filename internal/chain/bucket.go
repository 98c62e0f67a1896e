package chain

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

//go:embed contract/Bucket.hex
var bytecode string

// maxRecordBytes keeps a transaction under the 128 KiB that geth accepts.
const maxRecordBytes = 120 << 10

// ErrTooLarge is content that no transaction can hold.
var ErrTooLarge = errors.New("it is over the limit of 120 KiB for one record, even compressed")

// Client is an account's bucket, reached through one node.
type Client struct {
	*Account
	*Node
	// MaxFee is the most, in wei, that one transaction may cost.
	MaxFee *big.Int
}

// Signed is a transaction that is ready to send.
type Signed struct {
	Hash string
	raw  []byte
}

// Record is one piece of content that the bucket holds.
type Record struct {
	TxHash  string
	Content []byte
}

// IsBucket reports whether the contract at address is this account's bucket.
func (c *Client) IsBucket(ctx context.Context, address string) (bool, error) {
	var code, tag hexData
	if err := c.call(ctx, &code, "eth_getCode", address, "latest"); err != nil || !bytes.Contains(code, c.tag) {
		return false, err
	}
	err := c.call(ctx, &tag, "eth_call", callArguments{To: address, Data: toHex(selector("tag()"))}, "latest")
	return bytes.Equal(tag, c.tag), err
}

// Find looks for the bucket at each address that the account can have deployed to, from
// that nonce on. It returns the first, or "" and the nonce that it got to.
func (c *Client) Find(ctx context.Context, nonce uint64) (address string, reached uint64, err error) {
	count, err := c.number(ctx, "eth_getTransactionCount", c.Address(), "latest")
	if err != nil {
		return "", nonce, err
	}
	if nonce > count { // A development chain was started afresh.
		nonce = 0
	}
	for ; nonce < count; nonce++ {
		found, err := c.IsBucket(ctx, c.contractAddress(nonce))
		if err != nil {
			return "", nonce, err
		}
		if found {
			return c.contractAddress(nonce), nonce, nil
		}
	}
	return "", count, nil
}

// SignDeployment returns the transaction that creates the bucket. It replaces earlier if that is stuck.
func (c *Client) SignDeployment(ctx context.Context, chainID uint64, earlier Tracked) (Signed, error) {
	code, err := hex.DecodeString(strings.TrimSpace(bytecode))
	if err != nil {
		return Signed{}, err
	}
	return c.prepare(ctx, chainID, "", append(code, c.tag...), earlier)
}

// SignRecord returns the transaction that adds content to the bucket, encrypted. It replaces
// earlier if that is stuck.
func (c *Client) SignRecord(ctx context.Context, chainID uint64, bucket string, content []byte, earlier Tracked) (Signed, error) {
	record := c.seal(content)
	if len(record) > maxRecordBytes {
		return Signed{}, ErrTooLarge
	}
	return c.prepare(ctx, chainID, bucket, slices.Concat(selector("store(bytes)"), encodeBytes(record)), earlier)
}

// prepare takes the account's next nonce, so callers must send one before preparing another.
func (c *Client) prepare(ctx context.Context, chainID uint64, to string, data []byte, earlier Tracked) (Signed, error) {
	tx := transaction{chainID: chainID, data: data}
	err := (*hexData)(&tx.to).UnmarshalText([]byte(to))
	if err != nil {
		return Signed{}, err
	}
	if tx.gas, err = c.number(ctx, "eth_estimateGas", callArguments{From: c.Address(), To: to, Data: toHex(data)}); err != nil {
		return Signed{}, err
	}
	if tx.gasPrice, err = c.quantity(ctx, "eth_gasPrice"); err != nil {
		return Signed{}, err
	}
	// A margin on both, since they may rise before the transaction is mined.
	tx.gas += tx.gas/10 + 10_000
	tx.gasPrice.Add(tx.gasPrice, new(big.Int).Rsh(tx.gasPrice, 2))
	if fee := new(big.Int).Mul(tx.gasPrice, new(big.Int).SetUint64(tx.gas)); fee.Cmp(c.MaxFee) > 0 {
		return Signed{}, fmt.Errorf("the fee could reach %s, over RECALL_MAX_FEE of %s", coins(fee), coins(c.MaxFee))
	}
	if tx.nonce, err = c.number(ctx, "eth_getTransactionCount", c.Address(), "pending"); err != nil {
		return Signed{}, err
	}
	if earlier.stuck { // The margin on the price is also the rise that nodes want of a replacement.
		tx.nonce = earlier.nonce
	}
	raw := c.sign(tx)
	return Signed{Hash: toHex(keccak(raw)), raw: raw}, nil
}

func coins(wei *big.Int) string {
	return strings.TrimSuffix(strings.TrimRight(new(big.Rat).SetFrac(wei, big.NewInt(1e18)).FloatString(18), "0"), ".")
}

type logFilter struct {
	Address   string `json:"address"`
	FromBlock string `json:"fromBlock"`
	ToBlock   string `json:"toBlock"`
}

// Walk visits the records in blocks after the given one, newest block first, and returns
// the block of the newest record.
func (c *Client) Walk(ctx context.Context, bucket string, after uint64, visit func(Record) error) (uint64, error) {
	newest, err := c.number(ctx, "eth_call", callArguments{To: bucket, Data: toHex(selector("lastBlock()"))}, "latest")
	for block := newest; err == nil && block > after; {
		block, err = c.visitBlock(ctx, bucket, block, visit)
	}
	return newest, err
}

// visitBlock returns the block of the record that precedes this block's.
func (c *Client) visitBlock(ctx context.Context, bucket string, block uint64, visit func(Record) error) (previous uint64, err error) {
	var logs []struct {
		Topics          []quantity
		Data            hexData
		TransactionHash hexData
	}
	at := fmt.Sprintf("%#x", block)
	if err := c.call(ctx, &logs, "eth_getLogs", logFilter{Address: bucket, FromBlock: at, ToBlock: at}); err != nil {
		return 0, err
	}
	previous = block
	for _, log := range logs {
		if len(log.Topics) == 2 {
			previous = min(previous, log.Topics[1].value.Uint64())
		}
		record, err := decodeBytes(log.Data)
		if err == nil {
			record, err = c.open(record)
		}
		if err == nil {
			err = visit(Record{TxHash: toHex(log.TransactionHash), Content: record})
		}
		if err != nil {
			return 0, err
		}
	}
	if previous == block {
		return 0, fmt.Errorf("the node lacks the logs of block %d; use one that keeps old logs", block)
	}
	return previous, nil
}
