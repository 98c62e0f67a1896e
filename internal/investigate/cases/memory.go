package cases

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/companyfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

// memory spares each thought the reading of the same evidence again. Evidence never changes, so none of it goes out of date.
type memory struct {
	answers   remembered[answer]
	citations remembered[citation]
	// vouched has the companies of each session that some evidence vouches for.
	vouched remembered[bool]
}

func newMemory() *memory {
	m := &memory{}
	m.answers.values = recent.New[memoryKey, answer](256)
	m.citations.values = recent.New[memoryKey, citation](4096)
	m.vouched.values = recent.New[memoryKey, bool](4096)
	return m
}

// memoryKey is an id within a user's evidence, or within one of their sessions.
type memoryKey struct{ within, id string }

type remembered[V any] struct {
	mu     sync.Mutex
	values *recent.Map[memoryKey, V]
}

func (r *remembered[V]) get(key memoryKey) (V, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.values.Get(key)
}

func (r *remembered[V]) set(key memoryKey, value V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.values.Set(key, value)
}

// answer is evidence as a case reads it. Callers share it, and must not change it. It is empty for evidence that is gone.
type answer struct {
	company *brazil.Company
	filed   *dossier.Filed
	graph   *linkgraph.Graph
	// partner is the key of the person whose companies were looked for.
	partner string
	madeAt  time.Time
}

func (r *Reader) answer(ctx context.Context, id string) (answer, error) {
	key := memoryKey{caller.From(ctx).Owner, id}
	if known, ok := r.memory.answers.get(key); ok {
		return known, nil
	}
	evidence, found, err := r.store.Evidence(ctx, key.within, id)
	if err != nil || !found {
		return answer{}, err
	}
	decoded, err := decode(evidence)
	if err != nil {
		return answer{}, err
	}
	r.memory.answers.set(key, decoded)
	return decoded, nil
}

func decode(evidence casefile.Evidence) (decoded answer, err error) {
	decoded.madeAt = evidence.FetchedAt
	switch evidence.Kind {
	case casefile.KindCompany:
		decoded.company = &brazil.Company{}
		err = json.Unmarshal(evidence.Answer, decoded.company)
		decoded.company.CNPJ = evidence.Subject
	case casefile.KindDossier:
		var filed dossier.Filed
		filed, err = dossier.ReadFiled(evidence)
		decoded.filed = &filed
	case casefile.KindLinks:
		decoded.graph = &linkgraph.Graph{}
		err = json.Unmarshal(evidence.Answer, decoded.graph)
		decoded.graph.Evidence = evidence.ID
	case casefile.KindFind:
		var search struct{ Query companyfind.FindRequest }
		err = json.Unmarshal(evidence.Answer, &search)
		decoded.partner = brazil.PersonKey(search.Query.PartnerDocument, search.Query.Partner)
	}
	return decoded, err
}

// citation is what citing a piece of evidence brings into a case.
type citation struct {
	exists bool
	// companies are those that it vetted or compared, and dossiers are the ids of those that a page of a screening shows.
	companies []brazil.CNPJ
	dossiers  []string
	// groups are those that a page of a screening shows.
	groups [][]brazil.CNPJ
}

func (r *Reader) citation(ctx context.Context, id string) (citation, error) {
	key := memoryKey{caller.From(ctx).Owner, id}
	if known, ok := r.memory.citations.get(key); ok || strings.HasPrefix(id, inquiry.FlagPrefix) {
		return known, nil
	}
	evidence, found, err := r.store.Evidence(ctx, key.within, id)
	if err != nil || !found {
		return citation{}, err
	}
	cited := citation{exists: true}
	switch evidence.Kind {
	case casefile.KindDossier:
		cited.companies = []brazil.CNPJ{evidence.Subject}
	case casefile.KindLinks:
		decoded, err := decode(evidence)
		if err != nil {
			return citation{}, err
		}
		cited.companies = askedIn(decoded.graph)
	case casefile.KindScreening:
		if err := r.citeScreening(ctx, evidence, &cited); err != nil {
			return citation{}, err
		}
	}
	r.memory.citations.set(key, cited)
	return cited, nil
}

// citeScreening brings in all the companies of a screening, but only the flags that the cited page shows.
func (r *Reader) citeScreening(ctx context.Context, page casefile.Evidence, cited *citation) error {
	for _, part := range page.Parts {
		vetted, err := r.citation(ctx, part)
		if err != nil {
			return err
		}
		cited.companies = append(cited.companies, vetted.companies...)
	}
	var shown struct {
		Rows   []struct{ Evidence string }
		Groups [][]brazil.CNPJ
	}
	if err := json.Unmarshal(page.Answer, &shown); err != nil {
		return err
	}
	cited.groups = shown.Groups
	// The command prints every row, and keeps none in its evidence.
	if shown.Rows == nil {
		cited.dossiers = page.Parts
	}
	for _, row := range shown.Rows {
		cited.dossiers = append(cited.dossiers, row.Evidence)
	}
	return nil
}

// Exists reports whether the calling user has evidence of that id.
func (r *Reader) Exists(ctx context.Context, id string) (bool, error) {
	cited, err := r.citation(ctx, id)
	return cited.exists, err
}

// Unverified returns, up to most, the companies that a session names and that no tool has returned to its user.
func (r *Reader) Unverified(ctx context.Context, inquiry casefile.Inquiry, most int) ([]brazil.CNPJ, error) {
	session := caller.From(ctx).Owner + " " + inquiry.SessionID
	keyOf := func(cnpj brazil.CNPJ) memoryKey { return memoryKey{session, string(cnpj)} }
	var doubted []brazil.CNPJ
	for _, cnpj := range inquiry.Named {
		if vouched, _ := r.memory.vouched.get(keyOf(cnpj)); !vouched {
			doubted = append(doubted, cnpj)
		}
	}
	unverified := []brazil.CNPJ{}
	for chunk := range slices.Chunk(doubted, most) {
		unmentioned, err := r.store.Unmentioned(ctx, caller.From(ctx).Owner, chunk)
		if err != nil {
			return nil, err
		}
		for _, cnpj := range chunk {
			if slices.Contains(unmentioned, cnpj) {
				unverified = append(unverified, cnpj)
			} else {
				r.memory.vouched.set(keyOf(cnpj), true)
			}
		}
		if len(unverified) >= most {
			return unverified[:most], nil
		}
	}
	return unverified, nil
}
