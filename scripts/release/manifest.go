package main

import (
	_ "embed"
	"strings"
)

// Every option has a default, because a client passes the placeholder of one without a value as it stands.
//
//go:embed manifest.json
var manifestTemplate string

// manifest describes a Claude Desktop bundle. It cannot name a processor, so each target has a bundle of its own.
func manifest(t target, version string) file {
	values := strings.NewReplacer("@VERSION@", version, "@BINARY@", t.binaryName(), "@PLATFORM@", t.nodePlatform())
	return file{name: "manifest.json", content: []byte(values.Replace(manifestTemplate))}
}
