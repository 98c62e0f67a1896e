package redact_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/redact"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func secrets(count int) (made []string) {
	for i := range count {
		made = append(made, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i))))
	}
	return made
}

func TestEachOfManySecretsIsRemovedInAnyCase(t *testing.T) {
	many := append(secrets(100), "senha-AÇÃO", "senha-AÇÃO-longa")
	redactor := redact.New(append(many, "key")...)
	for _, secret := range many {
		text := "key İ " + secret + ", 0X" + strings.ToUpper(secret) + "."
		WantEqual(t, string(redactor.Bytes([]byte(text))), "key İ [REDACTED], [REDACTED].")
	}
	WantEqual(t, string(redactor.Bytes([]byte(many[0][1:]))), many[0][1:])
}

func BenchmarkReply(b *testing.B) {
	reply := []byte(strings.Repeat(OpenCNPJ(Company(Bakery, "PADARIA SÃO JOÃO LTDA"), ""), 10))
	for _, count := range []int{2, 100} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			redactor := redact.New(secrets(count)...)
			b.SetBytes(int64(len(reply)))
			for b.Loop() {
				redactor.Bytes(reply)
			}
		})
	}
}
