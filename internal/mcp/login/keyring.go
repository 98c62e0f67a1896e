package login

import (
	"context"
	"crypto"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"
)

const (
	refreshEvery = 5 * time.Minute
	// Anybody can send a token that names an unknown key, so such tokens cause only so many requests to the provider.
	lookEvery = 5 * time.Second
	lookBurst = 3
)

// keyring holds the provider's public keys. The verifying library has a key set of its own, which asks the provider
// again for every bad token, never drops a withdrawn key, and reports an outage as if the token were bad.
type keyring struct {
	issuer string
	logger *slog.Logger
	looks  *rate.Limiter
	// keys are read without the lock, so that a slow provider delays no token whose key is known.
	keys atomic.Pointer[[]jose.JSONWebKey]
	// failures counts the fetches that have failed.
	failures atomic.Int64

	fetching sync.Mutex
	// failure is the error of the latest fetch. The lock guards it.
	failure error
}

func newKeyring(issuer string, logger *slog.Logger) *keyring {
	k := &keyring{issuer: issuer, logger: logger, looks: rate.NewLimiter(rate.Every(lookEvery), lookBurst)}
	k.keys.Store(new([]jose.JSONWebKey))
	return k
}

// named returns the keys that a token with that key id may be signed with. An id that is
// not known may belong to a new key, so the provider is asked before the answer is none.
func (k *keyring) named(ctx context.Context, id string) ([]crypto.PublicKey, error) {
	if found := k.known(id); len(found) > 0 {
		return found, nil
	}
	failuresBefore := k.failures.Load()
	mayLook := k.looks.Allow()
	k.fetching.Lock()
	defer k.fetching.Unlock()
	// A fetch that ended while this call waited for the lock may have brought the key. If it failed,
	// its answer stands, or the callers would each wait out a provider that hangs, one after another.
	if mayLook && len(k.known(id)) == 0 && k.failures.Load() == failuresBefore {
		// Other callers wait for this fetch, so it goes on if this one hangs up.
		k.refresh(context.WithoutCancel(ctx))
	}
	found := k.known(id)
	if len(found) == 0 && k.failure != nil {
		return nil, ErrUnavailable
	}
	return found, nil
}

// known returns the stored keys of that id, or all of them when a token names none.
func (k *keyring) known(id string) (found []crypto.PublicKey) {
	for _, key := range *k.keys.Load() {
		if id == "" || key.KeyID == id {
			found = append(found, key.Key)
		}
	}
	return found
}

func (k *keyring) fetch(ctx context.Context) error {
	k.fetching.Lock()
	defer k.fetching.Unlock()
	k.refresh(ctx)
	return k.failure
}

// refresh needs the lock. If it fails, the keys stay as they were, so that an outage logs nobody out.
func (k *keyring) refresh(ctx context.Context) {
	keys, err := publishedKeys(ctx, k.issuer)
	k.failure = err
	if err == nil {
		k.keys.Store(&keys)
		return
	}
	k.failures.Add(1)
	if ctx.Err() == nil {
		k.logger.WarnContext(ctx, "the identity provider's keys could not be fetched", "error", err)
	}
}

func (k *keyring) keepFresh(ctx context.Context) {
	ticks := time.Tick(refreshEvery)
	for {
		select {
		case <-ticks:
			_ = k.fetch(ctx) // A failure has been logged, and the next tick tries again.
		case <-ctx.Done():
			return
		}
	}
}
