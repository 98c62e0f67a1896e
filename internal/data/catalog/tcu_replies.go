package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// The registers that the TCU's certificate covers, as Record.List names them.
const (
	RegisterUnfit = "Inidôneos"
	RegisterCNIA  = "CNIA"
	RegisterCEIS  = "CEIS"
	RegisterCNEP  = "CNEP"
)

func knownRegisters() []string {
	return []string{RegisterUnfit, RegisterCNIA, RegisterCEIS, RegisterCNEP}
}

func isUnfit(record casefile.Record) bool { return record.List == RegisterUnfit }

type certificate struct {
	CNPJ        string
	RazaoSocial string
	Known       bool `json:"seCnpjEncontradoNaBaseTcu"`
	Certidoes   []struct{ Tipo, Situacao, Observacao string }
}

func (c certificate) read(asked brazil.CNPJ) (source.Answer, error) {
	if c.Certidoes == nil {
		return source.Answer{}, source.ErrUnreadable
	}
	if source.CNPJ(c.CNPJ) != asked {
		return source.Answer{}, source.ErrOtherCompany
	}

	var answer source.Answer
	var failed []string
	absent := knownRegisters()
	for _, entry := range c.Certidoes {
		register := registerNamed(entry.Tipo)
		absent = slices.DeleteFunc(absent, func(name string) bool { return name == register })
		switch entry.Situacao {
		case "NADA_CONSTA":
		case "CONSTAM_REGISTROS":
			for _, remark := range splitRemarks(entry.Observacao) {
				record := readRemark(register, remark)
				record.CNPJ, record.Name = asked, source.Text(c.RazaoSocial)
				answer.Records = append(answer.Records, record)
			}
		default:
			failed = append(failed, register)
		}
	}

	switch unchecked := slices.Concat(absent, failed); {
	case !c.Known:
		answer.GapCode = casefile.GapNotFound
		answer.Gap = `O TCU não conhece o CNPJ ` + asked.Formatted() + `, e nesse caso responde "nada consta" sem ter verificado.`
	case len(unchecked) > 0:
		answer.GapCode = casefile.GapUnavailable
		answer.Gap = "O TCU não consultou: " + strings.Join(unchecked, ", ") + "."
	}
	return answer, nil
}

// registerNamed returns our spelling of a known register, and the TCU's of any other.
func registerNamed(name string) string {
	for _, known := range knownRegisters() {
		if brazil.Fold(known) == brazil.Fold(name) {
			return known
		}
	}
	if name = source.Text(name); name != "" {
		return name
	}
	return "sem nome"
}

var (
	lineBreak = regexp.MustCompile(`(?i)<br\s*/?>|[\r\n]`)
	anyDate   = regexp.MustCompile(`\d\d/\d\d/\d{4}`)
	// sanctionRemark is "category (end date) - authority".
	sanctionRemark = regexp.MustCompile(`^(.*?) ?\((?:(\d\d/\d\d/\d{4})|Sem [Ii]nformação)\) - (.*)$`)
)

// splitRemarks returns at least one remark, because a register with records may describe none.
func splitRemarks(remarks string) (each []string) {
	for _, remark := range lineBreak.Split(remarks, -1) {
		if remark = brazil.CleanText(remark); remark != "" {
			each = append(each, remark)
		}
	}
	if each == nil {
		return []string{""}
	}
	return each
}

func readRemark(register, remark string) casefile.Record {
	record := casefile.Record{List: register}
	if match := sanctionRemark.FindStringSubmatch(remark); match != nil {
		record.Type, record.Authority = source.Text(match[1]), source.Text(match[3])
		record.End = brazil.ParseDate(match[2])
		if match[2] != "" && record.End == "" {
			record.Certainty = casefile.Probable
			record.Text = "Data final ilegível na certidão: " + match[2]
		}
		return record
	}

	record.Text = source.Text(remark)
	switch register {
	case RegisterUnfit:
		record.Date = brazil.ParseDate(anyDate.FindString(remark))
	case RegisterCEIS, RegisterCNEP:
		// These two keep ended sanctions, so an entry whose end cannot be read may be one.
		record.Certainty = casefile.Probable
	}
	return record
}

// unflaggedRegisters warns of the records that no rule reads, so that they are not passed over.
func unflaggedRegisters(records []casefile.Record) (warnings []string) {
	for _, record := range records {
		if record.List == RegisterCNIA {
			warnings = append(warnings, "A certidão do TCU aponta registro no CNIA (condenações por improbidade administrativa); leia o processo antes de decidir.")
		} else if !slices.Contains(knownRegisters(), record.List) {
			warnings = append(warnings, "A certidão do TCU aponta registro em um cadastro que este programa não conhece ("+record.List+"); leia a certidão antes de decidir.")
		}
	}
	return texts.Distinct(warnings...)
}

// debarment is a row of the TCU's own list, which has the period that the certificate lacks.
type debarment struct {
	Nome, NumeroRegistro, NumeroProcessoFormatado, NumeroAcordaoFormatado string
	DataTransitoEmJulgado, DataFinalSancao, LinkDeliberacoesProcesso      string
}

func (d debarment) record() casefile.Record {
	record := casefile.Record{
		CNPJ:       source.CNPJ(d.NumeroRegistro),
		Name:       source.Text(d.Nome),
		List:       RegisterUnfit,
		Type:       "Declaração de inidoneidade pelo TCU",
		Start:      brazil.ParseDate(d.DataTransitoEmJulgado),
		End:        brazil.ParseDate(d.DataFinalSancao),
		Authority:  "Tribunal de Contas da União",
		LegalBasis: "Lei 8.443, art. 46",
		Process:    source.CaseNumber(d.NumeroProcessoFormatado),
		Text:       source.Text("Acórdão " + d.NumeroAcordaoFormatado),
		URL:        source.Link(d.LinkDeliberacoesProcesso),
	}
	if record.End == "" && source.Text(d.DataFinalSancao) != "" {
		record.Certainty = casefile.Probable
	}
	return record
}

// detailed holds for a debarment on the certificate whose case is among the details.
func detailed(entry casefile.Record, details []casefile.Record) bool {
	return isUnfit(entry) && slices.ContainsFunc(details, func(detail casefile.Record) bool {
		return detail.Process != "" && strings.Contains(entry.Text, detail.Process)
	})
}
