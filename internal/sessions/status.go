package sessions

import (
	"cmp"
	"context"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// Settings are the RECALL_ settings that Status explains.
type Settings struct {
	Alias, LogPrefix, Network string
	HasKey                    bool
}

// Status says where sessions are kept, and whether that works.
type Status struct {
	// Initialized is set when the chain is configured and answers.
	Initialized   bool   `json:"initialized"`
	Backend       string `json:"backend"`
	BucketAddress string `json:"bucketAddress,omitempty"`
	BucketAlias   string `json:"bucketAlias"`
	LogPrefix     string `json:"logPrefix"`
	Account       string `json:"account,omitempty"`
	ChainID       uint64 `json:"chainId,omitempty"`
	// PendingWrites counts the finished sessions that wait for the chain.
	PendingWrites int    `json:"pendingWrites"`
	Explanation   string `json:"explanation"`
	Error         string `json:"error,omitempty"`
}

// Status asks the node, if there is one, and reports what it finds.
func (l *Library) Status(ctx context.Context) Status {
	status := Status{Backend: casefile.BackendLocal, BucketAlias: l.Settings.Alias, LogPrefix: l.Settings.LogPrefix}
	err := l.Store.Ping(ctx)
	switch {
	case err != nil && l.Store.Shared():
		status.Error = err.Error()
		status.Explanation = "Thoughts are refused until the database is back."
	case err != nil:
		status.Backend = casefile.BackendMemory
		status.Error = err.Error()
		status.Explanation = "Sessions are in memory only, and will be lost when the server stops."
	case l.Archive != nil:
		l.chainStatus(ctx, &status)
	case l.Settings.Network != "" || l.Settings.HasKey:
		status.Explanation = "Sessions are saved in the data folder only. Recall's own network was retired in 2025, so RECALL_NETWORK " +
			"selects no chain and the key is not used. " +
			"Set RECALL_RPC_URL to an EVM node to copy finished sessions there, at that chain's fees."
	default:
		status.Explanation = "Sessions are saved in the data folder. " +
			"Set RECALL_RPC_URL and RECALL_PRIVATE_KEY to copy finished ones to an EVM chain."
	}
	if l.Store.Shared() {
		status.Explanation = strings.Replace(status.Explanation, "data folder", "database", 1)
	}
	return status
}

func (l *Library) chainStatus(ctx context.Context, status *Status) {
	ctx, cancel := context.WithTimeout(ctx, pullLimit)
	defer cancel()
	status.Backend = casefile.BackendEVM
	status.Account = l.Archive.client.Address()
	status.Explanation = "Sessions are saved in the data folder, " +
		"and finished ones are copied, encrypted, to the bucket contract, which the first one creates."

	outbox, err := l.Store.Outbox(ctx, l.Archive.client.Tag())
	for _, shipment := range outbox {
		if shipment.Owner == owner(ctx) {
			status.PendingWrites++
		}
	}
	bucket, chainErr := l.Archive.bucket(ctx, false)
	if err := cmp.Or(err, chainErr); err != nil {
		status.Error = toolkit.Explain(err).Error()
		return
	}
	status.Initialized = true
	status.BucketAddress = bucket.Address
	status.ChainID = bucket.ChainID
	l.Archive.wakeRetry()
}
