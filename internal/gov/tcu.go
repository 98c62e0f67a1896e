package gov

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

// The registers that the TCU's certificate covers, as Record.List names them.
const (
	RegisterUnfit = "Inidôneos"
	RegisterCNIA  = "CNIA"
	RegisterCEIS  = "CEIS"
	RegisterCNEP  = "CNEP"
)

// TCU is the federal audit court's consolidated certificate, which is about one establishment.
type TCU struct{ certificates, debarments *httpclient.Source }

// NewTCU returns the source.
func NewTCU(client *httpclient.Client) TCU {
	return TCU{newSource(client, "tcu", 120, 30*time.Second), newSource(client, "tcu", 120, 8*time.Second)}
}

type certificate struct {
	CNPJ        string
	RazaoSocial string
	Known       bool `json:"seCnpjEncontradoNaBaseTcu"`
	Certidoes   []struct{ Tipo, Situacao, Observacao string }
}

// Certificate returns the entries of the four registers.
func (t TCU) Certificate(ctx context.Context, cnpj brazil.CNPJ) (Answer, error) {
	request := httpclient.Request{URL: "https://certidoes-apf.apps.tcu.gov.br/api/rest/publico/certidoes/" + string(cnpj) + "?seEmitirPDF=false"}
	answer, err := ask(ctx, t.certificates, request, func(reply certificate) (Answer, error) { return reply.read(cnpj) })
	unfit := func(r casefile.Record) bool { return r.List == RegisterUnfit }
	if err != nil || !slices.ContainsFunc(answer.Records, unfit) {
		return answer, err
	}
	// The certificate gives a debarment no period. If the details cannot be had, its own entry stands.
	if details, err := t.details(ctx, cnpj); err == nil && len(details.Records) > 0 {
		answer.Records, answer.Details = slices.Concat(details.Records, slices.DeleteFunc(answer.Records, unfit)), &details
	}
	return answer, nil
}

func (c certificate) read(asked brazil.CNPJ) (Answer, error) {
	if c.Certidoes == nil {
		return Answer{}, errUnreadable
	}
	if parseCNPJ(c.CNPJ) != asked {
		return Answer{}, errOtherCompany
	}
	var answer Answer
	unchecked := []string{RegisterUnfit, RegisterCNIA, RegisterCEIS, RegisterCNEP}
	for _, entry := range c.Certidoes {
		register := text(entry.Tipo)
		if i := slices.IndexFunc(unchecked, func(name string) bool { return brazil.Fold(name) == brazil.Fold(register) }); i >= 0 {
			register = unchecked[i]
			unchecked = slices.Delete(unchecked, i, i+1)
		}
		switch entry.Situacao {
		case "NADA_CONSTA":
		case "CONSTAM_REGISTROS":
			for _, remark := range lineBreak.Split(entry.Observacao, -1) {
				answer.Records = append(answer.Records, readRemark(casefile.Record{CNPJ: asked, Name: text(c.RazaoSocial), List: register}, remark))
			}
		default:
			unchecked = append(unchecked, register)
		}
	}
	switch {
	case !c.Known:
		answer.Gap = `O TCU não conhece o CNPJ ` + asked.Formatted() + `, e nesse caso responde "nada consta" sem ter verificado.`
	case len(unchecked) > 0:
		answer.Gap = "O TCU não consultou: " + strings.Join(unchecked, ", ") + "."
	}
	return answer, nil
}

var (
	lineBreak = regexp.MustCompile(`(?i)<br ?/?>`)
	anyDate   = regexp.MustCompile(`\d\d/\d\d/\d{4}`)
	// sanctionRemark is "category (end date) - authority".
	sanctionRemark = regexp.MustCompile(`^(.*?) ?\((\d\d/\d\d/\d{4}|Sem [Ii]nformação)\) - (.*)$`)
)

func readRemark(record casefile.Record, remark string) casefile.Record {
	if match := sanctionRemark.FindStringSubmatch(brazil.CleanText(remark)); match != nil {
		record.Type, record.End, record.Authority = text(match[1]), brazil.ParseDate(match[2]), text(match[3])
		return record
	}
	if record.Text = text(remark); record.List == RegisterUnfit {
		record.Date = brazil.ParseDate(anyDate.FindString(remark))
	}
	// These two keep ended sanctions, so an entry whose end cannot be read may be one.
	if record.List == RegisterCEIS || record.List == RegisterCNEP {
		record.Certainty = casefile.Probable
	}
	return record
}

type debarment struct {
	Nome, NumeroRegistro, NumeroProcessoFormatado, NumeroAcordaoFormatado string
	DataTransitoEmJulgado, DataFinalSancao, LinkDeliberacoesProcesso      string
}

func (t TCU) details(ctx context.Context, cnpj brazil.CNPJ) (Answer, error) {
	request := wire.PostJSON("https://certidoes.apps.tcu.gov.br/api/publico/responsaveis-inidoneos", map[string]brazil.CNPJ{"cnpj": cnpj})
	return ask(ctx, t.debarments, request, func(rows []debarment) (answer Answer, _ error) {
		for _, row := range rows {
			if listed := parseCNPJ(row.NumeroRegistro); listed.Root() == cnpj.Root() {
				answer.Records = append(answer.Records, casefile.Record{
					CNPJ: listed, Name: text(row.Nome), List: RegisterUnfit, Type: "Declaração de inidoneidade pelo TCU",
					Start: brazil.ParseDate(row.DataTransitoEmJulgado), End: brazil.ParseDate(row.DataFinalSancao),
					Authority: "Tribunal de Contas da União", LegalBasis: "Lei 8.443, art. 46", Process: caseNumber(row.NumeroProcessoFormatado),
					Text: text("Acórdão " + row.NumeroAcordaoFormatado), URL: link(row.LinkDeliberacoesProcesso),
				})
			}
		}
		return answer, nil
	})
}
