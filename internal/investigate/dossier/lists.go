package dossier

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

// outcomeOf returns what a list says before it is searched: its origin, its gaps and its age.
func outcomeOf(list *datasets.List) source.Outcome {
	return source.Outcome{Origin: list.Origin(), Gaps: slices.Clone(list.Gaps), DataWarnings: texts.Distinct(list.Warning)}
}

// searchList looks the company and its owners up in a list and, if the list is missing or too old, in its second source.
func (b *Batch) searchList(ctx context.Context, s *subject, from *source.Source) source.Outcome {
	list := b.List(from.ID)
	outcome := outcomeOf(list)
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
	search := listSearch{from: from, list: list, outcome: outcome}
	found := source.Exhibit{Records: search.company(ctx, s), Partners: search.owners(ctx, s.tree())}
	if search.err != nil {
		outcome.AddGap(datasets.ErrStore.Code, datasets.ErrStore.Text)
		return
	}

	outcome.Records, outcome.Partners, outcome.AsOf = found.Records, slices.Clone(found.Partners), list.AsOf
	outcome.Origin.Evidence = b.Keeper.Keep(ctx, listEvidence(list, s.cnpj), found)
	if len(found.Partners) > 0 {
		outcome.Limit = "Há registro em nome de sócio, que não entra nesta contagem."
	}
	if from.About == source.People && !search.asked {
		noteNobodyAsked(ctx, s, outcome)
	}
	undocumentedAbroad := func(holder ownership.Holder) bool { return holder.Key == "" && ownership.Abroad(holder.Partner) }
	if from.Worldwide && slices.ContainsFunc(s.tree().Holders, undocumentedAbroad) {
		outcome.Limit = texts.Join(" ", outcome.Limit, "Os sócios sem documento brasileiro não foram procurados nesta lista.")
	}
	// A doubtful row of a list with a flag raises that flag, as probable. Elsewhere it would go unnoticed.
	if from.Flag == nil {
		search.noteDoubtfulRows("a empresa", found.Records)
		for _, entry := range found.Partners {
			search.noteDoubtfulRows("a sócia "+entry.Party.Name, entry.Records)
		}
	}
	if from.Totals != nil {
		dropMarks(outcome)
	}
}

// dropMarks takes out of a list of balances the records that only mark a damaged row. Each is a gap by now, and is no debt.
func dropMarks(outcome *source.Outcome) {
	withoutMarks := func(records []casefile.Record) []casefile.Record {
		return slices.DeleteFunc(slices.Clone(records), func(record casefile.Record) bool { return record.Amount == "" })
	}
	outcome.Records = withoutMarks(outcome.Records)
	for i := range outcome.Partners {
		outcome.Partners[i].Records = withoutMarks(outcome.Partners[i].Records)
	}
	outcome.Partners = slices.DeleteFunc(outcome.Partners, func(entry source.PartnerEntry) bool { return len(entry.Records) == 0 })
}

// noteNobodyAsked says why a list of people had nobody to look up. It does not apply only if the whole tree is known.
func noteNobodyAsked(ctx context.Context, s *subject, outcome *source.Outcome) {
	record, _ := s.record() // A missing record is among the partners' gaps.
	unknownOwners := len(s.tree().Unfollowed) > 0 || len(partnerGaps(&record.Company).Gaps) > 0
	for _, owner := range s.tree().Records {
		unknownOwners = unknownOwners || len(partnerGaps(&owner.Company).Gaps) > 0
	}
	switch {
	case unknownOwners:
		outcome.AddGap(casefile.GapMissingData, "A lista só tem pessoas físicas, e não se sabe quais estão por trás da empresa.")
	case record.SoleTrader():
		outcome.NotApplicable = "O cadastro não traz os dígitos do CPF do empresário, que por isso não foi procurado." +
			toolkit.IfOffered(ctx, "person_lookup", " Com o CPF, use person_lookup.")
	default:
		outcome.NotApplicable = "A lista só tem pessoas físicas, e nenhuma com CPF foi encontrada entre os sócios e administradores."
	}
}

// listSearch is one company's search of one list. It keeps the first error, and adds gaps to the outcome.
type listSearch struct {
	from    *source.Source
	list    *datasets.List
	outcome *source.Outcome
	err     error
	// asked is set once anybody has been looked up.
	asked bool
}

func (l *listSearch) records(ctx context.Context, key string) (records []casefile.Record) {
	if key != "" && l.err == nil {
		records, l.err = l.list.Records(ctx, key)
		l.asked = true
	}
	return records
}

func (l *listSearch) noteDoubtfulRows(whose string, records []casefile.Record) {
	if slices.ContainsFunc(records, func(record casefile.Record) bool { return record.Certainty != "" }) {
		l.outcome.AddGap(casefile.GapUnreadable, "Uma linha da lista sobre "+whose+" é duvidosa ou está malformada; confira na fonte.")
	}
}

// noteDamagedRows keeps an organisation from being cleared by a row that has its name and has lost its document.
func (l *listSearch) noteDamagedRows(ctx context.Context, whose, name string) {
	if l.list.HasDamagedRows() && l.from.About != source.People && len(l.records(ctx, source.DamagedKey(name))) > 0 {
		l.outcome.AddGap(casefile.GapUnreadable, "Uma linha da lista tem o nome da "+whose+" e um documento ilegível, então pode ser dela ou de outra; confira na fonte.")
	}
}

// company returns the records on the company's root or, in a list without documents, on its name.
func (l *listSearch) company(ctx context.Context, s *subject) []casefile.Record {
	if l.from.About == source.People {
		return []casefile.Record{}
	}
	record, _ := s.record() // A missing record is a gap of its own.
	key := s.cnpj.Root()
	if l.from.Bulk.ByName {
		// A sole trader's legal name is a person's, and a person's name alone matches nothing.
		key = ""
		if !record.SoleTrader() {
			key = match.OrganisationKey(record.RazaoSocial)
		}
		if record.RazaoSocial == "" {
			l.outcome.AddGap(source.ErrNoRecord.Code, source.ErrNoRecord.Text)
		}
	}
	// A sole trader's name is more than a person's only if it has the digits of a document.
	if !record.SoleTrader() || brazil.Digits(record.RazaoSocial) != "" {
		l.noteDamagedRows(ctx, "empresa", record.RazaoSocial)
	}
	return append([]casefile.Record{}, l.records(ctx, key)...)
}

// owners returns the records on each party in the tree, by its best path.
func (l *listSearch) owners(ctx context.Context, tree *ownership.Tree) (entries []source.PartnerEntry) {
	for i := range tree.Holders {
		holder := &tree.Holders[i]
		if holder.CNPJ != "" && !holder.Repeated {
			l.noteDamagedRows(ctx, "sócia "+holder.Nome, holder.Nome)
		}
		if records, listedAs := l.owner(ctx, holder); len(records) > 0 {
			entries = append(entries, source.PartnerEntry{
				Partner: holder.Partner, Records: records, ListedAs: listedAs,
				Party: holder.Party(), Path: holder.Path, Through: holder.Through, Chain: holder.Chain,
			})
		}
	}
	return entries
}

// owner returns the records under all of an owner's spellings, and names an earlier spelling that has some.
func (l *listSearch) owner(ctx context.Context, holder *ownership.Holder) (records []casefile.Record, listedAs string) {
	key := l.keyOf(holder)
	records = l.records(ctx, key)
	if key == "" || key != holder.Key {
		return records, ""
	}
	for _, earlier := range holder.Spellings[1:] {
		if more := l.records(ctx, earlier.Key); len(more) > 0 {
			records, listedAs = slices.Concat(records, more), earlier.Name
		}
	}
	return records, listedAs
}

// keyOf is "" for an owner whom the list cannot name.
func (l *listSearch) keyOf(holder *ownership.Holder) string {
	isCompany := holder.CNPJ != ""
	switch {
	case holder.Repeated:
		return ""
	case l.from.Bulk.ByName && ownership.Organisation(holder.Partner):
		return match.OrganisationKey(holder.Nome)
	case l.from.About == source.People && isCompany, l.from.About == source.Companies && !isCompany:
		return ""
	}
	return holder.Key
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
