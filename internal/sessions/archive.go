package sessions

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions/evm"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// fileLimit is how long a final thought waits for its receipt.
	fileLimit = 20 * time.Second
	// retryLimit is how long one attempt to empty the outbox may take.
	retryLimit = 2 * time.Minute
	// The pause between attempts starts at firstRetryPause, and doubles up to maxRetryPause.
	firstRetryPause = 2 * time.Second
	maxRetryPause   = 5 * time.Minute
	// sendAttempts is more than one because another machine with the same key may take the nonce first.
	sendAttempts = 3
)

// Archive copies finished sessions to a chain, and brings them back.
type Archive struct {
	store  *store.Store
	client *evm.Client
	// chainID is the chain that the user named, or 0 to pin the first one seen.
	chainID  uint64
	explorer string
	wake     chan struct{}
}

// NewArchive returns an Archive. explorerURL may be empty, and then there are no links.
func NewArchive(s *store.Store, client *evm.Client, chainID uint64, explorerURL string) *Archive {
	return &Archive{
		store:    s,
		client:   client,
		chainID:  chainID,
		explorer: strings.TrimRight(explorerURL, "/"),
		wake:     make(chan struct{}, 1),
	}
}

// recordContent is what an on-chain record holds. Its JSON is a stored format.
type recordContent struct {
	Owner string `json:"owner"`
	JSONL string `json:"jsonl"`
}

// File writes a session that is already saved to the chain. If that fails, it stays in
// the outbox for Retry.
func (a *Archive) File(ctx context.Context, owner string, session casefile.Session) casefile.Filing {
	defer a.wakeRetry()
	ctx, cancel := context.WithTimeout(ctx, fileLimit)
	defer cancel()

	shipment := store.Shipment{Bucket: a.client.Tag(), Owner: owner, SessionID: session.ID, ThoughtCount: session.ThoughtCount}
	err := a.store.Enqueue(ctx, shipment)
	if err == nil {
		err = a.deliver(ctx, shipment)
	}
	filing := casefile.Filing{Success: true, Key: session.Key, Backend: casefile.BackendEVM}
	if err == nil {
		filing.TxHash, filing.ViewURL, err = a.locate(ctx, owner, session)
	}
	if err == nil {
		return filing
	}
	outlook := "It will be tried again."
	if isPermanent(err) {
		outlook = "It will not be tried again."
	}
	return casefile.Filing{
		Key: session.Key, Backend: casefile.BackendLocal,
		Problem: fmt.Sprintf("The session is saved locally but is not on the chain: %v. %s", toolkit.Explain(err), outlook),
	}
}

// isPermanent reports whether trying again would only cost another fee, or fail in the same way.
func isPermanent(err error) bool {
	return errors.Is(err, evm.ErrTooLarge) || errors.Is(err, evm.ErrReverted)
}

// locate returns the transaction that holds all of a session and a link to it, where there are any.
func (a *Archive) locate(ctx context.Context, owner string, session casefile.Session) (txHash, link string, err error) {
	txHash, err = a.store.Delivery(ctx, a.client.Tag(), owner, session)
	if txHash != "" && a.explorer != "" {
		link = a.explorer + "/tx/" + txHash
	}
	return txHash, link, err
}

// deliver returns nil once the shipment has left the outbox for the chain.
// After a permanent failure it takes the shipment out of the outbox.
func (a *Archive) deliver(ctx context.Context, wanted store.Shipment) error {
	err := a.sendUntilDelivered(ctx, wanted)
	if isPermanent(err) {
		return errors.Join(err, a.store.Abandon(ctx, wanted))
	}
	return err
}

// sendUntilDelivered may need several transactions, because the session can grow while one is being mined.
func (a *Archive) sendUntilDelivered(ctx context.Context, wanted store.Shipment) error {
	bucket, err := a.bucket(ctx, true)
	if err != nil {
		return err
	}
	refusals := 0
	for {
		sent, err := a.send(ctx, bucket, wanted)
		if errors.Is(err, evm.ErrRefused) {
			refusals++
			if refusals < sendAttempts {
				continue
			}
		}
		if err != nil || sent.TxHash == "" {
			return err
		}
		if err := a.client.Await(ctx, sent.TxHash); err != nil {
			return err
		}
		if err := a.store.MarkDelivered(ctx, sent); err != nil {
			return err
		}
	}
}

// send makes sure that the node has a transaction for the shipment, and returns the shipment with
// that transaction's hash. The hash is empty if the shipment no longer waits in the outbox.
func (a *Archive) send(ctx context.Context, bucket store.Bucket, wanted store.Shipment) (sent store.Shipment, err error) {
	err = a.withNonce(ctx, func(ctx context.Context) error {
		outbox, err := a.store.Outbox(ctx, bucket.Tag)
		i := slices.IndexFunc(outbox, func(p store.Shipment) bool { return p.Owner == wanted.Owner && p.SessionID == wanted.SessionID })
		if i < 0 {
			return err
		}
		sent = outbox[i]
		earlier, err := a.client.Track(ctx, sent.TxHash)
		if earlier.Underway() || err != nil {
			return err
		}
		content, err := a.pack(ctx, sent)
		if err != nil {
			return err
		}
		tx, err := a.client.SignRecord(ctx, bucket.ChainID, bucket.Address, content, earlier)
		if err != nil {
			return err
		}
		sent.TxHash = tx.Hash
		sent.TxCount = sent.ThoughtCount
		if err := a.store.MarkSent(ctx, sent); err != nil {
			return err
		}
		return a.client.Send(ctx, tx)
	})
	return sent, err
}

func (a *Archive) pack(ctx context.Context, p store.Shipment) ([]byte, error) {
	session, err := a.store.Session(ctx, p.Owner, p.SessionID)
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	session.ThoughtCount = p.ThoughtCount
	if err := writeJSONL(ctx, &lines, a.store, p.Owner, session); err != nil {
		return nil, err
	}
	return json.Marshal(recordContent{Owner: p.Owner, JSONL: lines.String()})
}

// push delivers all that waits in the outbox, and returns how many sessions that was.
func (a *Archive) push(ctx context.Context) (delivered int, err error) {
	outbox, err := a.store.Outbox(ctx, a.client.Tag())
	for _, shipment := range outbox {
		failure := a.deliver(ctx, shipment)
		if failure == nil {
			delivered++
			continue
		}
		err = failure
		// One session's trouble, such as a fee over the cap, must not hold up the others.
		// But if the node cannot be reached or time is up, the others would fail too.
		if httpclient.KindOf(failure) != 0 || ctx.Err() != nil {
			break
		}
	}
	return delivered, err
}

// wakeRetry makes Retry look at the outbox again. It never blocks.
func (a *Archive) wakeRetry() {
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

// Retry empties the outbox, now and whenever something is left in it, until ctx ends.
func (a *Archive) Retry(ctx context.Context, logger *slog.Logger) {
	pause := firstRetryPause
	for {
		attempt, cancel := context.WithTimeout(ctx, retryLimit)
		_, err := a.push(attempt)
		cancel()
		var again <-chan time.Time
		if err == nil {
			pause = firstRetryPause
		} else if ctx.Err() == nil {
			logger.WarnContext(ctx, "a session is not on the chain yet", "error", err, "retryIn", pause)
			again = time.After(pause)
			pause = min(2*pause, maxRetryPause)
		}
		select {
		case <-again:
		case <-a.wake:
		case <-ctx.Done():
			return
		}
	}
}
