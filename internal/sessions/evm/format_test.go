package evm

import (
	"bytes"
	"os"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The record in testdata was sealed by a release, and must never be generated again.
// The account's address and tag are frozen too, because a bucket is found by them.
func TestFrozenRecord(t *testing.T) {
	account := testkit.Must(NewAccount(bytes.Repeat([]byte{7}, 32), "sequential-thinking-logs"))(t)
	record := testkit.Must(os.ReadFile("testdata/record-1.bin"))(t)
	content := testkit.Must(account.open(record))(t)
	session := testkit.Must(os.ReadFile("../../../cmd/mcp-dadosbr/testdata/formats/session-1.jsonl"))(t)
	testkit.Parse(t, string(content)).Want(t, "owner", "local", "jsonl", string(session))
	testkit.WantEqual(t, account.Address(), "0x4a62316623ad457f02cdc5d997ded67a383ec569")
	testkit.WantEqual(t, account.Tag(), "0x824cb0345d5e985b628f5952a89f1d0656397f1b8d2666853a8aa5ad1cbe6b28")
}
