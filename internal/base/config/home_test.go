package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	localAppData     = "AppData/Local"
	folderInAppData  = localAppData + "/mcp-dadosbr"
	claudePackage    = localAppData + "/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Local"
	folderInPackage  = claudePackage + "/mcp-dadosbr"
	folderForNewData = ".mcp-dadosbr"
)

func TestWindowsFolders(t *testing.T) {
	for name, test := range map[string]struct{ has, want []string }{
		"a new user":             {nil, []string{folderForNewData}},
		"only Claude Desktop":    {[]string{claudePackage}, []string{folderForNewData}},
		"the second run":         {[]string{claudePackage, folderForNewData}, []string{folderForNewData}},
		"made from a terminal":   {[]string{claudePackage, folderInAppData}, []string{folderInAppData}},
		"made by Claude Desktop": {[]string{folderInPackage}, []string{folderInPackage}},
		"all three": {
			[]string{folderForNewData, folderInPackage, folderInAppData},
			[]string{folderInAppData, folderInPackage, folderForNewData},
		},
	} {
		t.Run(name, func(t *testing.T) {
			profile := filepath.Join(t.TempDir(), "João [TI]")
			for _, folder := range test.has {
				testkit.WantEqual(t, os.MkdirAll(filepath.Join(profile, folder), 0o700), nil)
			}
			var got []string
			for _, folder := range windowsFolders(profile, filepath.Join(profile, localAppData)) {
				got = append(got, strings.TrimPrefix(filepath.ToSlash(folder), filepath.ToSlash(profile)+"/"))
			}
			testkit.WantEqual(t, got, test.want)
		})
	}
}

func TestARedirectedFolderCountsOnceFromInsideThePackage(t *testing.T) {
	profile := t.TempDir()
	redirected, apparent := filepath.Join(profile, folderInPackage), filepath.Join(profile, folderInAppData)
	if err := errors.Join(os.MkdirAll(redirected, 0o700), os.Symlink(redirected, apparent)); err != nil {
		t.Skipf("A link stands in for the redirection, and none could be made: %v", err)
	}
	testkit.WantEqual(t, windowsFolders(profile, filepath.Join(profile, localAppData)), []string{apparent})
}
