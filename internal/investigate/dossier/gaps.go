package dossier

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// recordGaps names what the rules lacked of the company's record, so that a rule without its
// data does not pass for one that found nothing.
func recordGaps(s *subject, r *Result, partnersMatched bool) []casefile.Gap {
	f := &r.facts
	_, lookupErr := s.record()
	gaps := gapsOf(rules.FactCompany, companyGaps(&f.Company, lookupErr, f.Today))
	if lookupErr == nil && f.HeadOffice.CNPJ != f.Company.CNPJ {
		gaps = append(gaps, gapsOf(rules.FactHeadOffice, headOfficeGaps(&f.HeadOffice, f.Today))...)
	}
	if partnersMatched {
		gaps = append(gaps, gapsOf(rules.FactPartners, partnerGaps(&f.Company.Company))...)
	}
	return gaps
}

// gapsOf returns an outcome's gaps under the name of a check.
func gapsOf(check string, outcome source.Outcome) []casefile.Gap {
	gaps := make([]casefile.Gap, len(outcome.Gaps))
	for i, gap := range outcome.Gaps {
		gap.Check = check
		gaps[i] = gap
	}
	return gaps
}

func lookupGapCode(err error) casefile.GapCode {
	switch casefile.CodeOf(err) {
	case casefile.NotFound:
		return casefile.GapNotFound
	case casefile.RateLimited:
		return casefile.GapRateLimited
	}
	return casefile.GapUnavailable
}

func companyGaps(record *casefile.CompanyRecord, lookupErr error, today brazil.Date) (outcome source.Outcome) {
	const unjudged = " Situação, idade e sócios não foram avaliados."
	switch {
	case casefile.CodeOf(lookupErr) == casefile.NotFound:
		return source.Unchecked(casefile.GapNotFound, "O CNPJ não consta dos dados mensais da Receita Federal; a empresa pode ser nova."+unjudged)
	case lookupErr != nil:
		return source.Unchecked(lookupGapCode(lookupErr), "Nenhuma fonte do cadastro respondeu."+unjudged)
	case record.SituacaoCadastral == "":
		outcome.AddGap(casefile.GapMissingData, "A fonte não informou a situação cadastral.")
	case record.Stale:
		outcome.AddGap(casefile.GapStaleCopy, "Nenhuma fonte do cadastro respondeu; foi usada uma cópia de "+brazil.DateOf(record.FetchedAt).Formatted()+".")
	}
	if source.TooOld(record.Provenance, today) {
		outcome.AddGap(casefile.GapOldData, fmt.Sprintf("O cadastro é de %s, há mais de %d dias, e não havia outro mais novo; a situação e os sócios podem ter mudado.",
			source.KnownDay(record.Provenance).Formatted(), source.TooOldAfterDays))
	}
	return outcome
}

// headOfficeGaps are those of a branch's head office.
func headOfficeGaps(head *casefile.CompanyRecord, today brazil.Date) source.Outcome {
	if head.CNPJ == "" {
		return source.Unchecked(casefile.GapMissingData, "Este CNPJ é de uma filial, e o cadastro da matriz não foi obtido. A situação e a idade dela não foram avaliadas.")
	}
	outcome := companyGaps(head, nil, today)
	for i := range outcome.Gaps {
		outcome.Gaps[i].Party = casefile.Party{Name: head.RazaoSocial, CNPJ: head.CNPJ}
	}
	return outcome
}

// partnerGaps say which partners could not be looked up in the lists.
func partnerGaps(company *brazil.Company) (outcome source.Outcome) {
	if company.RazaoSocial == "" {
		return source.Unchecked(casefile.GapMissingData, "Sem o cadastro, os sócios não são conhecidos.")
	}
	if company.LacksPartners() {
		return source.Unchecked(casefile.GapMissingData, "A fonte não trouxe o quadro de sócios, que uma sociedade deveria ter.")
	}
	undocumented, garbled := 0, 0
	for _, partner := range company.People() {
		_, isCompany := partner.Company()
		switch {
		case isCompany:
		case partner.Key() == "" && !ownership.Abroad(partner) && !ownership.Treasury(partner):
			undocumented++
		case partner.Key() != "" && strings.ContainsRune(partner.Nome, utf8.RuneError):
			garbled++
		}
	}
	if undocumented > 0 {
		outcome.AddGap(casefile.GapMissingData,
			fmt.Sprintf("A fonte não informou o documento de %d sócio(s), e só o nome não basta para procurá-los nas listas.", undocumented))
	}
	if garbled > 0 {
		outcome.AddGap(casefile.GapUnreadable, fmt.Sprintf("O nome de %d sócio(s) veio danificado da fonte, e não pode ser comparado com as listas.", garbled))
	}
	return outcome
}
