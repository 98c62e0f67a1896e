package main

import (
	_ "embed"
	"encoding/json"
	"strings"
)

const launcherName = "launcher.cjs"

//go:embed launcher.cjs
var launcherScript []byte

// npmManifest is a package.json. It has no scripts, so installing a package runs nothing.
type npmManifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	License              string            `json:"license"`
	Keywords             []string          `json:"keywords,omitempty"`
	Bin                  map[string]string `json:"bin,omitempty"`
	Engines              map[string]string `json:"engines,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	// PreferUnplugged keeps Yarn from leaving the binary in a zip, where it could not run.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

// npmVersion leaves out a version's build metadata, as npm does when it publishes.
func npmVersion(version string) string {
	withoutBuild, _, _ := strings.Cut(version, "+")
	return withoutBuild
}

// npmName is the name that the launcher works out from Node's words for the system.
func (t target) npmName() string { return program + "-" + t.nodePlatform() + "-" + t.nodeArch() }

// platformPackage holds one target's binary. npm installs only the one whose os and cpu fit.
func platformPackage(t target, version string, files []file) (file, error) {
	return npmPackage(npmManifest{
		Name:            t.npmName(),
		Version:         npmVersion(version),
		Description:     "The " + program + " binary for " + t.String() + ".",
		License:         "MIT",
		OS:              []string{t.nodePlatform()},
		CPU:             []string{t.nodeArch()},
		PreferUnplugged: true,
	}, files)
}

// launcherPackage is what npx runs. It names only the targets that were built, since anyone could publish the other names.
func launcherPackage(targets []target, version string, files []file) (file, error) {
	platforms := map[string]string{}
	for _, t := range targets {
		platforms[t.npmName()] = npmVersion(version)
	}
	return npmPackage(npmManifest{
		Name:                 program,
		Version:              npmVersion(version),
		Description:          "Investigate Brazilian companies, from an MCP client or the command line.",
		License:              "MIT",
		Keywords:             []string{"mcp", "cnpj", "cep", "brazil", "due-diligence"},
		Bin:                  map[string]string{program: launcherName},
		Engines:              map[string]string{"node": ">=18"},
		OptionalDependencies: platforms,
	}, append(files, file{name: launcherName, content: launcherScript, executable: true}))
}

// npmPackage gives the files the layout and the name that `npm pack` would.
func npmPackage(manifest npmManifest, files []file) (file, error) {
	description, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return file{}, err
	}
	content, err := tarball("package", append([]file{{name: "package.json", content: description}}, files...))
	return file{name: manifest.Name + "-" + manifest.Version + ".tgz", content: content}, err
}
