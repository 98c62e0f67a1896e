package store

import (
	"context"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Bucket is what is known of one on-chain bucket. Everything but ChainID can be recovered from the chain.
type Bucket struct {
	Tag     string
	ChainID uint64
	Address string
	// Deployment is the transaction last sent to create it.
	Deployment string
	// SearchedTo is the nonce below which the account deployed no such bucket.
	SearchedTo  uint64
	SyncedBlock uint64
}

// Bucket returns what is known of the bucket with that tag, which may be nothing.
func (s *Store) Bucket(ctx context.Context, tag string) (Bucket, error) {
	columns := func(b *Bucket) []any {
		return []any{&b.ChainID, &b.Address, &b.Deployment, &b.SearchedTo, &b.SyncedBlock}
	}
	bucket, _, err := readFirst(ctx, s, columns,
		"SELECT chain_id, address, deployment, searched_to, synced_block FROM buckets WHERE bucket = $1", tag)
	bucket.Tag = tag
	return bucket, err
}

// SaveBucket replaces what is known of a bucket.
func (s *Store) SaveBucket(ctx context.Context, b Bucket) error {
	return s.exec(ctx, `INSERT INTO buckets VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (bucket) DO UPDATE SET
		chain_id = $2, address = $3, deployment = $4, searched_to = $5, synced_block = $6`,
		b.Tag, b.ChainID, b.Address, b.Deployment, b.SearchedTo, b.SyncedBlock)
}

// Shipment is a session's first ThoughtCount thoughts, on their way to a bucket or in it.
type Shipment struct {
	Bucket, Owner, SessionID string
	ThoughtCount             int
	// TxHash is the transaction last sent, which holds the first TxCount thoughts.
	TxHash  string
	TxCount int
}

// Enqueue puts a shipment in the outbox, or raises the count of the one that is there.
func (s *Store) Enqueue(ctx context.Context, p Shipment) error {
	return s.exec(ctx, `INSERT INTO outbox (bucket, owner, session_id, thought_count) VALUES ($1, $2, $3, $4)
		ON CONFLICT (bucket, owner, session_id) DO UPDATE SET thought_count = $4 WHERE outbox.thought_count < $4`,
		p.Bucket, p.Owner, p.SessionID, p.ThoughtCount)
}

// Outbox returns the shipments that wait for a bucket.
func (s *Store) Outbox(ctx context.Context, bucket string) ([]Shipment, error) {
	columns := func(p *Shipment) []any {
		return []any{&p.Bucket, &p.Owner, &p.SessionID, &p.ThoughtCount, &p.TxHash, &p.TxCount}
	}
	return readAll(ctx, s, columns,
		"SELECT bucket, owner, session_id, thought_count, tx_hash, tx_count FROM outbox WHERE bucket = $1", bucket)
}

// whereSession picks one session's rows in outbox or in chain_records.
const whereSession = " WHERE bucket = $1 AND owner = $2 AND session_id = $3"

// MarkSent notes a shipment's transaction, so that a retry looks for it before paying again.
func (s *Store) MarkSent(ctx context.Context, p Shipment) error {
	return s.exec(ctx, "UPDATE outbox SET tx_hash = $4, tx_count = $5"+whereSession, p.Bucket, p.Owner, p.SessionID, p.TxHash, p.TxCount)
}

// Abandon takes a shipment out of the outbox.
func (s *Store) Abandon(ctx context.Context, p Shipment) error {
	return s.exec(ctx, "DELETE FROM outbox"+whereSession, p.Bucket, p.Owner, p.SessionID)
}

// MarkDelivered notes that a shipment's transaction is on the chain.
func (s *Store) MarkDelivered(ctx context.Context, p Shipment) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		err := w.exec(ctx, "DELETE FROM outbox"+whereSession+" AND thought_count <= $4", p.Bucket, p.Owner, p.SessionID, p.TxCount)
		if err != nil {
			return err
		}
		// A session that has grown since it was sent stays in the outbox, and needs a new transaction.
		err = w.exec(ctx, "UPDATE outbox SET tx_hash = ''"+whereSession+" AND tx_hash = $4", p.Bucket, p.Owner, p.SessionID, p.TxHash)
		if err != nil {
			return err
		}
		return w.exec(ctx, "INSERT INTO chain_records VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
			p.Bucket, p.TxHash, p.Owner, p.SessionID, p.TxCount)
	})
}

// Delivered reports whether a transaction has been noted by MarkDelivered.
func (s *Store) Delivered(ctx context.Context, bucket, txHash string) (bool, error) {
	_, found, err := readFirst(ctx, s, single[int], "SELECT 1 FROM chain_records WHERE bucket = $1 AND tx_hash = $2", bucket, txHash)
	return found, err
}

// Delivery returns a transaction that holds all of the session's thoughts, or "".
func (s *Store) Delivery(ctx context.Context, bucket, owner string, session casefile.Session) (string, error) {
	hash, _, err := readFirst(ctx, s, single[string],
		"SELECT tx_hash FROM chain_records"+whereSession+" AND thought_count >= $4 ORDER BY thought_count LIMIT 1",
		bucket, owner, session.ID, session.ThoughtCount)
	return hash, err
}
