package dossier

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// searchList looks the company up in a list and, if the list is missing or too old, in its second source.
func (b *Batch) searchList(ctx context.Context, s *subject, from *source.Source) source.Outcome {
	list := b.List(from.ID)
	outcome := source.Outcome{Origin: list.Origin(), Gaps: slices.Clone(list.Gaps)}
	if list.Warning != "" {
		outcome.DataWarnings = []string{list.Warning}
	}
	if list.Searchable() {
		b.searchStored(ctx, s, from, &outcome)
	}
	if asker, allowed := b.secondSources[from.ID]; allowed && (list.Outdated() || outcome.AsOf == "") {
		question := b.question(s, from)
		addSecondSource(ctx, question, &outcome, asker.Ask(ctx, question))
	}
	return outcome
}

func (b *Batch) searchStored(ctx context.Context, s *subject, from *source.Source, outcome *source.Outcome) {
	list := b.List(from.ID)
	var partners []brazil.Partner
	if from.Partners {
		// Without the record there are no partners to look up, and that is a gap of its own.
		record, _ := s.record()
		partners = record.People()
	}
	found, err := search(ctx, list, s.cnpj.Root(), partners)
	if err != nil {
		outcome.AddGap(datasets.ErrStore.Code, datasets.ErrStore.Text)
		return
	}

	outcome.Records, outcome.Partners, outcome.AsOf = found.Records, slices.Clone(found.Partners), list.AsOf
	outcome.Origin.Evidence = b.Keeper.Keep(ctx, listEvidence(list, s.cnpj), found)
	if len(found.Partners) > 0 {
		outcome.Limit = "Há registro em nome de sócio, que não entra nesta contagem."
	}
	// A doubtful row of a list with a flag raises that flag, as probable. Elsewhere it would go unnoticed.
	if from.Flag == nil && slices.ContainsFunc(found.Records, func(record casefile.Record) bool { return record.Certainty != "" }) {
		outcome.AddGap(casefile.GapUnreadable, "Uma linha da lista sobre a empresa é duvidosa ou está malformada; confira na fonte.")
	}
}

// search returns a list's records on a company's root and on each of its partners.
func search(ctx context.Context, list *datasets.List, root string, partners []brazil.Partner) (source.Exhibit, error) {
	own, err := list.Records(ctx, root)
	if err != nil {
		return source.Exhibit{}, err
	}
	found := source.Exhibit{Records: append([]casefile.Record{}, own...)}
	for _, partner := range partners {
		key := partner.Key()
		// Somebody with two roles is listed twice among the partners.
		seen := slices.ContainsFunc(found.Partners, func(entry source.PartnerEntry) bool { return entry.Partner.Key() == key })
		if key == "" || key == root || seen {
			continue
		}
		records, err := list.Records(ctx, key)
		if err != nil {
			return source.Exhibit{}, err
		}
		if len(records) > 0 {
			found.Partners = append(found.Partners, source.PartnerEntry{Partner: partner, Records: records})
		}
	}
	return found, nil
}

func listEvidence(list *datasets.List, about brazil.CNPJ) casefile.Evidence {
	origin := list.Origin()
	return casefile.Evidence{
		Kind: list.Edition.List, Subject: about, Source: origin.Source, URL: list.Edition.URL, SHA256: list.Edition.SHA256,
		FetchedAt: origin.FetchedAt, DataDate: origin.DataDate,
	}
}

// addSecondSource adds a copy's answer to an outcome that already has the gap of its list.
func addSecondSource(ctx context.Context, question source.Question, outcome *source.Outcome, copied source.Outcome) {
	if answered := !copied.Origin.FetchedAt.IsZero(); !answered {
		return
	}
	// Where both have a sanction, the second source's copy is the newer.
	older := slices.DeleteFunc(slices.Clone(outcome.Records), func(record casefile.Record) bool {
		return slices.ContainsFunc(copied.Records, func(newer casefile.Record) bool {
			return newer.CNPJ == record.CNPJ && source.Identity(newer) == source.Identity(record)
		})
	})
	outcome.Records = slices.Concat(copied.Records, older)
	outcome.Gaps = append(outcome.Gaps, copied.Gaps...)

	switch {
	case outcome.AsOf == "":
		outcome.Origin = copied.Origin
	case len(copied.Records) > 0:
		outcome.Origin.Evidence = question.KeepTogether(ctx, *outcome, []string{copied.Origin.Evidence, outcome.Origin.Evidence})
	}
}
