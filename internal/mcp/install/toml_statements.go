package install

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// span is a range of bytes in a text.
type span struct{ start, end int }

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// statement is a table's header, or a key with its value, and where it is in a TOML text.
type statement struct {
	// path is the whole name from the top of the file, however much of it is written here.
	path []string
	// depth is how much of path is given by the header above or the braces around.
	depth    int
	isHeader bool
	inBraces bool
	key      span
	value    span
	// elements are the strings of a list.
	elements []span
}

type statements []statement

// statementsOf lists the statements of valid TOML in order, including those of inline tables.
func statementsOf(text string) statements {
	var all statements
	var table []string
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			all = append(all, assignments(text, node, table, false)...)
			continue
		}
		header := named(node, nil)
		header.isHeader = true
		all = append(all, header)
		table = header.path
	}
	return all
}

// named returns a statement with the node's key, which may have dots, inside table.
func named(node *unstable.Node, table []string) statement {
	s := statement{path: slices.Clone(table), depth: len(table)}
	for parts := node.Key(); parts.Next(); {
		part := spanOf(parts.Node())
		if len(s.path) == s.depth {
			s.key.start = part.start
		}
		s.key.end = part.end
		s.path = append(s.path, string(parts.Node().Data))
	}
	return s
}

// assignments returns the statement of a key and its value, followed by the statements inside that value.
func assignments(text string, node *unstable.Node, table []string, inBraces bool) statements {
	s := named(node, table)
	s.inBraces = inBraces
	// The parser gives no range for a list, so the value is taken to be all that follows the equals sign.
	end := spanOf(node).end
	s.value = span{end - len(strings.TrimLeft(text[s.key.end:end], " \t=")), end}
	var inside statements
	for children := node.Value().Children(); children.Next(); {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			inside = append(inside, assignments(text, child, s.path, true)...)
		case unstable.String:
			s.elements = append(s.elements, spanOf(child))
		}
	}
	return append(statements{s}, inside...)
}

// at returns the statement with that path.
func (all statements) at(path []string) (statement, bool) {
	for _, s := range all {
		if slices.Equal(s.path, path) {
			return s, true
		}
	}
	return statement{}, false
}

// lastKeyOf returns the last of the keys that make up a table, leaving out those under a subtable's header or braces.
func (all statements) lastKeyOf(table []string) (statement, bool) {
	for _, s := range slices.Backward(all) {
		belongs := len(s.path) > len(table) && slices.Equal(s.path[:len(table)], table)
		if belongs && !s.isHeader && s.depth <= len(table) {
			return s, true
		}
	}
	return statement{}, false
}
