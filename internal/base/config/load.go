package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

// layer is one place that settings come from.
type layer struct {
	origin string
	values map[string]string
}

// Load reads the settings. flags, by variable name, beat environ, which beats envFile or,
// without one, the .env in the data folder. Nothing is read from the working directory.
// Each of the catalogue's publishers gets the settings of an outside service.
func Load(flags map[string]string, environ []string, envFile string, publishers []string) (Config, error) {
	environment := map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		environment[name] = value
	}
	r := &reader{layers: []layer{{"flag", flags}, {"environment", environment}}, asked: map[string]bool{}}

	home, _ := r.lookup(homeVariable)
	path := cmp.Or(expandHome(envFile), filepath.Join(dataFolder(home), ".env"))
	// A data folder that cannot be entered is no reason to stop: the server runs from memory.
	if info, err := os.Stat(path); err == nil || envFile != "" {
		values, err := readEnvFile(path)
		if err != nil {
			return Config{}, err
		}
		r.layers = append(r.layers, layer{path, values})
		if values[PrivateKeyVariable] != "" {
			r.warnIfShared(path, info)
		}
	}

	config := r.read(publishers)
	r.warnOfUnknown()
	config.Settings, config.Secrets, config.Warnings = r.settings, r.secrets, r.warnings
	if len(r.failures) > 0 {
		return config, casefile.Errorf(casefile.InvalidInput, "%v", errors.Join(r.failures...))
	}
	return config, nil
}

func readEnvFile(path string) (map[string]string, error) {
	content, err := textfile.Read(path, 1<<20)
	if err != nil {
		return nil, err
	}
	// A $ is hidden from the library, which would take a part of a key for a variable.
	const dollar = "\uE000"
	text := strings.ReplaceAll(string(textfile.Decode(content)), "$", dollar) + "\n"
	values, err := godotenv.Unmarshal(text)
	if err == nil {
		for name, value := range values {
			values[name] = strings.ReplaceAll(value, dollar, "$")
		}
		return values, nil
	}
	// The library's error quotes the rest of the file, secrets and all.
	lines := strings.SplitAfter(text, "\n")
	good := len(lines) - 1
	for ; good > 0; good-- {
		if _, err := godotenv.Unmarshal(strings.Join(lines[:good], "")); err == nil {
			break
		}
	}
	return nil, casefile.Errorf(casefile.InvalidInput, "%s: line %d is not NAME=value", path, good+1)
}

func (r *reader) warnIfShared(path string, info fs.FileInfo) {
	if runtime.GOOS != "windows" && info != nil && info.Mode().Perm()&0o044 != 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("%s holds %s and is readable by other users; run chmod 600 on it.", path, PrivateKeyVariable))
	}
}

// warnOfUnknown catches a misspelt name, which would otherwise be ignored in silence.
func (r *reader) warnOfUnknown() {
	for _, l := range r.layers {
		for _, name := range slices.Sorted(maps.Keys(l.values)) {
			if strings.HasPrefix(name, "DADOSBR_") && !strings.HasPrefix(name, "DADOSBR_TEST_") && !r.asked[name] {
				r.warnings = append(r.warnings, fmt.Sprintf("%s (%s) is not a setting, and was ignored.", name, l.origin))
			}
		}
	}
}
