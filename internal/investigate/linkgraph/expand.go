package linkgraph

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// maxExpansions is how many companies and people one call may expand.
const maxExpansions = 40

// expand adds the neighbours of each of some companies or people, in turn. Each must be in the graph by its turn.
func (m *mapping) expand(ctx context.Context, wanted []string) {
	for _, text := range wanted {
		if !m.searched(ctx, m.Nodes[0].CNPJ, ctx.Err()) {
			return
		}
		m.fetchOwners(ctx)
		e := &exploration{mapping: m, most: maxExpandedNodes, followed: map[string]bool{}, formerToo: true}
		if !e.expandCompany(ctx, text) && !e.expandPerson(ctx, text) {
			m.Warn("Não há na rede empresa ou pessoa a expandir como " + echoed(text) + ".")
		}
	}
}

// expandCompany takes a node, or an owner above one, which then becomes a node.
func (e *exploration) expandCompany(ctx context.Context, text string) bool {
	cnpj, _, err := brazil.ParseCNPJ(text)
	if _, known := e.records[cnpj]; err != nil || !known {
		return false
	}
	if !e.hasRoot(cnpj.Root()) && e.admit() {
		e.addNode(cnpj, e.depthBeyond(cnpj))
	}
	e.depth = e.depthBeyond(cnpj)
	e.noteNoRegistry(cnpj)
	e.step(ctx, cnpj)
	e.sideways(ctx, e.records[cnpj].Company)
	return true
}

// expandPerson takes a name, alone or followed by the masked CPF. The person is never a hub, since their companies are what is wanted.
func (e *exploration) expandPerson(ctx context.Context, text string) (found bool) {
	wanted := brazil.Squeeze(brazil.MaskCPFs(text))
	for _, root := range slices.Sorted(maps.Keys(e.byRoot)) {
		company := e.byRoot[root].CNPJ
		for _, stay := range e.staysIn(ctx, root) {
			if name := brazil.Squeeze(stay.Nome); !strings.HasPrefix(wanted, name) || (wanted != name && wanted != name+brazil.Digits(stay.Documento)) {
				continue
			}
			found = true
			e.depth = e.depthBeyond(company)
			e.noteNoRegistry(company)
			e.followPerson(ctx, company, stay, false)
		}
	}
	return found
}

// depthBeyond is that of a company's neighbours. An owner that is no node counts as one step out.
func (e *exploration) depthBeyond(cnpj brazil.CNPJ) int {
	for _, node := range e.Nodes {
		if node.CNPJ.Root() == cnpj.Root() {
			return node.Depth + 1
		}
	}
	return 1
}
