package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
)

// Inactive holds for a company whose status is known, and is not active.
func Inactive(company *brazil.Company) bool {
	return company.SituacaoCadastral != "" && company.SituacaoCadastral != brazil.Ativa
}

func notActive() Rule {
	return Rule{
		ID:            "not_active",
		Title:         "Empresa não ativa",
		Severity:      "High",
		When:          "The establishment or its head office stopped being active before the date. It is medium on the day itself",
		InnocentCause: "A merger; regularised since",
		Needs:         []string{FactCompany, FactHeadOffice},
		Apply: func(f *Facts) []Finding {
			return eachInactive(f, func(record *casefile.CompanyRecord) string {
				text := "consta com situação " + record.SituacaoCadastral + " na Receita Federal" + since(record.DataSituacaoCadastral)
				if reason := record.MotivoSituacaoCadastral.Descricao; reason != "" {
					text += " (" + reason + ")"
				}
				return text + ". Confirme se houve regularização ou incorporação depois dos dados consultados."
			})
		},
	}
}

func graveStatusReason() Rule {
	return Rule{
		ID:            "grave_status_reason",
		Title:         "Motivo grave da situação cadastral",
		Severity:      "High",
		When:          "It is not active for reason 14, 15, 16, 36, 61 or 64",
		InnocentCause: "Regularised since",
		Needs:         []string{FactCompany, FactHeadOffice},
		Apply: func(f *Facts) []Finding {
			return eachInactive(f, func(record *casefile.CompanyRecord) string {
				if meaning := graveReason(record.MotivoSituacaoCadastral); meaning != "" {
					return "tem um motivo grave para a situação cadastral: " + meaning + "."
				}
				return ""
			})
		},
	}
}

// eachInactive gives a finding for the establishment and for its head office, where that was not
// active on the day and describe has something to say of it.
func eachInactive(f *Facts, describe func(*casefile.CompanyRecord) string) (findings []Finding) {
	add := func(record *casefile.CompanyRecord, who string) {
		changed := record.DataSituacaoCadastral
		if !Inactive(&record.Company) || changed > f.Day {
			return
		}
		text := describe(record)
		if text == "" {
			return
		}
		finding := fromRecord(record, casefile.High, who+" "+text, string(record.CNPJ), record.SituacaoCadastral, string(changed))[0]
		finding.Party = companyParty(record.Company)
		if changed == f.Day {
			finding.Severity, finding.Certainty = casefile.Medium, casefile.Probable
			finding.Text += " A mudança é do próprio dia de referência; verifique o que veio primeiro."
		}
		findings = append(findings, finding)
	}
	add(&f.Company, "O estabelecimento")
	if f.HeadOffice.CNPJ != f.Company.CNPJ {
		add(&f.HeadOffice, "A matriz, "+f.HeadOffice.CNPJ.Formatted()+",")
	}
	return findings
}

// graveReason goes by the description where a provider gives no code.
func graveReason(reason brazil.Coded) string {
	for _, grave := range []struct{ code, words, meaning string }{
		{"15", "DE FATO", "inexistência de fato"},
		{"61", "FRAUDULENTA", "indício de interposição fraudulenta"},
		{"36", "PRATICA IRREGULAR", "prática irregular de comércio exterior"},
		{"16", "POR VICIO", "anulação por vícios"},
		{"14", "NAO LOCALIZADA", "omissa e não localizada"},
		{"64", "LOCALIZACAO DESCONHECIDA", "localização desconhecida"},
	} {
		if reason.Codigo == grave.code || (reason.Codigo == "" && strings.Contains(brazil.Fold(reason.Descricao), grave.words)) {
			return grave.meaning
		}
	}
	return ""
}

func specialSituation() Rule {
	return Rule{
		ID:            "special_situation",
		Title:         "Situação especial",
		Severity:      "Medium",
		When:          "The Receita records a special situation",
		InnocentCause: "Judicial recovery does not bar bidding",
		Needs:         []string{FactCompany, FactHeadOffice},
		Apply: func(f *Facts) []Finding {
			for _, record := range []*casefile.CompanyRecord{&f.Company, &f.HeadOffice} {
				if situation := record.SituacaoEspecial; situation != "" {
					text := fmt.Sprintf("A Receita Federal registra situação especial: %s%s. Isso, por si só, não impede contratar.",
						situation, since(record.DataSituacaoEspecial))
					return fromRecord(record, casefile.Medium, text, brazil.Squeeze(situation), string(record.DataSituacaoEspecial))
				}
			}
			return nil
		},
	}
}

// insolventIssuer is special_situation as the CVM knows it.
func insolventIssuer() Rule {
	rule := specialSituation()
	rule.When = "The Receita records none, but the CVM has the company as an insolvent or halted issuer. A corporate owner's is low"
	rule.Apply = func(f *Facts) (findings []Finding) {
		register := f.outcome(catalog.CVM)
		for i := range register.Partners {
			if issuer, halted := haltedIssuer(register.Partners[i].Records, f.Day); halted {
				finding := aboutOwner(f, catalog.CVM, &register.Partners[i], "consta na CVM como "+issuer.Type+since(issuer.Date)+".", "")
				finding.Severity, finding.Certainty, finding.Basis = casefile.Low, cmp.Or(issuer.Certainty, casefile.Certain), issuerBasis(issuer)
				findings = append(findings, finding)
			}
		}
		issuer, halted := haltedIssuer(register.Records, f.Day)
		if !halted || f.Company.SituacaoEspecial != "" || f.HeadOffice.SituacaoEspecial != "" {
			return mostSerious(findings)
		}
		return append(mostSerious(findings), Finding{
			Severity:  casefile.Medium,
			Certainty: cmp.Or(issuer.Certainty, casefile.Certain),
			Text:      "A CVM registra a companhia como " + issuer.Type + since(issuer.Date) + ".",
			Evidence:  texts.Distinct(register.Origin.Evidence),
			Check:     catalog.CVM,
			Basis:     issuerBasis(issuer),
		})
	}
	return rule
}

func haltedIssuer(records []casefile.Record, day brazil.Date) (casefile.Record, bool) {
	for _, record := range records {
		operating := record.Type == "" || strings.HasPrefix(brazil.Fold(record.Type), "FASE")
		// The situation of a cancelled registration is no longer kept up to date.
		if !operating && record.Status != "CANCELADA" && record.Date <= day {
			return record, true
		}
	}
	return casefile.Record{}, false
}

func issuerBasis(issuer casefile.Record) []string {
	return []string{brazil.Squeeze(issuer.Type), string(issuer.Date)}
}
