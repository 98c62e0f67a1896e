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
	casefile.Notes
}

// Preview returns the entry that Install would add to file, and touches nothing.
func (c Client) Preview(file string, server Server) Result {
	return Result{Client: c.Name, File: file, Status: Printed, Snippet: c.snippet(server)}
}

// Install puts the server in file. After an error the file has the content that it had before.
func (c Client) Install(file string, server Server) (Result, error) {
	result := c.Preview(file, server)
	current, err := read(file)
	if err != nil {
		return result, err
	}
	d, err := parse(current.content)
	if err != nil {
		return result, leftAlone(file, err)
	}
	result.Status = Added
	if d.root.Find("/"+c.section+"/"+entryName) != nil {
		result.Status = Updated
	}
	warning, err := c.merge(d, server)
	if err != nil {
		return result, leftAlone(file, err)
	}
	result.Warn(warning)
	edited := d.bytes()
	if bytes.Equal(edited, current.content) {
		result.Status = Unchanged
		return result, nil
	}
	result.Backup, err = current.replace(edited)
	return result, err
}

func leftAlone(file string, cause error) error {
	return casefile.Errorf(casefile.InvalidInput, "%s was left alone: %v", file, cause)
}
