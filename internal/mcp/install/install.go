// Package install adds this program to an MCP client's configuration, and changes nothing else in it.
package install

import (
	"bytes"
	"encoding/json"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// The statuses of a Result.
const (
	Added     = "added"
	Updated   = "updated"
	Unchanged = "unchanged"
	Printed   = "printed"
)

// Result is what was done to a client's configuration.
type Result struct {
	Client  string          `json:"client"`
	File    string          `json:"file"`
	Status  string          `json:"status"`
	Backup  string          `json:"backup,omitempty"`
	Snippet json.RawMessage `json:"snippet"`
	// TOML is the snippet as it is written for a client whose file is TOML.
	TOML string `json:"toml,omitempty"`
	// Copy is the copy of the binary that was made for the entry to run, if one was.
	Copy  string `json:"copy,omitempty"`
	Trust string `json:"trust,omitempty"`
	casefile.Notes
}

// revision is a configuration with our entry in it.
type revision struct {
	content  []byte
	hadEntry bool
	warnings []string
}

// Preview returns the entry that Install would add to file, and touches nothing.
func (c Client) Preview(file string, server Server) Result {
	result := Result{Client: c.Name, File: file, Status: Printed, Snippet: c.snippet(server)}
	if c.toml {
		result.TOML = c.tomlSnippet(server)
	}
	return result
}

// Install puts the server in file. After an error the file has the content that it had before.
func (c Client) Install(file string, server Server) (Result, error) {
	result := c.Preview(file, server)
	current, err := read(file)
	if err != nil {
		return result, err
	}
	edit := c.editJSON
	if c.toml {
		edit = c.editTOML
	}
	edited, err := edit(current.content, server)
	if err != nil {
		return result, leftAlone(file, err)
	}
	result.Warn(edited.warnings...)
	switch {
	case bytes.Equal(edited.content, current.content):
		result.Status = Unchanged
		return result, nil
	case edited.hadEntry:
		result.Status = Updated
	default:
		result.Status = Added
	}
	result.Backup, err = current.replace(edited.content)
	return result, err
}

func leftAlone(file string, cause error) error {
	return casefile.Errorf(casefile.InvalidInput, "%s was left alone: %v", file, cause)
}
