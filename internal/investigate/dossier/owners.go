package dossier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

const (
	maxOwnerLevels    = 5
	maxOwnerCompanies = 200
	// ownerTimeout is for the whole climb, and leaves a dossier time for the rest.
	ownerTimeout       = 20 * time.Second
	ownerLookupsAtOnce = 6
	// ownerGapsNamed is how many gaps in a tree name their company. One more counts the rest.
	ownerGapsNamed = 10
)

// climb returns the subject's tree of owners, which is empty without its record.
func (b *Batch) climb(ctx context.Context, s *subject) ownership.Tree {
	record, err := s.record()
	if err != nil {
		return ownership.Tree{}
	}
	deadline := time.Now().Add(ownerTimeout)
	limits := ownership.Limits{Levels: maxOwnerLevels, Companies: maxOwnerCompanies, Day: s.day}
	return ownership.Climb(record.CNPJ, b.partnersOn(ctx, s, record), limits, func(companies []ownership.Holder) []ownership.Fetched {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		fetched := make([]ownership.Fetched, len(companies))
		var lookups errgroup.Group
		lookups.SetLimit(ownerLookupsAtOnce)
		for i, company := range companies {
			lookups.Go(func() error {
				cnpj := company.CNPJ
				if onlyRoot := company.Documento == cnpj.Root(); onlyRoot {
					cnpj = b.Registry.HeadOffice(ctx, cnpj)
				}
				fetched[i].Record, fetched[i].Err = b.lookUp(ctx, cnpj)
				return nil
			})
		}
		_ = lookups.Wait() // Each failure is in its own place.
		for i := range fetched {
			fetched[i].Partners = b.partnersOn(ctx, s, fetched[i].Record)
		}
		return fetched
	})
}

// partnersOn returns those that a record has, and those that may have been partners on the subject's day and have left.
func (b *Batch) partnersOn(ctx context.Context, s *subject, record casefile.CompanyRecord) []tenure.Tenure {
	// The history is local, so it is read even when the sources have used up the time.
	tenures, err := b.Registry.Tenures(context.WithoutCancel(ctx), record)
	s.pastUnknown = s.pastUnknown || err != nil
	return slices.DeleteFunc(tenure.On(tenures, s.day), func(stay tenure.Tenure) bool { return !stay.Listed && !stay.On(s.day).MayHaveHeld() })
}

const unreadableHistory = "O histórico de sócios não pôde ser lido, então ex-sócios não foram considerados; veja `mcp-dadosbr registry status`."

// treeGaps name what is missing from the subject's tree.
func treeGaps(s *subject, f *rules.Facts) []casefile.Gap {
	gaps := ownerGaps(s.tree(), f)
	if s.pastUnknown && s.day < s.today {
		gaps = append(gaps, casefile.Gap{Code: casefile.GapUnavailable, Check: rules.FactOwners, Text: unreadableHistory})
	}
	return gaps
}

// ownerGaps name each company whose own owners are unknown, or may have changed.
func ownerGaps(tree *ownership.Tree, f *rules.Facts) (gaps []casefile.Gap) {
	add := func(holder *ownership.Holder, code casefile.GapCode, text string) {
		text = fmt.Sprintf("Sócia %s (%s): %s", holder.Nome, holder.CNPJ.Formatted(), text)
		gaps = append(gaps, casefile.Gap{Code: code, Check: rules.FactOwners, Party: holder.Party(), Text: text})
	}
	for i := range tree.Unfollowed {
		code, text := whyUnfollowed(tree.Unfollowed[i].Err)
		add(&tree.Unfollowed[i].Holder, code, text)
	}
	for i := range tree.Holders {
		holder := &tree.Holders[i]
		record, followed := tree.Records[holder.Key]
		if !followed || holder.Repeated {
			continue
		}
		for _, gap := range partnerGaps(&record.Company).Gaps {
			add(holder, gap.Code, gap.Text)
		}
		// Where the company's own record is as old, its gap has said so.
		switch {
		case record.Stale && !f.Company.Stale:
			add(holder, casefile.GapStaleCopy, "só havia uma cópia vencida do cadastro, e os sócios dela podem ter mudado.")
		case source.TooOld(record.Provenance, f.Today) && !source.TooOld(f.Company.Provenance, f.Today):
			add(holder, casefile.GapOldData, "o cadastro é de "+source.KnownDay(record.Provenance).Formatted()+", e os sócios dela podem ter mudado.")
		}
	}
	if more := len(gaps) - ownerGapsNamed; more > 1 {
		text := fmt.Sprintf("Há mais %d lacunas como essas na cadeia de sócios.", more)
		gaps = append(gaps[:ownerGapsNamed], casefile.Gap{Code: gaps[ownerGapsNamed].Code, Check: rules.FactOwners, Text: text})
	}
	return gaps
}

func whyUnfollowed(err error) (casefile.GapCode, string) {
	const unknown = ", então não se sabe quem são os donos dela."
	switch {
	case errors.Is(err, ownership.ErrTooHigh):
		return casefile.GapOverLimit, fmt.Sprintf("a cadeia só é seguida até %d níveis%s Investigue-a à parte.", maxOwnerLevels, unknown)
	case errors.Is(err, ownership.ErrTooMany):
		return casefile.GapOverLimit, fmt.Sprintf("a cadeia só é seguida até %d empresas%s Investigue-a à parte.", maxOwnerCompanies, unknown)
	}
	return lookupGapCode(err), "o cadastro não foi obtido" + unknown
}
