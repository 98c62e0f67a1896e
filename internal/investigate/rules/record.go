package rules

import (
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

const (
	recentDays   = 180
	twoYearsDays = 730
)

// recordRules need only what the Receita Federal publishes.
func recordRules() []Rule {
	return []Rule{
		notActive(), graveStatusReason(), specialSituation(), tooYoung(), recentTakeover(), thinCapital(), tooBigForSize(),
		smallWithCorporatePartner(), partnerAge(), campaignEntity(), nameMismatch(), ownerNotVisible(),
	}
}

// fromRecord returns a certain finding that rests on one company's record.
func fromRecord(record *casefile.CompanyRecord, severity, text string, basis ...string) []Finding {
	return []Finding{{Severity: severity, Certainty: casefile.Certain, Text: text, Evidence: texts.Distinct(record.Evidence), Basis: basis}}
}

func since(date brazil.Date) string { return texts.Prefixed(" desde ", date.Formatted()) }

// tooYoung goes by the head office, so that an old company's new branch does not raise it.
func tooYoung() Rule {
	return Rule{
		ID:            TooYoung,
		Title:         "Empresa muito recente",
		Severity:      "Medium",
		When:          "The head office opened under 180 days before the date. It is high if it opened after the date",
		InnocentCause: "Start-ups, consortia",
		Needs:         []string{FactOpeningDate},
		Apply: func(f *Facts) []Finding {
			switch opened := f.HeadOffice.DataInicioAtividade; {
			case opened > f.Day:
				text := fmt.Sprintf("A empresa foi aberta em %s, depois da data de referência (%s).", opened.Formatted(), f.Day.Formatted())
				return fromRecord(&f.HeadOffice, casefile.High, text, string(opened), "not yet open")
			case opened > f.Day.AddDays(-recentDays):
				text := fmt.Sprintf("A empresa foi aberta em %s, menos de %d dias antes da data de referência. "+
					"É comum em startups, consórcios e empresas de projeto.", opened.Formatted(), recentDays)
				return fromRecord(&f.HeadOffice, casefile.Medium, text, string(opened))
			}
			return nil
		},
	}
}

func recentTakeover() Rule {
	return Rule{
		ID:            "recent_takeover",
		Title:         "Troca recente de todos os sócios",
		Severity:      "Low",
		When:          "The company is over two years old, and every partner entered within 180 days",
		InnocentCause: "A sale, an inheritance, a new board",
		Needs:         []string{FactCompany, FactPartners, FactOpeningDate},
		Apply: func(f *Facts) []Finding {
			opened := f.opened()
			if opened == "" || opened >= f.Day.AddDays(-twoYearsDays) || len(f.Company.QSA) == 0 {
				return nil
			}
			partners, when := f.Company.QSA, "atuais"
			if f.AllPartnersKnown && len(f.Partners) > 0 && f.Day != f.Today {
				partners, when = f.Partners, "na data de referência"
			}
			// An unknown date is the earliest of all, and so counts as long ago.
			longStanding := func(partner brazil.Partner) bool { return partner.DataEntrada < f.Day.AddDays(-recentDays) }
			if slices.ContainsFunc(partners, longStanding) || slices.ContainsFunc(f.Partners, longStanding) {
				return nil
			}
			firstEntry := partners[0].DataEntrada
			var entries []string
			for _, partner := range partners {
				firstEntry = min(firstEntry, partner.DataEntrada)
				entries = append(entries, partner.Key()+string(partner.DataEntrada))
			}
			text := fmt.Sprintf("A empresa existe desde %s, mas todos os sócios e administradores %s entraram de %s em diante. "+
				"Pode ser venda, herança ou nova diretoria.", opened.Formatted(), when, firstEntry.Formatted())
			return fromRecord(&f.Company, casefile.Low, text, entries...)
		},
	}
}

func smallWithCorporatePartner() Rule {
	return Rule{
		ID:            "small_with_corporate_partner",
		Title:         "Pequena empresa com sócia pessoa jurídica",
		Severity:      "Medium",
		When:          "An ME, EPP or Simples company has a corporate partner",
		InnocentCause: "Late reclassification",
		Needs:         []string{FactCompany, FactPartners},
		Apply: func(f *Facts) []Finding {
			company := &f.Company
			inSimples := company.OpcaoSimples != nil && *company.OpcaoSimples
			if company.Porte != brazil.MicroEmpresa && company.Porte != brazil.PequenoPorte && !inSimples {
				return nil
			}
			var names, keys []string
			for _, partner := range company.QSA {
				if partner.Tipo == brazil.PessoaJuridica || ownership.HasRole(partner, "PESSOA JURIDICA") {
					names = append(names, partner.Nome)
					keys = append(keys, partner.Key())
				}
			}
			if names == nil {
				return nil
			}
			text := "A empresa consta como ME, EPP ou optante do Simples, mas tem uma pessoa jurídica no quadro (" + names[0] + "), " +
				"o que em regra afasta esse tratamento. O enquadramento pode estar só desatualizado."
			return fromRecord(company, casefile.Medium, text, keys...)
		},
	}
}

func partnerAge() Rule {
	return Rule{
		ID:            "partner_age",
		Title:         "Idade de quem administra",
		Severity:      "Note",
		When:          "A manager is 12 or under, or the sole one is 13 to 20 or over 80",
		InnocentCause: "Heirs, founders",
		Needs:         []string{FactCompany, FactPartners},
		Apply: func(f *Facts) []Finding {
			managers := slices.DeleteFunc(slices.Clone(f.Company.QSA), func(partner brazil.Partner) bool {
				return !ownership.HasRole(partner, "ADMINISTRADOR", "GERENTE", "DIRETOR", "PRESIDENTE", "TITULAR")
			})
			for _, manager := range managers {
				band := manager.FaixaEtaria
				if band == "0 a 12 anos" || (len(managers) == 1 && (band == "13 a 20 anos" || band == "mais de 80 anos")) {
					text := manager.Nome + " administra a empresa e está na faixa de " + band + ". É comum entre herdeiros, fundadores e jovens adultos."
					found := fromRecord(&f.Company, casefile.Note, text, brazil.Digits(band))
					found[0].Party = PartnerParty(manager)
					return found
				}
			}
			return nil
		},
	}
}

func campaignEntity() Rule {
	return Rule{
		ID:            "campaign_entity",
		Title:         "CNPJ de campanha eleitoral",
		Severity:      "High",
		When:          "The legal nature is 409-0, a candidate's campaign",
		InnocentCause: "A mistyped number",
		Needs:         []string{FactCompany},
		Apply: func(f *Facts) []Finding {
			if f.Company.NaturezaJuridica.Codigo != "4090" {
				return nil
			}
			return fromRecord(&f.Company, casefile.High, "O CNPJ é de uma campanha eleitoral (natureza jurídica 409-0), não de um fornecedor. Confira o número.")
		},
	}
}
