package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// packer makes the packages of one version.
type packer struct {
	version string
	licence []file
	manual  []file
}

// packAll returns each target's packages, and then the launcher.
func packAll(version string, targets []target) ([]file, error) {
	licence, licenceErr := filesMatching("LICENSE")
	pages, manualErr := manual()
	if err := errors.Join(licenceErr, manualErr); err != nil {
		return nil, err
	}
	p := packer{version: version, licence: licence, manual: pages}
	var all []file
	for _, t := range targets {
		packages, err := p.packTarget(t)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t, err)
		}
		all = append(all, packages...)
	}
	launcher, err := p.launcher(targets)
	return append(all, launcher), err
}

// packTarget returns a target's archive, its bundle and its npm package.
func (p packer) packTarget(t target) ([]file, error) {
	binary, err := t.build(p.version)
	if err != nil {
		return nil, err
	}
	terms, err := notices(t)
	if err != nil {
		return nil, err
	}
	common := append([]file{binary, terms}, p.licence...)
	archive, archiveErr := p.archive(t, common)
	bundle, bundleErr := p.bundle(t, common)
	platform, platformErr := p.platform(t, common)
	return []file{archive, bundle, platform}, errors.Join(archiveErr, bundleErr, platformErr)
}

func (p packer) stem(t target) string {
	return strings.Join([]string{program, p.version, t.os, t.arch}, "_")
}

func (p packer) archive(t target, common []file) (file, error) {
	extension, compress, command := ".tar.gz", tarball, "./"+t.binaryName()
	if t.os == "windows" {
		extension, compress, command = ".zip", zipped, `.\`+t.binaryName()
	}
	guide, err := readme("archive", "@VERSION@", p.version, "@TARGET@", t.String(), "@COMMAND@", command)
	if err != nil {
		return file{}, err
	}
	inPortuguese, err := filesMatching("README.pt-BR.md")
	if err != nil {
		return file{}, err
	}
	content, err := compress(p.stem(t), slices.Concat(common, p.manual, inPortuguese, []file{guide}))
	return file{name: p.stem(t) + extension, content: content}, err
}

func (p packer) bundle(t target, common []file) (file, error) {
	guide, err := readme("bundle", "@VERSION@", p.version, "@TARGET@", t.String())
	if err != nil {
		return file{}, err
	}
	content, err := zipped("", slices.Concat(common, p.manual, []file{guide, manifest(t, p.version)}))
	return file{name: p.stem(t) + ".mcpb", content: content}, err
}

func (p packer) platform(t target, common []file) (file, error) {
	guide, err := readme("platform", "@NAME@", t.npmName(), "@TARGET@", t.String())
	if err != nil {
		return file{}, err
	}
	return platformPackage(t, p.version, slices.Concat(common, []file{guide}))
}

func (p packer) launcher(targets []target) (file, error) {
	var systems []string
	for _, t := range targets {
		systems = append(systems, t.String())
	}
	guide, err := readme("launcher", "@VERSION@", npmVersion(p.version), "@TARGETS@", strings.Join(systems, ", "))
	if err != nil {
		return file{}, err
	}
	terms, err := notices(targets...)
	if err != nil {
		return file{}, err
	}
	return launcherPackage(targets, p.version, slices.Concat(p.licence, p.manual, []file{guide, terms}))
}
