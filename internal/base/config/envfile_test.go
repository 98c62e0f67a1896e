package config_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// loadFile reads the settings of a data folder whose .env has the content.
func loadFile(t *testing.T, content string, environ ...string) (config.Config, error) {
	return loadFolder(filepath.Dir(WriteFile(t, ".env", content)), environ...)
}

func loadFolder(folder string, environ ...string) (config.Config, error) {
	return config.Load(map[string]string{"DADOSBR_HOME": folder}, environ, "", nil)
}

func warningsOf(c config.Config) string { return strings.Join(c.Warnings, "\n") }

func TestALineIsObeyedHoweverItsShellSpellsIt(t *testing.T) {
	for _, content := range []string{
		"set DADOSBR_OFFLINE=true", "SET  DADOSBR_OFFLINE = true ", `SET "DADOSBR_OFFLINE=true"`, `set dadosbr_offline="true"`,
		`$env:DADOSBR_OFFLINE = "true"`, "$Env:DadosBR_Offline='true'", "export DADOSBR_OFFLINE=true", "Export\tDADOSBR_OFFLINE=1",
		"dadosbr_offline=true", "DADOSBR_OFFLINE: true", "\u00a0 DADOSBR_OFFLINE\u00a0=\u00a0true",
		"\u200bDADOSBR_\u00adOFFLINE\u2060=\u202atrue\u200b", "LOG_LEVEL=info\n\ufeff# A second file.\n\ufeffDADOSBR_OFFLINE=true",
		"REM DADOSBR_OFFLINE=false\r\nset DADOSBR_OFFLINE=true\r\n", "# It's \"off\": 'x\nDADOSBR_OFFLINE=true # isn't it",
		"DADOSBR_OFFLINE=\ndadosbr_offline=true", "DADOSBR_OFFLINE=true\nset DADOSBR_OFFLINE=true", `LOG_LEVEL="info" DADOSBR_OFFLINE="true"`,
	} {
		c, err := loadFile(t, content)
		if err != nil || !c.HTTP.Offline || len(c.Warnings) > 0 {
			t.Errorf("%q: offline is %v, with %v and %v", content, c.HTTP.Offline, err, c.Warnings)
		}
	}
}

func TestValuesAreReadWhole(t *testing.T) {
	for line, want := range map[string]string{
		`X=a$B#c`: "a$B#c", `X="a \"b\" #c" # d`: `a "b" #c`, "X='a\nset b=c'": "a\nset b=c", `X="a\nb"`: "a\nb", `X=ação==`: "ação==",
		`X=a?tavily_api_key=b`: "a?tavily_api_key=b",
		`X=C:\novo\dados`:      `C:\novo\dados`, `X='C:\novo'`: `C:\novo`, `X="C:\\novo"`: `C:\novo`, `set "X=C:\novo #1 $2"`: `C:\novo #1 $2`,
	} {
		c := Must(loadFile(t, strings.Replace(line, "X", "RECALL_LOG_PREFIX", 1)))(t)
		WantEqual(t, c.Recall.LogPrefix, want)
	}
}

func TestALineThatCannotBeObeyedStopsTheStartWithoutShowingASecret(t *testing.T) {
	const notALine = "line 3 is not NAME=value"
	for content, want := range map[string]string{
		"setx TAVILY_API_KEY hush":                               notALine,
		"setx DADOSBR_MIRROR http://hush.example":                notALine,
		"ENV TAVILY_API_KEY=hush":                                notALine,
		"set -x TAVILY_API_KEY hush":                             notALine,
		"DADOSBR OFFLINE=true":                                   notALine,
		"dadosbr.offline=true":                                   notALine,
		"DADOSBR-OFFLINE=true":                                   notALine,
		"DADOSBR_OFFLINE":                                        notALine,
		"- TAVILY_API_KEY=hush":                                  notALine,
		`"TAVILY_API_KEY": "hush",`:                              notALine,
		`TAVILY_API_KEY="hush`:                                   notALine,
		"D\x00A\x00D\x00O\x00S\x00=\x00hush":                     notALine,
		"LOG_LEVEL=info TAVILY_API_KEY=hush":                     "line 3 has TAVILY_API_KEY inside another value",
		"TAVILY_API_KEY=hushLOG_LEVEL=debug":                     "line 3 has LOG_LEVEL inside another value",
		"TAVILY_API_KEY=hushNO_COLOR=1":                          "line 3 has NO_COLOR inside another value",
		"TAVILY_API_KEY=hushDADOSBR_OFFLINE=true":                "line 3 has DADOSBR_OFFLINE inside another value",
		"OTHER='hush\nDADOSBR_OFFLINE=true\nLAST=x'":             "line 3 has DADOSBR_OFFLINE inside another value",
		"TAVILY_API_KEY=hush dadosbr_offline = true":             "line 3 has DADOSBR_OFFLINE inside another value",
		"TAVILY_API_KEY=“hush”":                                  "line 3 has a word processor's curly quotes",
		`$env:DADOSBR_HOME = "C:\novo\hush"`:                     "line 3 has a path between double quotes",
		"TAVILY_API_KEY=hush1\ntavily_api_key=hush2":             "lines 3 and 4 give TAVILY_API_KEY different values",
		"set DADOSBR_OFFLINE=true\n\nDADOSBR_OFFLINE=false":      "lines 3 and 5 give DADOSBR_OFFLINE different values",
		"set DADOSBR_OFFLINE=true\nLOG_LEVEL=\nDADOSBR_OFFLINE=": "lines 3 and 5 give DADOSBR_OFFLINE different values",
	} {
		_, err := loadFile(t, "RECALL_LOG_PREFIX='two\nlines'\n"+content)
		WantError(t, err, casefile.InvalidInput, ".env: "+want)
		WantNoText(t, err.Error(), "hush")
	}
}

func TestTheLaterOfTwoPlainLinesCountsWithAWarning(t *testing.T) {
	c := Must(loadFile(t, "TAVILY_API_KEY=hush1\nexport TAVILY_API_KEY=hush2"))(t)
	WantEqual(t, c.TavilyKey, "hush2")
	WantText(t, warningsOf(c), "lines 1 and 2 give TAVILY_API_KEY different values. Line 2 counts.")
	WantNoText(t, warningsOf(c), "hush")
}

func TestAFileSharedWithOtherProgramsGetsOnlyWarnings(t *testing.T) {
	content := "NODE_ENV=test\nMy notes: hush\nHUSH42==\nOLD_TAVILY_API_KEY=“hush”\nTOOL=\"C:\\bin\"\n" +
		"HTTPS_PROXY=hush\ndadosbr_ofline=1\nUNUSED=\nWORKER_ARGS=--env APP_LOG_LEVEL=debug NO_COLOR=1\napp.log_level=debug"
	c := Must(loadFile(t, content, "https_proxy=http://proxy.example"))(t)
	WantEqual(t, len(c.Warnings), 9)
	WantText(t, warningsOf(c), "line 1 names no setting", "line 6 names no setting", "DADOSBR_OFLINE")
	WantNoText(t, strings.ToLower(warningsOf(c)), "hush")
}

func TestAProxyThatOnlyTheFileNamesGetsAWarning(t *testing.T) {
	c := Must(loadFile(t, "https_proxy=http://ana:hush@proxy.example"))(t)
	WantText(t, warningsOf(c), "line 1 sets HTTPS_PROXY, which is read from the environment only")
	WantNoText(t, warningsOf(c), "hush")
}

func TestAVariableInAnotherCaseIsObeyed(t *testing.T) {
	for _, variable := range []string{"dadosbr_offline=true", "DADOSBR_OFFLINE = true", "\u200bDadosBR_Offline=1"} {
		c := Must(loadFile(t, "DADOSBR_OFFLINE=false", variable, "DADOSBR_OFFLINE=", "NODE_ENV=test", "a=1", "A=2"))(t)
		WantEqual(t, c.HTTP.Offline, true)
		WantEqual(t, warningsOf(c), "")
	}
	_, err := loadFile(t, "", "TAVILY_API_KEY=hush1", "tavily_api_key=hush2")
	WantError(t, err, casefile.InvalidInput, "TAVILY_API_KEY", "two spellings")
	WantNoText(t, err.Error(), "hush")

	_, err = loadFile(t, "", "log_level=trace")
	WantEqual(t, err != nil, runtime.GOOS == "windows")
}

func TestAFileThatAnEditorRenamedIsNotPassedOver(t *testing.T) {
	folder := filepath.Dir(WriteFile(t, ".env.txt", "DADOSBR_OFFLINE=true"))
	_, err := loadFolder(folder)
	WantError(t, err, casefile.InvalidInput, ".env.txt is not read", "named .env")

	undotted := Must(loadFolder(filepath.Dir(WriteFile(t, "env.txt", "notes"))))(t)
	WantText(t, warningsOf(undotted), "env.txt is not read")

	named := Must(config.Load(nil, []string{"DADOSBR_HOME=" + folder}, filepath.Join(folder, ".env.txt"), nil))(t)
	WantEqual(t, named.HTTP.Offline, true)

	WantEqual(t, os.WriteFile(filepath.Join(folder, ".env"), nil, 0o600), nil)
	WantText(t, warningsOf(Must(loadFolder(folder))(t)), ".env.txt is not read")
}

func TestALinkToAMissingFileStopsTheStart(t *testing.T) {
	folder := t.TempDir()
	if err := os.Symlink(filepath.Join(folder, "gone"), filepath.Join(folder, ".env")); err != nil {
		t.Skip("This user cannot make links.")
	}
	_, err := loadFolder(folder)
	WantError(t, err, casefile.InvalidInput, ".env")
}

func TestAnotherServersSettingsGetAWarningWithoutTheirValues(t *testing.T) {
	for name, advice := range config.FormerSettings() {
		for _, c := range []config.Config{Must(loadFile(t, name+"=hush"))(t), Must(loadFile(t, "", name+"=hush"))(t)} {
			WantText(t, warningsOf(c), name, advice)
			WantNoText(t, warningsOf(c), "hush")
		}
		WantEqual(t, warningsOf(Must(loadFile(t, name+"=", name+"="))(t)), "")
	}
	t.Chdir(filepath.Dir(WriteFile(t, ".mcprc.json", `{"apiUrls":{"cnpj":"http://localhost/"}}`)))
	c := Must(loadFile(t, ""))(t)
	WantText(t, warningsOf(c), ".mcprc.json", "CNPJ_API_BASE_URL")
	WantEqual(t, c.CNPJBaseURL, "")
}
