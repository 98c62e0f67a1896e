// Package match compares names, and makes the keys for names, addresses and contacts, on which stored formats depend.
//
// A key is the form in which two spellings of one thing are equal. Registries on disk index the
// hashes of contact keys, so a key that changes by one byte silently stops finding what they hold.
// Such a change needs a new version of the registry's format.
package match
