// Command release builds the archives, Claude Desktop bundles, npm packages and checksums of one version. It publishes nothing.
//
//	go run ./scripts/release -version 1.0.0 [-targets linux/amd64,darwin/arm64] [-out dist]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	program    = "mcp-dadosbr"
	allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

// Bundles and npm need a semantic version. npm also refuses a number with a leading zero, or too large for JavaScript.
const (
	number     = `(0|[1-9]\d{0,14})`
	label      = `(` + number + `|\d*[A-Za-z-][0-9A-Za-z-]*)`
	prerelease = `-` + label + `(\.` + label + `)*`
	metadata   = `\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*`
)

var semanticVersion = regexp.MustCompile(`^` + number + `(\.` + number + `){2}(` + prerelease + `)?(` + metadata + `)?$`)

func main() {
	version := flag.String("version", "", "the `version`, such as 1.0.0 (required)")
	targets := flag.String("targets", allTargets, "the systems to build for, as a comma `list`")
	out := flag.String("out", "dist", "the `folder` to write to")
	flag.Parse()
	if err := release(strings.TrimPrefix(*version, "v"), *targets, *out); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(version, targetList, out string) error {
	if flag.NArg() > 0 {
		return fmt.Errorf("%q is not a flag; see -help", flag.Arg(0))
	}
	if !semanticVersion.MatchString(version) {
		return fmt.Errorf("-version must be like 1.0.0 or 1.0.0-rc.1, with no leading zeros, and is %q", version)
	}
	targets, err := parseTargets(targetList)
	if err != nil {
		return err
	}
	if _, err := os.Stat(mainPackage); err != nil {
		return errors.New("run this from the root of the repository")
	}
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	packages, err := packAll(version, targets)
	if err != nil {
		return err
	}
	var checksums []byte
	for _, p := range packages {
		if err := save(out, p); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(p.content), p.name)
	}
	return save(out, file{name: program + "_" + version + "_checksums.txt", content: checksums})
}

func parseTargets(list string) ([]target, error) {
	var targets []target
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(strings.Split(allTargets, ","), name) {
			return nil, fmt.Errorf("%q is not a target; choose from %s", name, allTargets)
		}
		system, arch, _ := strings.Cut(name, "/")
		if t := (target{system, arch}); !slices.Contains(targets, t) {
			targets = append(targets, t)
		}
	}
	return targets, nil
}

func save(folder string, f file) error {
	path := filepath.Join(folder, f.name)
	if err := os.WriteFile(path, f.content, f.mode()); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}
