package rules

import (
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

const (
	successorsFlagged = 3
	// A company opened or joined from this long before a sanction may have been set up to escape it.
	successorWindowDays = 365
)

// Sibling is a debarred company that shares a partner with the one being vetted, and is like it
// in some other way. Its JSON is kept as evidence.
type Sibling struct {
	Company brazil.Company `json:"company"`
	// Partner is the shared one, as the vetted company lists them.
	Partner brazil.Partner `json:"partner"`
	// Tie is the partner's stay in the vetted company, and Stay their latest in the debarred one.
	Tie  tenure.Period `json:"tie,omitzero"`
	Stay tenure.Period `json:"stay,omitzero"`
	// Records are its sanctions in force.
	Records []casefile.Record `json:"records"`

	SameActivity bool   `json:"-"`
	SameAddress  bool   `json:"-"`
	Evidence     string `json:"-"`
}

// possibleSuccessor is never more than probable, because long-standing sister companies look the same.
func possibleSuccessor() Rule {
	return Rule{
		ID:       "possible_successor",
		Title:    "Possível sucessora de empresa sancionada",
		Severity: "High, and only probable; medium if the partner left over a year before the sanction",
		When: "On the date it shares a partner, and a CNAE class or an address that is no [hub](links.md), with a company in force on CEIS. " +
			"A partner who has left that company counts. The text says whether it was opened or joined from a year before the sanction onward. It needs the [registry](registry.md)",
		InnocentCause: "Long-standing sister companies",
		Needs:         []string{FactCompany, FactPartners, FactSuccessors},
		Apply: func(f *Facts) (findings []Finding) {
			siblings := slices.Clone(f.Siblings)
			slices.SortStableFunc(siblings, func(a, b Sibling) int { return CompareSeverities(a.severity(), b.severity()) })
			for _, sibling := range siblings[:min(len(siblings), successorsFlagged)] {
				findings = append(findings, Finding{
					Severity:  sibling.severity(),
					Certainty: casefile.Probable,
					Text:      sibling.describe(f),
					Evidence:  texts.Distinct(sibling.Evidence, f.Company.Evidence),
					Check:     catalog.CEIS,
					Related:   sibling.Company.CNPJ,
					Basis:     basisOf(sibling.Records),
				})
			}
			if more := len(f.Siblings) - len(findings); more > 0 {
				findings[len(findings)-1].Text += fmt.Sprintf(" Outras sancionadas na mesma situação: %d.", more)
			}
			return findings
		},
	}
}

// Outweighs reports whether the shared partner stayed in the debarred company for longer than other's did.
func (s *Sibling) Outweighs(other *Sibling) bool {
	return other.Stay.LeftBy != "" && (s.Stay.LeftBy == "" || s.Stay.LeftBy > other.Stay.LeftBy)
}

func (s *Sibling) severity() string {
	if s.leftLongBefore() {
		return casefile.Medium
	}
	return casefile.High
}

// leftLongBefore holds for a partner who was gone before any of the sanctions could be foreseen.
func (s *Sibling) leftLongBefore() bool {
	foreseeable := func(record casefile.Record) bool { return s.Stay.LeftBy >= record.Start.AddDays(-successorWindowDays) }
	return s.Stay.LeftBy != "" && !slices.ContainsFunc(s.Records, foreseeable)
}

func (s *Sibling) describe(f *Facts) string {
	var likeness string
	if s.SameActivity {
		likeness = "a mesma classe de atividade"
	}
	if s.SameAddress {
		likeness = texts.Join(" e ", likeness, "o mesmo endereço")
	}
	opening := fmt.Sprintf("Tem um sócio em comum (%s) e %s que %s (%s), sancionada no CEIS.",
		s.Partner.Nome, likeness, s.Company.RazaoSocial, s.Company.CNPJ.Formatted())
	if remark := s.Tie.Remark(f.Day); remark != "" {
		opening += " O vínculo desse sócio com a empresa consta " + remark + "."
	}
	if s.Stay.LeftBy != "" {
		opening += fmt.Sprintf(" Esse sócio saiu da sancionada entre %s e %s.", s.Stay.Until.Formatted(), s.Stay.LeftBy.Formatted())
	}
	return texts.Join(" ", opening, describeAll(catalog.Find(catalog.CEIS), s.Records, s.Company.CNPJ, f.Day, 1), s.timing(f),
		"O fornecedor deve ser ouvido antes de qualquer conclusão.")
}

func (s *Sibling) timing(f *Facts) string {
	sanctioned, arrived := s.Records[0].Start, max(f.opened(), s.Partner.DataEntrada)
	switch {
	case s.leftLongBefore():
		return "O sinal é mais fraco porque a saída foi mais de um ano antes da sanção."
	case sanctioned == "" || arrived == "":
		return ""
	case arrived >= sanctioned.AddDays(-successorWindowDays):
		return "O sinal é mais forte porque a empresa foi aberta, ou o sócio entrou, em " + arrived.Formatted() + ", perto da sanção ou depois dela."
	}
	return "A empresa e o sócio são bem anteriores à sanção, o que sugere empresas irmãs."
}
