package casefile

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

// Session is a stored sequence of thoughts.
type Session struct {
	ID string `json:"sessionId"`
	// Key is the session's file name: <prefix><unix ms>-session.jsonl.
	Key          string    `json:"key"`
	ThoughtCount int       `json:"thoughtCount"`
	CreatedAt    time.Time `json:"createdTime"`
	UpdatedAt    time.Time `json:"updatedTime"`
	// Finished is set while the latest thought is a final one.
	Finished bool `json:"finished"`
	// Head is the hash of the latest thought. Noted elsewhere, it proves the session unchanged.
	Head string `json:"head"`
}

// Body returns the bytes of the thought that are stored and hashed.
func (t Thought) Body() ([]byte, error) {
	t.Hash = ""
	return json.Marshal(t)
}

// ChainHash returns the hash of a thought from its Body and the hash of the thought
// before it. A session's first thought follows the session's id.
func ChainHash(previous string, body []byte) string {
	digest := sha256.New()
	digest.Write([]byte(previous + "\n"))
	digest.Write(body)
	return hex.EncodeToString(digest.Sum(nil))
}

// Where a finished session was filed.
const (
	BackendMemory = "memory"
	BackendLocal  = "local"
	BackendEVM    = "evm"
)

// Filing says what became of a session at its final thought.
type Filing struct {
	// Success is set when the session is safe in Backend.
	Success bool   `json:"success"`
	Key     string `json:"key,omitempty"`
	Backend string `json:"backend"`
	// TxHash is set only for a transaction with a good receipt.
	TxHash  string `json:"txHash,omitempty"`
	ViewURL string `json:"viewUrl,omitempty"`
	// Problem says why a session that is saved locally is not on the chain.
	Problem string `json:"problem,omitempty"`
}
