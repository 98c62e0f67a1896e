package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const mainPackage = "./cmd/" + program

type target struct{ os, arch string }

func (t target) String() string { return t.os + "/" + t.arch }

// nodePlatform is Node's word for the system, which bundles use too.
func (t target) nodePlatform() string {
	if t.os == "windows" {
		return "win32"
	}
	return t.os
}

func (t target) nodeArch() string {
	if t.arch == "amd64" {
		return "x64"
	}
	return t.arch
}

func (t target) binaryName() string {
	if t.os == "windows" {
		return program + ".exe"
	}
	return program
}

func (t target) build(version string) (file, error) {
	folder, err := os.MkdirTemp("", program+"-release-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, t.binaryName())
	if _, err := t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", path, mainPackage); err != nil {
		return file{}, err
	}
	content, err := os.ReadFile(filepath.Clean(path))
	return file{name: t.binaryName(), content: content, executable: true}, err
}

// goCommand runs go for the target, and returns what it prints.
func (t target) goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...) //nolint:gosec // The version and the target were checked.
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}
