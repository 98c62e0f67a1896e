package dossier

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

const maxNameLength = 200

// PersonRequest is the arguments of person_lookup.
type PersonRequest struct {
	Name     string `json:"name" arg:"required" desc:"The whole name."`
	Document string `json:"document" arg:"required" desc:"The CPF, whole or masked as ***123456**."`
	Date     string `json:"date" desc:"The day that matters, as YYYY-MM-DD. Default today."`
	Cursor   string `json:"cursor" desc:"A reply's nextCursor, for more companies."`
}

// Person is what the lists and the registry have under one name and six CPF digits. Any of it may be a namesake's.
type Person struct {
	Person casefile.Party `json:"person"`
	Date   brazil.Date    `json:"date"`
	// Companies is absent without the registry, and empty if that has none.
	Companies   []Holding        `json:"companies,omitzero"`
	NextCursor  string           `json:"nextCursor,omitempty"`
	Complete    bool             `json:"complete"`
	Flags       []casefile.Flag  `json:"flags"`
	Checks      []casefile.Check `json:"checks"`
	Gaps        []casefile.Gap   `json:"gaps"`
	NotCovered  []string         `json:"notCovered"`
	GeneratedAt time.Time        `json:"generatedAt"`
	Evidence    string           `json:"evidence,omitempty"`
	casefile.Notes
}

// LookUpPerson searches every default list that can name a person, and the registry. Nothing about the person leaves the machine.
func (v *Vetter) LookUpPerson(ctx context.Context, request PersonRequest) (Person, error) {
	partner, err := request.person()
	if err != nil {
		return Person{}, err
	}
	day, err := terms.ParseDay(request.Date)
	if err != nil {
		return Person{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	lists := slices.DeleteFunc(v.Defaults(ctx), func(s *source.Source) bool { return !namesPeople(s) })
	b := v.newBatch(ctx, lists, timeLimit)

	r := b.VetPerson(ctx, rules.PartnerParty(partner), day)
	holdings := b.holdingsOf(ctx, partner, r.facts.Day, r.facts.Today)
	if holdings.searched {
		r.addCheck(holdings.check(), &holdings.Outcome)
	}
	if len(r.Checks) == 0 {
		return Person{}, casefile.Errorf(casefile.InvalidInput, "there is nothing to search: DADOSBR_SKIP_CHECKS turns off every list, and no registry is imported")
	}

	person := Person{
		Person: r.facts.Person, Date: r.facts.Day, Companies: holdings.companies, Complete: len(r.Gaps) == 0,
		Flags: r.Flags, Checks: r.Checks, Gaps: append([]casefile.Gap{}, r.Gaps...),
		GeneratedAt: b.Now().UTC().Truncate(time.Millisecond),
	}
	person.NotCovered = slices.Concat(
		[]string{"As empresas da pessoa não são verificadas aqui" + toolkit.IfOffered(ctx, "cnpj_intelligence", "; use cnpj_intelligence"), "Antecedentes criminais, processos, dívidas, patrimônio e parentes"},
		notRun(slices.DeleteFunc(catalog.All(), func(s *source.Source) bool { return !namesPeople(s) }), source.IDs(lists)),
		texts.Distinct(holdings.Limit, b.skippedLimit()))
	person.Warn(incompleteWarning("A consulta está incompleta", r.Gaps), "A pessoa é reconhecida só pelo nome e por seis dígitos do CPF, então tudo aqui pode ser de um homônimo. "+
		"O nome precisa estar inteiro e exato: abreviado ou com outro sobrenome, nada é encontrado.")
	person.Warn(holdings.spellingsWarning())
	person.Warn(r.AllWarnings()...)
	v.keepPerson(ctx, &person)
	person.Warn(b.Reviews.Mark(ctx, reviews.ShownFlags(person.Flags, "")))
	return person, nil
}

func namesPeople(s *source.Source) bool { return s.Bulk != nil && s.About != source.Companies }

// VetPerson searches those of the batch's lists that can name a person. day may be empty, for the batch's own.
func (b *Batch) VetPerson(ctx context.Context, person casefile.Party, day brazil.Date) *Result {
	today := brazil.DateOf(b.Now())
	r := &Result{facts: rules.Facts{Outcomes: map[string]*source.Outcome{}, Day: cmp.Or(day, b.terms.Date, today), Today: today, Person: person}}
	lists := slices.DeleteFunc(slices.Clone(b.sources), func(s *source.Source) bool { return !namesPeople(s) })
	for _, list := range lists {
		outcome := b.searchForPerson(ctx, list, person, r.facts.Day)
		r.facts.Outcomes[list.ID] = &outcome
		check := outcome.Check(list.ID)
		check.ManualURL = list.ManualURL
		r.addCheck(check, &outcome)
	}
	r.Flags = rules.PersonFlags(&r.facts)
	r.warn(lists, b.releases().Warning(r.facts.Day, today))
	return r
}

func (b *Batch) searchForPerson(ctx context.Context, from *source.Source, person casefile.Party, day brazil.Date) source.Outcome {
	list := b.List(from.ID)
	outcome := outcomeOf(list)
	if !list.Searchable() {
		return outcome
	}
	records, err := list.Records(ctx, person.Key())
	if err != nil {
		outcome.AddGap(datasets.ErrStore.Code, datasets.ErrStore.Text)
		return outcome
	}
	outcome.Origin.Evidence = b.Keeper.Keep(ctx, listEvidence(list, ""), struct {
		Person  casefile.Party    `json:"person"`
		Records []casefile.Record `json:"records"`
	}{person, append([]casefile.Record{}, records...)})
	outcome.Records = asProbable(rules.Judge(from, records, day))
	return outcome
}

// asProbable marks records that were matched by a person's name and six digits.
func asProbable(records []casefile.Record) []casefile.Record {
	records = slices.Clone(records)
	for i := range records {
		records[i].Certainty = casefile.Probable
	}
	return records
}

func (v *Vetter) keepPerson(ctx context.Context, person *Person) {
	evidence := casefile.Evidence{Kind: casefile.KindPerson, FetchedAt: person.GeneratedAt}
	for _, check := range person.Checks {
		evidence.Parts = append(evidence.Parts, check.Evidence)
	}
	for _, company := range person.Companies {
		evidence.Mentions = append(evidence.Mentions, company.CNPJ)
	}
	evidence.Parts = texts.Distinct(evidence.Parts...)
	person.Evidence = v.services.Keeper.Keep(ctx, evidence, person)
}

// person reduces a whole CPF to its public digits. No error repeats what was typed.
func (r PersonRequest) person() (brazil.Partner, error) {
	invalid := func(cause string) (brazil.Partner, error) {
		return brazil.Partner{}, casefile.Errorf(casefile.InvalidInput, "%s", cause)
	}
	if utf8.RuneCountInString(r.Name) > maxNameLength {
		return brazil.Partner{}, casefile.Errorf(casefile.TooLarge, "name is over the limit of %d characters", maxNameLength)
	}
	name := brazil.CleanText(r.Name)
	typed := strings.TrimLeft(strings.TrimPrefix(strings.ToUpper(brazil.CleanText(r.Document)), "CPF"), " :")
	digits := brazil.Digits(typed)
	document := ""
	switch {
	case typed == "":
		return invalid("a name alone is shared by many people, so give the CPF too, whole or as ***123456**")
	case brazil.Digits(name) != "":
		return invalid("name must be the person's name, with no number in it")
	case len(strings.Fields(brazil.Fold(name))) < 2:
		return invalid("name must be the person's whole name, since a part of it matches nothing")
	case brazil.CNPJ(brazil.Squeeze(typed)).Valid():
		return invalid("that document is a CNPJ; this looks up people, and a company is vetted in a dossier, as by `mcp-dadosbr investigate`")
	case len(digits) == 6 && publicDigits.MatchString(typed):
		document = brazil.Document("***" + digits + "**")
	case len(digits) >= 9 && len(digits) <= 11 && wholeCPF.MatchString(typed):
		// A CPF that was sent as a number has lost its leading zeros.
		whole := fmt.Sprintf("%011s", digits)
		if brazil.MaskCPFs(whole) == whole {
			return invalid("the CPF's check digits do not agree, so it is mistyped")
		}
		document = brazil.Document(whole)
	}
	if document == "" {
		return invalid("document must be a CPF, whole or with only its six middle digits, as in ***123456**")
	}
	return brazil.Partner{Nome: strings.ToUpper(name), Documento: document, Tipo: brazil.PessoaFisica}, nil
}

var (
	// publicDigits are the six middle digits, alone or in the masks that the government uses.
	publicDigits = regexp.MustCompile(`^(\d{3}\.?\d{3}|[*X•]{3}[. ]?\d{3}[. ]?\d{3}[- ]?[*X•]{2})$`)
	wholeCPF     = regexp.MustCompile(`^[\d .\p{Pd}/]+$`)
)
