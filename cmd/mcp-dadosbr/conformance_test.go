package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The suite's other scenarios call tools, prompts and resources that only its own example server has.
var conformanceScenarios = map[string]string{
	"2025-11-25": `server-initialize server-session-lifecycle ping tools-list resources-list prompts-list
		server-sse-multiple-streams dns-rebinding-protection`,
	"2026-07-28": `server-stateless tools-list resources-list prompts-list server-sse-multiple-streams dns-rebinding-protection
		caching http-header-validation sep-2164-resource-not-found input-required-result-unsupported-methods`,
}

// excused reports whether a check that did not succeed is one that this server cannot pass.
func excused(check Value) bool {
	needsExampleTool := strings.HasPrefix(check.At("errorMessage").String(), "Not testable: server does not list the diagnostic tool")
	// mcp-go words the error for a URI that matches no template, and leaves out the data.uri that is recommended.
	lacksURI := check.At("id").String() == "sep-2164-data-uri" && check.At("status").String() == "WARNING"
	return needsExampleTool || lacksURI
}

func TestConformance(t *testing.T) {
	t.Parallel()
	suite := filepath.Join(ServicePackages(t), "@modelcontextprotocol/conformance/dist/index.js")
	s := newWorld(t).serveHTTP()
	for version, scenarios := range conformanceScenarios {
		for scenario := range strings.FieldsSeq(scenarios) {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				folder := t.TempDir()
				command := exec.Command(RecentNode(t), suite, "server", "--url", s.URL+"/mcp",
					"--scenario", scenario, "--spec-version", version, "--output-dir", folder)
				output, _ := command.CombinedOutput() // An excused check fails the run too, so the checks are read instead.
				files := Must(filepath.Glob(filepath.Join(folder, "*", "checks.json")))(t)
				if len(files) != 1 {
					t.Fatalf("the suite left no results:\n%s", output)
				}
				checks := Parse(t, string(Must(os.ReadFile(files[0]))(t)))
				WantText(t, checks.At("*.status").String(), "SUCCESS")
				for _, check := range checks.Items() {
					status := check.At("status").String()
					if (status == "FAILURE" || status == "WARNING") && !excused(check) {
						t.Error(check)
					}
				}
			})
		}
	}
}
