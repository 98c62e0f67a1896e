package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/adrg/xdg"
)

const (
	homeVariable = "DADOSBR_HOME"
	folderName   = "mcp-dadosbr"
)

func (r *reader) home() string {
	usual := usualFolders()
	folder := expandHome(r.text(homeVariable, usual[0]))
	if chosen, _ := r.lookup(homeVariable); chosen == "" && len(usual) > 1 {
		r.warnings = append(r.warnings, fmt.Sprintf("The data folder is %s. What is stored in %s is not in use; choose one with %s.",
			folder, strings.Join(usual[1:], " and "), homeVariable))
	}
	return folder
}

func dataFolder(chosen string) string {
	if chosen != "" {
		return expandHome(chosen)
	}
	return usualFolders()[0]
}

// usualFolders returns the data folder of a user who has chosen none, followed by any others that the user has.
func usualFolders() []string {
	if runtime.GOOS == "windows" && os.Getenv("XDG_DATA_HOME") == "" {
		return windowsFolders(xdg.Home, xdg.DataHome)
	}
	return []string{filepath.Join(xdg.DataHome, folderName)}
}

// windowsFolders returns the data folders that exist, the earlier places first, or else where a new one belongs.
//
// A new one goes outside AppData. When Claude Desktop starts the server, Windows redirects a folder that
// is created there into the app's package, where a terminal does not look, and deletes it with the app.
func windowsFolders(profile, localAppData string) []string {
	candidates := []string{filepath.Join(localAppData, folderName)}
	redirected, _ := fs.Glob(os.DirFS(localAppData), "Packages/Claude_*/LocalCache/Local/"+folderName) // The pattern is valid.
	for _, folder := range redirected {
		candidates = append(candidates, filepath.Join(localAppData, folder))
	}
	outside := filepath.Join(profile, "."+folderName)

	var folders []string
	var seen []fs.FileInfo
	for _, folder := range append(candidates, outside) {
		info, err := os.Stat(folder)
		if err != nil || !info.IsDir() {
			continue
		}
		// From inside the package, a redirected folder is found under both of its names.
		if !slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			folders = append(folders, folder)
			seen = append(seen, info)
		}
	}
	if len(folders) == 0 {
		return []string{outside}
	}
	return folders
}

// expandHome does what a shell would, since MCP clients start the server without one.
func expandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return filepath.Join(xdg.Home, path[1:])
	}
	return path
}
