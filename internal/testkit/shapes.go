package testkit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// protocolShapes are the objects that mcp-go declares and that tests expect to lack a member.
var protocolShapes = [][]string{
	{"jsonrpc", "id", "result", "error"},
	{"content", "structuredContent", "isError", "resultType", "_meta"},
}

// mayHave reports whether some struct of the product has this member beside those that the
// object has. A member that is left out of a reply can thus be told from a misspelt one.
func mayHave(object map[string]any, member string) bool {
	wanted := append(slices.Collect(maps.Keys(object)), member)
	return slices.ContainsFunc(shapes(), func(shape []string) bool {
		return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(shape, name) })
	})
}

// declaredStruct is a struct's own JSON members, and the names of the types that it embeds.
type declaredStruct struct{ members, embedded []string }

// shapes returns the JSON members of each struct in the product's source.
var shapes = sync.OnceValue(func() [][]string {
	byName := declaredStructs()
	var flatten func(declared declaredStruct, within []string) []string
	flatten = func(declared declaredStruct, within []string) []string {
		members := slices.Clone(declared.members)
		for _, name := range declared.embedded {
			for _, embedded := range byName[name] {
				if !slices.Contains(within, name) {
					members = append(members, flatten(embedded, append(within, name))...)
				}
			}
		}
		return members
	}
	all := slices.Clone(protocolShapes)
	for _, namesakes := range byName {
		for _, declared := range namesakes {
			all = append(all, flatten(declared, nil))
		}
	}
	return all
})

func declaredStructs() map[string][]declaredStruct {
	byName := map[string][]declaredStruct{}
	err := filepath.WalkDir(Root(), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && path != Root():
			return fs.SkipDir
		case filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				if body, ok := spec.Type.(*ast.StructType); ok {
					byName[spec.Name.Name] = append(byName[spec.Name.Name], describeStruct(body))
				}
			}
		}
		return nil
	})
	if err != nil {
		panic(err)
	}
	return byName
}

func describeStruct(body *ast.StructType) (declared declaredStruct) {
	for _, field := range body.Fields.List {
		if field.Tag != nil {
			tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
			if member, _, _ := strings.Cut(tag, ","); member != "" {
				declared.members = append(declared.members, member)
				continue
			}
		}
		if len(field.Names) > 0 {
			continue
		}
		for node := range ast.Preorder(field.Type) {
			if name, ok := node.(*ast.Ident); ok {
				declared.embedded = append(declared.embedded, name.Name)
			}
		}
	}
	return declared
}
