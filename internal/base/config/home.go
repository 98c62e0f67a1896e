package config

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

const homeVariable = "DADOSBR_HOME"

func (r *reader) home() string { return dataFolder(r.text(homeVariable, dataFolder(""))) }

func dataFolder(chosen string) string {
	return cmp.Or(expandHome(chosen), filepath.Join(xdg.DataHome, "mcp-dadosbr"))
}

// expandHome does what a shell would, since MCP clients start the server without one.
func expandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return filepath.Join(xdg.Home, path[1:])
	}
	return path
}
