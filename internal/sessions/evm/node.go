package evm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

// ErrRefused means that the node was reached and answered the request with an error.
var ErrRefused = errors.New("the node refused")

// ErrReverted means that a transaction was mined and failed.
var ErrReverted = errors.New("the transaction failed on the chain")

// Node is a JSON-RPC endpoint. Its errors never quote the URL, which may hold a key.
type Node struct {
	source *httpclient.Source
	url    string
}

// NewNode returns the node at url.
func NewNode(client *httpclient.Client, url string) *Node {
	return &Node{source: client.Source("evm", httpclient.Policy{NoBreaker: true}), url: url}
}

type rpcRequest struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  []any  `json:"params"`
}

type callArguments struct {
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	Data string `json:"data"`
}

func (n *Node) call(ctx context.Context, result any, method string, params ...any) error {
	var reply struct {
		Result json.RawMessage
		Error  *struct{ Message string }
	}
	request := httpjson.PostJSON(n.url, rpcRequest{Version: "2.0", ID: 1, Method: method, Params: append([]any{}, params...)})
	request.Read = func(response *httpclient.Response) error { return httpjson.DecodeOK(response, &reply) }
	if _, err := n.source.Do(ctx, request); err != nil {
		return fmt.Errorf("the node gave no answer: %w", err)
	}
	if reply.Error != nil {
		return fmt.Errorf("%w %s: %s", ErrRefused, method, brazil.Shorten(brazil.CleanText(reply.Error.Message), 200))
	}
	if json.Unmarshal(reply.Result, result) != nil {
		return fmt.Errorf("the node's reply to %s has an unknown shape", method)
	}
	return nil
}

func (n *Node) quantity(ctx context.Context, method string, params ...any) (*big.Int, error) {
	var result *quantity
	if err := n.call(ctx, &result, method, params...); err != nil {
		return nil, err
	}
	if result == nil {
		return nil, fmt.Errorf("the node's reply to %s is blank", method)
	}
	return &result.value, nil
}

func (n *Node) number(ctx context.Context, method string, params ...any) (uint64, error) {
	value, err := n.quantity(ctx, method, params...)
	if err != nil {
		return 0, err
	}
	if value.BitLen() > 62 {
		return 0, fmt.Errorf("the node's reply to %s is out of range", method)
	}
	return value.Uint64(), nil
}

// ChainID returns the id of the chain that the node is on.
func (n *Node) ChainID(ctx context.Context) (uint64, error) { return n.number(ctx, "eth_chainId") }

// Tracked is what a node knows of a transaction. The zero value means that the node does not know it.
type Tracked struct {
	known bool
	// stuck is set when the transaction is pending at a price below what the chain now asks.
	stuck bool
	nonce uint64
}

// Underway reports whether the transaction has been mined or can be expected to be.
func (t Tracked) Underway() bool { return t.known && !t.stuck }

// Track asks the node about a transaction, whose hash may be empty.
func (n *Node) Track(ctx context.Context, txHash string) (Tracked, error) {
	if txHash == "" {
		return Tracked{}, nil
	}
	var tx *struct {
		BlockNumber     *quantity
		Nonce, GasPrice quantity
	}
	err := n.call(ctx, &tx, "eth_getTransactionByHash", txHash)
	if err != nil || tx == nil {
		return Tracked{known: tx != nil}, err
	}
	if tx.BlockNumber != nil { // The transaction has been mined.
		return Tracked{known: true}, nil
	}
	asked, err := n.quantity(ctx, "eth_gasPrice")
	if err != nil {
		return Tracked{}, err
	}
	return Tracked{known: true, stuck: tx.GasPrice.value.Cmp(asked) < 0, nonce: tx.Nonce.value.Uint64()}, nil
}

// Send hands the node a signed transaction. Sending one twice is harmless.
func (n *Node) Send(ctx context.Context, tx Signed) error {
	var hash string
	err := n.call(ctx, &hash, "eth_sendRawTransaction", toHex(tx.raw))
	if errors.Is(err, ErrRefused) {
		if sent, _ := n.Track(ctx, tx.Hash); sent.known {
			return nil
		}
	}
	return err
}

// Await returns nil once the transaction has a good receipt.
func (n *Node) Await(ctx context.Context, txHash string) error {
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		var receipt *struct{ Status quantity }
		err := n.call(ctx, &receipt, "eth_getTransactionReceipt", txHash)
		switch {
		case err != nil && ctx.Err() == nil:
			return err
		case receipt != nil && receipt.Status.value.Cmp(big.NewInt(1)) == 0:
			return nil
		case receipt != nil:
			return ErrReverted
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return errors.New("the transaction was sent but has no receipt yet")
		}
	}
}
