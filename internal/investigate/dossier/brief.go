package dossier

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	recordsPerCheck = 5
	partnersShown   = 20
	ownersShown     = 40
	flagTextEnd     = 250
	// briefBytes leaves room in a reply for its envelope and for the warnings added here.
	briefBytes = toolkit.MaxReplyBytes - 2000
)

// Brief returns the dossier cut to fit a tool's reply, saying how to get the rest.
func Brief(ctx context.Context, dossier casefile.Dossier) casefile.Dossier {
	if total := len(dossier.Company.QSA); total > partnersShown {
		dossier.Company.QSA = dossier.Company.QSA[:partnersShown]
		dossier.Warn(fmt.Sprintf("company.qsa mostra %d de %d sócios, mas todos foram considerados%s.", partnersShown, total,
			toolkit.IfOffered(ctx, "cnpj_lookup", "; cnpj_lookup traz a lista inteira")))
	}
	if total := len(dossier.Owners); total > ownersShown {
		dossier.Owners, dossier.OwnerCount = FlaggedFirst(dossier, ownersShown), total
		dossier.Warn(fmt.Sprintf("owners mostra parte dos %d sócios, mas todos foram considerados%s.", total,
			toolkit.IfOffered(ctx, "cnpj_records", "; cnpj_records, com check owners, traz todos")))
	}

	dossier.Checks = BriefChecks(dossier)
	for most := recordsPerCheck - 1; most >= 0 && toolkit.Size(dossier) > briefBytes; most-- {
		limitRecords(dossier.Checks, most)
	}
	if slices.ContainsFunc(dossier.Checks, func(check casefile.Check) bool { return check.NextCursor != "" }) {
		dossier.Warn("As verificações com nextCursor têm mais registros" + toolkit.IfOffered(ctx, "cnpj_records", "; cnpj_records traz os demais") + ".")
	}
	if toolkit.Size(dossier) > briefBytes {
		shorten(&dossier)
	}
	return dossier
}

// BriefChecks returns a dossier's checks with only the first few records of each.
func BriefChecks(dossier casefile.Dossier) []casefile.Check {
	checks := slices.Clone(dossier.Checks)
	limitRecords(checks, recordsPerCheck)
	return checks
}

// shorten is the last resort, for a dossier whose flags alone nearly fill a reply.
func shorten(dossier *casefile.Dossier) {
	dossier.Company.CNAEsSecundarios, dossier.Company.QSA = nil, nil
	flags := slices.Clone(dossier.Flags)
	for i := range flags {
		flags[i].Text = withoutMiddle(flags[i].Text)
	}
	dossier.Flags = nil
	dossier.Flags = toolkit.Fit(flags, briefBytes-toolkit.Size(dossier))
	dossier.Warn("Os alertas foram encurtados, e sócios e atividades omitidos, para caber na resposta; a evidência do dossiê tem tudo.")
	if left := len(flags) - len(dossier.Flags); left > 0 {
		dossier.Warn(fmt.Sprintf("Faltam aqui os %d alertas menos graves.", left))
	}
}

// withoutMiddle shortens a flag's text. It keeps the start, which has any doubt, and the end, which has the innocent cause.
func withoutMiddle(text string) string {
	letters := []rune(text)
	if len(letters) <= 2*flagTextEnd {
		return text
	}
	return string(letters[:flagTextEnd]) + " […] " + string(letters[len(letters)-flagTextEnd:])
}

// FlaggedFirst returns at most that many owners in their order, choosing first those on the path of a flag.
func FlaggedFirst(dossier casefile.Dossier, most int) []casefile.Owner {
	var places []int
	add := func(of brazil.CNPJ, party casefile.Party) {
		i := slices.IndexFunc(dossier.Owners, func(owner casefile.Owner) bool {
			return owner.Of == of && (owner.Party == party || (party.CNPJ != "" && owner.CNPJ == party.CNPJ))
		})
		if i >= 0 && !slices.Contains(places, i) && len(places) < most {
			places = append(places, i)
		}
	}
	for _, flag := range dossier.Flags {
		for i, of := range flag.Path {
			next := flag.Party
			if i+1 < len(flag.Path) {
				next = casefile.Party{CNPJ: flag.Path[i+1]}
			}
			add(of, next)
		}
	}
	for i := 0; i < len(dossier.Owners) && len(places) < most; i++ {
		if !slices.Contains(places, i) {
			places = append(places, i)
		}
	}
	slices.Sort(places)
	owners := make([]casefile.Owner, len(places))
	for i, place := range places {
		owners[i] = dossier.Owners[place]
	}
	return owners
}

func limitRecords(checks []casefile.Check, most int) {
	for i := range checks {
		if check := &checks[i]; len(check.Records) > most {
			check.Records, check.NextCursor = check.Records[:most], cursorAt(0, most)
		}
	}
}

// briefPerson returns the page of a person's companies that a cursor points at, and as many records as fit beside them.
func briefPerson(person Person, cursor string) (page Person, err error) {
	companies := person.Companies
	person.Companies, person.Checks = nil, slices.Clone(person.Checks)
	for i := range person.Checks {
		if check := &person.Checks[i]; len(check.Records) > recordsPerCheck {
			check.Records = check.Records[:recordsPerCheck]
			person.Warn("Algumas listas têm mais registros do que aparecem aqui; a evidência de cada uma tem todos.")
		}
	}
	for i := len(person.Checks) - 1; i >= 0 && toolkit.Size(person) > briefBytes/2; i-- {
		person.Checks[i].Records = person.Checks[i].Records[:min(len(person.Checks[i].Records), 1)]
	}
	if len(companies) == 0 && cursor == "" {
		person.Companies = companies
		return person, nil
	}
	person.Companies, person.NextCursor, err = toolkit.Page(companies, cursor, briefBytes-toolkit.Size(person))
	return person, err
}
