package sessions

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions/evm"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// leaseLimit is the longest that one piece of work may keep the others from the account.
const leaseLimit = 15 * time.Second

// withNonce lets one goroutine of one process at a time use the account or change what
// is known of its bucket.
func (a *Archive) withNonce(ctx context.Context, work func(context.Context) error) error {
	return a.store.Exclusively(ctx, "account:"+a.client.Address(), leaseLimit, work)
}

// bucket returns the bucket as it is on the chain now. Without create, its Address is
// empty when there is none yet.
func (a *Archive) bucket(ctx context.Context, create bool) (bucket store.Bucket, err error) {
	chainID, err := a.client.ChainID(ctx)
	if err != nil {
		return bucket, err
	}
	for deployed := false; ; deployed = true {
		err = a.withNonce(ctx, func(ctx context.Context) error {
			bucket, err = a.findBucket(ctx, chainID)
			if err != nil || bucket.Address != "" || !create || deployed {
				return err
			}
			return a.deploy(ctx, &bucket)
		})
		if err != nil || bucket.Address != "" || !create {
			return bucket, err
		}
		if deployed {
			return bucket, errors.New("the bucket was created but the node does not show it yet")
		}
		if err := a.client.Await(ctx, bucket.Deployment); err != nil {
			return bucket, err
		}
	}
}

// findBucket checks what the store knows of the bucket against the chain, and searches for the bucket if it must.
func (a *Archive) findBucket(ctx context.Context, chainID uint64) (store.Bucket, error) {
	known, err := a.store.Bucket(ctx, a.client.Tag())
	if err != nil {
		return known, err
	}
	if pinned := cmp.Or(a.chainID, known.ChainID, chainID); chainID != pinned {
		return known, fmt.Errorf("the node is on chain %d, but sessions are pinned to chain id %d; to move, set RECALL_CHAIN_ID=%d",
			chainID, pinned, chainID)
	}
	if known.ChainID == chainID && known.Address != "" {
		if there, err := a.client.IsBucket(ctx, known.Address); there || err != nil {
			return known, err
		}
	}
	// What is known is out of date if it is about another chain, or about a bucket that is no longer there.
	if known.ChainID != chainID || known.Address != "" {
		known = store.Bucket{Tag: known.Tag, ChainID: chainID}
	}
	// Progress is saved even when the search is cut short, so that an account with many transactions is searched in parts.
	known.Address, known.SearchedTo, err = a.client.Find(ctx, known.SearchedTo)
	return known, errors.Join(err, a.store.SaveBucket(ctx, known))
}

// deploy sends the bucket's creation, unless an earlier one is still on its way.
func (a *Archive) deploy(ctx context.Context, bucket *store.Bucket) error {
	earlier, err := a.client.Track(ctx, bucket.Deployment)
	if earlier.Underway() || err != nil {
		return err
	}
	tx, err := a.client.SignDeployment(ctx, bucket.ChainID, earlier)
	if err != nil {
		return err
	}
	bucket.Deployment = tx.Hash
	if err := a.store.SaveBucket(ctx, *bucket); err != nil {
		return err
	}
	return a.client.Send(ctx, tx)
}

// pull stores the sessions that are on the chain and were never seen here.
func (a *Archive) pull(ctx context.Context) (bucket store.Bucket, fetched int, err error) {
	bucket, err = a.bucket(ctx, false)
	if err != nil || bucket.Address == "" {
		return bucket, 0, err
	}
	newest, err := a.client.Walk(ctx, bucket.Address, bucket.SyncedBlock, func(record evm.Record) error {
		if seen, err := a.store.Delivered(ctx, bucket.Tag, record.TxHash); seen || err != nil {
			return err
		}
		fetched++
		return a.restore(ctx, record)
	})
	if err == nil && newest != bucket.SyncedBlock {
		bucket.SyncedBlock = newest
		err = a.store.SaveBucket(ctx, bucket)
	}
	return bucket, fetched, err
}

// restore stores the session that an on-chain record holds.
func (a *Archive) restore(ctx context.Context, record evm.Record) error {
	var content recordContent
	if err := json.Unmarshal(record.Content, &content); err != nil {
		return fmt.Errorf("record %s: %w", record.TxHash, err)
	}
	found, err := parseSessions([]byte(content.JSONL), time.Time{})
	if err != nil {
		return fmt.Errorf("record %s: %w", record.TxHash, err)
	}
	session := found[0]
	_, _, err = a.store.ImportSession(ctx, content.Owner, session.arrival())
	// InvalidInput means that two machines continued one session in different ways.
	// This record is the other machine's version, and it is kept as a session of its own.
	if casefile.CodeOf(err) == casefile.InvalidInput {
		session.rename(derivedID(record.TxHash))
		session.key = ""
		_, _, err = a.store.ImportSession(ctx, content.Owner, session.arrival())
	}
	if err != nil {
		return err
	}
	return a.store.MarkDelivered(ctx, store.Shipment{
		Bucket:    a.client.Tag(),
		Owner:     content.Owner,
		SessionID: session.thoughts[0].SessionID,
		TxHash:    record.TxHash,
		TxCount:   len(session.thoughts),
	})
}
