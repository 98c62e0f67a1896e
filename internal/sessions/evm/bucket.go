package evm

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

// ErrTooLarge means that the content does not fit in one transaction.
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

// Find looks for the bucket at each address that the account can have deployed to, from that nonce on.
// It returns the first bucket's address, or "" if there is none, and the nonce that the search reached.
func (c *Client) Find(ctx context.Context, nonce uint64) (address string, reached uint64, err error) {
	count, err := c.number(ctx, "eth_getTransactionCount", c.Address(), "latest")
	if err != nil {
		return "", nonce, err
	}
	if nonce > count { // The count went down, as it does when a development chain is reset.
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
	data := slices.Concat(selector("store(bytes)"), encodeBytes(record))
	return c.prepare(ctx, chainID, bucket, data, earlier)
}

// prepare prices and signs a transaction. It takes the account's next nonce, so callers must
// send one transaction before they prepare another.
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
	// The gas gets a margin of over a tenth and its price a quarter, since both may rise before the transaction is mined.
	tx.gas += tx.gas/10 + 10_000
	tx.gasPrice.Add(tx.gasPrice, new(big.Int).Rsh(tx.gasPrice, 2))
	if fee := new(big.Int).Mul(tx.gasPrice, new(big.Int).SetUint64(tx.gas)); fee.Cmp(c.MaxFee) > 0 {
		return Signed{}, fmt.Errorf("the fee could reach %s, over RECALL_MAX_FEE of %s", coins(fee), coins(c.MaxFee))
	}
	if tx.nonce, err = c.number(ctx, "eth_getTransactionCount", c.Address(), "pending"); err != nil {
		return Signed{}, err
	}
	if earlier.stuck {
		// Reusing the nonce replaces the stuck transaction. Nodes demand a higher price for that, which the margin provides.
		tx.nonce = earlier.nonce
	}
	raw := c.sign(tx)
	return Signed{Hash: toHex(keccak(raw)), raw: raw}, nil
}

// coins formats an amount of wei as whole coins, without trailing zeros.
func coins(wei *big.Int) string {
	decimal := new(big.Rat).SetFrac(wei, big.NewInt(1e18)).FloatString(18)
	return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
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
	block := newest
	for err == nil && block > after {
		block, err = c.visitBlock(ctx, bucket, block, visit)
	}
	return newest, err
}

// visitBlock visits one block's records, and returns the nearest earlier block that has any.
// Each record's log names the block of the record before it, in its second topic.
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
		sealed, err := decodeBytes(log.Data)
		if err != nil {
			return 0, err
		}
		content, err := c.open(sealed)
		if err != nil {
			return 0, err
		}
		if err := visit(Record{TxHash: toHex(log.TransactionHash), Content: content}); err != nil {
			return 0, err
		}
	}
	if previous == block {
		return 0, fmt.Errorf("the node lacks the logs of block %d; use one that keeps old logs", block)
	}
	return previous, nil
}
