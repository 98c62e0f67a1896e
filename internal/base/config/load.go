package config

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Load reads the settings. flags, by variable name, beat environ, which beats envFile or,
// without one, the .env in the data folder. Nothing is read from the working directory.
// Each of the catalogue's publishers gets the settings of an outside service.
func Load(flags map[string]string, environ []string, envFile string, publishers []string) (Config, error) {
	environment := newLayer(environmentOrigin, variablesOf(environ))
	r := &reader{layers: []layer{{origin: "flag", values: flags}, environment}, asked: map[string]bool{}}

	var err error
	if envFile != "" {
		err = r.addEnvFile(expandHome(envFile))
	} else {
		home, _ := r.lookup(homeVariable)
		err = r.addEnvFileIn(dataFolder(home))
	}
	if err != nil {
		return Config{}, err
	}

	config := r.read(publishers)
	// A misread line is told alone, since the complaint about its value might quote a secret that ran into it.
	if misread := r.checkAssignments(); len(misread) > 0 {
		r.failures = misread
	}
	r.warnOfFormerFile()
	config.Settings, config.Secrets, config.Warnings = r.settings, r.secrets, r.warnings
	if len(r.failures) > 0 {
		return config, casefile.Errorf(casefile.InvalidInput, "%v", errors.Join(r.failures...))
	}
	return config, nil
}

// addEnvFileIn reads the data folder's .env, if it has one.
// A folder that cannot be entered is no reason to stop: the server runs from memory.
func (r *reader) addEnvFileIn(folder string) error {
	path := filepath.Join(folder, ".env")
	found := exists(path)
	// Notepad and TextEdit add an extension, which the file manager then hides.
	for _, name := range []string{".env.txt", ".env.rtf", "env.txt"} {
		switch misnamed := filepath.Join(folder, name); {
		case !exists(misnamed):
		// A file without the dot may be anything, so it does not stop the start.
		case found || name == "env.txt":
			r.warn("%s is not read. Move its settings to a file named .env beside it, and remove it.", misnamed)
		default:
			return casefile.Errorf(casefile.InvalidInput, "%s is not read: save it as plain text named .env, with no extension", misnamed)
		}
	}
	if !found {
		return nil
	}
	return r.addEnvFile(path)
}

func (r *reader) addEnvFile(path string) error {
	assignments, err := readEnvFile(path)
	if err != nil {
		return err
	}
	file := newLayer(path, assignments)
	r.layers = append(r.layers, file)
	if file.values[PrivateKeyVariable] != "" && isShared(path) {
		r.warn("%s holds %s and is readable by other users; run chmod 600 on it.", path, PrivateKeyVariable)
	}
	return nil
}

// exists holds for a broken link too, so that reading it fails aloud.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isShared(path string) bool {
	info, err := os.Stat(path)
	return err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o044 != 0
}
