package testkit

import (
	"archive/zip"
	"bytes"
	"cmp"
	"net/http"
	"path"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Targets of the government's sources on a Mirror.
const (
	CGU         = "portaldatransparencia.gov.br/download-de-dados/"
	MTE         = "www.gov.br/trabalho-e-emprego/"
	CVM         = "dados.cvm.gov.br/"
	Certificate = "certidoes-apf.apps.tcu.gov.br/api/rest/publico/certidoes/"
	Debarments  = "certidoes.apps.tcu.gov.br/"
)

// Bystander is the root of a company that is in every invented list, so that none is empty.
const Bystander = "99888777"

// Sanction is an invented row of CEIS or CNEP. Dates are DD/MM/YYYY.
type Sanction struct{ Document, Name, Category, Start, End, Basis, Scope string }

// Sanctions returns CEIS or CNEP with the given rows, as UTF-8 text.
func Sanctions(list string, rows ...Sanction) string {
	header := []string{
		"CADASTRO", "TIPO DE PESSOA", "CPF OU CNPJ DO SANCIONADO", "NOME DO SANCIONADO", "NÚMERO DO PROCESSO", "CATEGORIA DA SANÇÃO", "DATA INÍCIO SANÇÃO",
		"DATA FINAL SANÇÃO", "ABRAGÊNCIA DA SANÇÃO", "ÓRGÃO SANCIONADOR", "FUNDAMENTAÇÃO LEGAL", "OBSERVAÇÕES", "VALOR DA MULTA",
	}
	width := map[string]int{"ceis": 12, "cnep": 13}[list]
	lines := []string{quoted(header[:width]...)}
	for _, s := range append(rows, Sanction{Document: string(brazil.UsualHeadOffice(Bystander)), Name: "TERCEIRA INVENTADA LTDA", Start: "01/01/2020", End: "01/01/2999"}) {
		kind := map[bool]string{true: "F", false: "J"}[len(s.Document) == 11]
		lines = append(lines, quoted([]string{
			strings.ToUpper(list), kind, s.Document, s.Name, "123/2024", s.Category, s.Start, s.End, cmp.Or(s.Scope, "Sem Informação"),
			"Prefeitura de Vila Exemplo", s.Basis, "Responsável: CPF 987.654.321-00", "1000,00",
		}[:width]...))
	}
	return strings.Join(lines, "")
}

func quoted(cells ...string) string {
	for i, cell := range cells {
		cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return strings.Join(cells, ";") + "\r\n"
}

// Windows1252 encodes text as the government's files are.
func Windows1252(text string) string {
	encoded, err := charmap.Windows1252.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Zip returns an archive of members given as name and content in turn.
func Zip(members ...string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i := 0; i < len(members); i += 2 {
		member, _ := writer.Create(members[i])
		_, _ = member.Write([]byte(members[i+1]))
	}
	_ = writer.Close()
	return archive.String()
}

// Publish makes the CGU serve text as today's file of a list.
func (m *Mirror) Publish(slug, text string) {
	m.Route(CGU+slug+"/", func(w http.ResponseWriter, r *http.Request) {
		OK(Zip(path.Base(r.URL.Path)+"_LIST.csv", Windows1252(text)))(w, r)
	})
}

// CleanGovernment serves every list and the TCU's certificate with nothing on anybody.
func (m *Mirror) CleanGovernment() {
	other := brazil.UsualHeadOffice(Bystander)
	m.Publish("ceis", Sanctions("ceis"))
	m.Publish("cnep", Sanctions("cnep"))
	m.Publish("cepim", CEPIM(other))
	m.Publish("acordos-leniencia", Leniency(other))
	m.Route(MTE, OK(Windows1252(Employers(other, "01/01/2024"))))
	m.Route(CVM, OK(Windows1252(Issuers(other, "ATIVO", "FASE OPERACIONAL"))))
	m.Route(Certificate, TCU(true))
}

// CEPIM returns that list with one entity.
func CEPIM(cnpj brazil.CNPJ) string {
	return quoted("CNPJ ENTIDADE", "NOME ENTIDADE", "NÚMERO CONVÊNIO", "ÓRGÃO CONCEDENTE", "MOTIVO DO IMPEDIMENTO") +
		quoted(string(cnpj), "ENTIDADE INVENTADA", "42", "Ministério Inventado", "NAO PRESTOU CONTAS")
}

// Leniency returns the leniency agreements with one company.
func Leniency(cnpj brazil.CNPJ) string {
	return quoted("ID DO ACORDO", "CNPJ DO SANCIONADO", "RAZÃO SOCIAL – CADASTRO RECEITA", "DATA DE INÍCIO DO ACORDO", "SITUAÇÃO DO ACORDO DE LENIÊNICA") +
		quoted("1", string(cnpj), "ACORDANTE INVENTADA", "01/02/2020", "Em execução")
}

// Employers returns the forced-labour list with one employer, between stray lines.
func Employers(cnpj brazil.CNPJ, listed string) string {
	return "Cadastro de Empregadores;;;\n\nID;Empregador;CNPJ/CPF;Inclusão no Cadastro de Empregadores\n" +
		"1;FAZENDA INVENTADA (*1);" + cnpj.Formatted() + ";" + listed + "\n(*1) Nota de rodapé;;;\n"
}

// Issuers returns CVM's register with one company.
func Issuers(cnpj brazil.CNPJ, registration, situation string) string {
	return "CNPJ_CIA;DENOM_SOCIAL;SIT;SIT_EMISSOR;LOGRADOURO\n" + cnpj.Formatted() + ";ABERTA INVENTADA S.A.;" + registration + ";" + situation + ";BLOCO \"C\"\n"
}

// TCU answers with the certificate of the CNPJ asked for. entries are a register, its
// situation and its remark in turn; the other registers have nothing.
func TCU(known bool, entries ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var certificates []object
		for _, register := range []string{"Inidôneos", "CNIA", "CEIS", "CNEP"} {
			entry := object{"tipo": register, "situacao": "NADA_CONSTA"}
			for i := 0; i < len(entries); i += 3 {
				if entries[i] == register {
					entry["situacao"], entry["observacao"] = entries[i+1], entries[i+2]
				}
			}
			certificates = append(certificates, entry)
		}
		OK(JSON(object{"cnpj": brazil.CNPJ(path.Base(r.URL.Path)).Formatted(), "seCnpjEncontradoNaBaseTcu": known, "certidoes": certificates}))(w, r)
	}
}

// Register makes OpenCNPJ know the companies.
func (m *Mirror) Register(companies ...brazil.Company) {
	for _, company := range companies {
		m.Route("api.opencnpj.org/"+string(company.CNPJ), OK(OpenCNPJ(company, "")))
	}
}

// Owned returns an invented company whose only partner is another company.
func Owned(cnpj brazil.CNPJ, name string, owner brazil.Company) brazil.Company {
	company := Company(cnpj, name)
	company.QSA = []brazil.Partner{{Nome: owner.RazaoSocial, Documento: owner.CNPJ.Root(), Tipo: brazil.PessoaJuridica, Qualificacao: "Sócio", DataEntrada: "2012-01-01"}}
	return company
}
