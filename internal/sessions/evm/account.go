// Package evm keeps encrypted records in an owner-only bucket contract on any EVM
// chain. The private key and a node's URL are enough to find and read them all again.
package evm

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math/big"

	"github.com/decred/dcrd/dcrec/secp256k1/v4"
	"github.com/decred/dcrd/dcrec/secp256k1/v4/ecdsa"
	"golang.org/x/crypto/sha3"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

// recordFormat is the first byte of a record. In format 1 the rest is the content, compressed
// with zstd and then encrypted with AES-256-GCM, with the nonce in front.
const recordFormat = 1

// Account is a private key, and what is derived from it for one bucket alias.
type Account struct {
	key     *secp256k1.PrivateKey
	address []byte
	tag     []byte
	sealer  cipher.AEAD
}

// NewAccount returns the account of a 32-byte private key.
func NewAccount(privateKey []byte, alias string) (*Account, error) {
	var scalar secp256k1.ModNScalar
	if overflow := scalar.SetByteSlice(privateKey); overflow || scalar.IsZero() {
		return nil, errors.New("it is not a valid secp256k1 key")
	}
	secrets, err := hkdf.Key(sha256.New, privateKey, nil, "mcp-dadosbr bucket "+alias, 64)
	if err != nil {
		return nil, err
	}
	tag, encryptionKey := secrets[:32], secrets[32:]
	block, err := aes.NewCipher(encryptionKey)
	if err != nil {
		return nil, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	key := secp256k1.NewPrivateKey(&scalar)
	publicKey := key.PubKey().SerializeUncompressed()[1:] // The first byte only names the encoding.
	return &Account{key: key, address: addressFrom(publicKey), tag: tag, sealer: sealer}, nil
}

// Address is the account that pays for and owns the bucket.
func (a *Account) Address() string { return toHex(a.address) }

// Tag identifies the account's bucket for this alias, without revealing the account or the alias.
func (a *Account) Tag() string { return toHex(a.tag) }

func (a *Account) seal(content []byte) []byte {
	header := []byte{recordFormat}
	sealed := a.sealer.Seal(nil, nil, packed.Pack(content), header) //nolint:gosec // The sealer draws its own nonce.
	return append(header, sealed...)
}

func (a *Account) open(record []byte) ([]byte, error) {
	if len(record) == 0 || record[0] != recordFormat {
		return nil, errors.New("a record has a format that this release cannot read")
	}
	content, err := a.sealer.Open(nil, nil, record[1:], record[:1])
	if err != nil {
		return nil, errors.New("a record could not be decrypted")
	}
	return packed.Unpack(content)
}

// contractAddress is where the account's transaction of that nonce deploys a contract.
func (a *Account) contractAddress(nonce uint64) string {
	return toHex(addressFrom(rlpList(a.address, integer(nonce))))
}

// addressFrom returns the last 20 bytes of data's hash, which is how the EVM derives an address.
func addressFrom(data []byte) []byte { return keccak(data)[12:] }

// transaction has the legacy form, which every EVM chain accepts. No value is ever sent.
type transaction struct {
	chainID, nonce, gas uint64
	gasPrice            *big.Int
	to, data            []byte
}

// sign returns the signed transaction. Following EIP-155, the signature is valid on tx's chain only.
func (a *Account) sign(tx transaction) []byte {
	fields := [][]byte{integer(tx.nonce), tx.gasPrice.Bytes(), integer(tx.gas), tx.to, nil, tx.data}
	unsigned := rlpList(append(fields, integer(tx.chainID), nil, nil)...)
	signature := ecdsa.SignCompact(a.key, keccak(unsigned), false)
	// A compact signature is the recovery id plus 27, then r, then s.
	recovery := uint64(signature[0] - 27)
	v := tx.chainID*2 + 35 + recovery
	r := new(big.Int).SetBytes(signature[1:33])
	s := new(big.Int).SetBytes(signature[33:])
	return rlpList(append(fields, integer(v), r.Bytes(), s.Bytes())...)
}

func keccak(data []byte) []byte {
	digest := sha3.NewLegacyKeccak256()
	digest.Write(data)
	return digest.Sum(nil)
}

func toHex(data []byte) string { return "0x" + hex.EncodeToString(data) }
