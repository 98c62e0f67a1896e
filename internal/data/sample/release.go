// Package sample invents data in the government's own formats, for the demo, the tests and
// the benchmarks. Nobody and nothing in it is real.
package sample

import (
	"archive/zip"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
)

// Release writes the 37 zips of a Receita release. Errors are kept for Close.
type Release struct {
	parts  map[string]*part
	labels map[string]map[string]string
	rows   int
	err    error
}

type part struct {
	file    *os.File
	archive *zip.Writer
	text    *bufio.Writer
}

// NewRelease starts a release in dir, extracted on the given day.
func NewRelease(dir string, extracted brazil.Date) (*Release, error) {
	r := &Release{parts: map[string]*part{}, labels: map[string]map[string]string{}}
	for _, name := range receita.FileNames() {
		file, err := os.Create(filepath.Join(dir, name)) //nolint:gosec // The caller's own folder.
		if err != nil {
			return nil, errors.Join(err, r.Close())
		}
		archive := zip.NewWriter(file)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 7) })
		// A member's name has the date from the year's last digit on.
		stamp := brazil.Digits(string(extracted))[3:]
		member, err := archive.Create("K3241.K03200.D" + stamp + ".CSV")
		r.err = errors.Join(r.err, err)
		r.parts[name] = &part{file: file, archive: archive, text: bufio.NewWriter(member)}
	}
	for _, role := range []string{"Sócio", "Sócio-Administrador", "Administrador", "Diretor"} {
		r.roleCode(role)
	}
	return r, nil
}

// Raw adds bytes, as they are, to one zip.
func (r *Release) Raw(zipName, text string) {
	_, _ = r.parts[zipName].text.WriteString(text) // Close reports any error.
}

// Row adds a row to a table. As in a real release, part 0 gets far more than the others.
func (r *Release) Row(table string, fields ...string) {
	name := table + ".zip"
	r.rows++
	// A table that has no zip of its own name is split in ten. Part 0 gets 7 rows in 16.
	if r.parts[name] == nil {
		number := max(0, r.rows*7919%16-6)
		name = fmt.Sprintf("%s%d.zip", table, number)
	}
	line := []byte{'"'}
	for i, field := range fields {
		if i > 0 {
			line = append(line, `";"`...)
		}
		for _, c := range strings.ReplaceAll(field, `"`, `""`) {
			line = append(line, byte(min(c, 0xff))) //nolint:gosec // The release is in Latin-1.
		}
	}
	r.Raw(name, string(line)+"\"\n")
}

// code adds an entry to a code table if it is new, and returns its code. An entry without a code gets the next number.
func (r *Release) code(table string, entry brazil.Coded) string {
	if r.labels[table] == nil {
		r.labels[table] = map[string]string{}
	}
	key := cmp.Or(entry.Codigo, entry.Descricao)
	if _, known := r.labels[table][key]; !known && key != "" {
		r.labels[table][key] = cmp.Or(entry.Codigo, fmt.Sprintf("%02d", len(r.labels[table])+1))
		r.Row(table, r.labels[table][key], entry.Descricao)
	}
	return r.labels[table][key]
}

// roleCode gives a role the same code in every release, as the Receita does.
func (r *Release) roleCode(role string) string {
	if role == "" {
		return ""
	}
	code := 100 + crc32.ChecksumIEEE([]byte(role))%900
	return r.code(receita.Roles, brazil.Coded{Codigo: fmt.Sprint(code), Descricao: role})
}

func compact(date brazil.Date) string { return cmp.Or(brazil.Digits(string(date)), "00000000") }

func letter(yes bool) string {
	if yes {
		return "S"
	}
	return "N"
}

// In these lists, the place of each value is its code in the release.
var (
	establishmentKinds = []string{1: brazil.Matriz, 2: brazil.Filial}
	statusCodes        = []string{1: brazil.Nula, 2: brazil.Ativa, 3: brazil.Suspensa, 4: brazil.Inapta, 8: brazil.Baixada}
	sizeCodes          = []string{1: brazil.MicroEmpresa, 3: brazil.PequenoPorte, 5: brazil.DemaisPortes}
	partnerKinds       = []string{1: brazil.PessoaJuridica, 2: brazil.PessoaFisica, 3: brazil.Estrangeiro}
	ageBands           = []string{
		"", "0 a 12 anos", "13 a 20 anos", "21 a 30 anos", "31 a 40 anos",
		"41 a 50 anos", "51 a 60 anos", "61 a 70 anos", "71 a 80 anos", "mais de 80 anos",
	}
)

func codeIn(list []string, value string) string { return fmt.Sprint(slices.Index(list, value)) }

// Add adds an establishment and, unless it is a branch, its company and partners.
func (r *Release) Add(c brazil.Company) {
	r.addEstablishment(c)
	if c.MatrizFilial == brazil.Filial {
		return
	}
	r.addCompany(c)
	for _, partner := range c.QSA {
		r.addPartner(c.CNPJ.Root(), partner)
	}
}

func (r *Release) addEstablishment(c brazil.Company) {
	address := c.Endereco
	streetType, street, _ := strings.Cut(address.Logradouro, " ")
	var otherActivities []string
	for _, activity := range c.CNAEsSecundarios {
		otherActivities = append(otherActivities, r.code(receita.Activities, activity))
	}
	phones := make([]string, 4)
	for i, phone := range c.Telefones {
		phones[2*i], phones[2*i+1] = phone[:2], phone[2:]
	}
	r.Row(receita.Establishments,
		c.CNPJ.Root(), string(c.CNPJ[8:12]), string(c.CNPJ[12:]),
		codeIn(establishmentKinds, c.MatrizFilial),
		c.NomeFantasia,
		"0"+codeIn(statusCodes, c.SituacaoCadastral),
		compact(c.DataSituacaoCadastral),
		cmp.Or(r.code(receita.Reasons, c.MotivoSituacaoCadastral), "00"),
		"", "", // The city abroad and the country.
		compact(c.DataInicioAtividade),
		r.code(receita.Activities, c.CNAEPrincipal),
		strings.Join(otherActivities, ","),
		streetType, street, address.Numero, address.Complemento, address.Bairro, string(address.CEP), address.UF,
		r.code(receita.Municipalities, brazil.Coded{Descricao: address.Municipio}),
		phones[0], phones[1], phones[2], phones[3],
		"", "", // The fax.
		strings.ToUpper(c.Email),
		c.SituacaoEspecial,
		"", // The date of the special status.
	)
}

func (r *Release) addCompany(c brazil.Company) {
	r.Row(receita.Companies,
		c.CNPJ.Root(),
		c.RazaoSocial,
		r.code(receita.Natures, c.NaturezaJuridica),
		"49", // The role of the person responsible.
		strings.Replace(string(c.CapitalSocial), ".", ",", 1),
		"0"+codeIn(sizeCodes, c.Porte),
		"", // The government that a public body belongs to.
	)
	if c.OpcaoSimples == nil {
		return
	}
	since := compact(c.DataInicioAtividade)
	isMEI := c.OpcaoMEI != nil && *c.OpcaoMEI
	r.Row(receita.Simples,
		c.CNPJ.Root(),
		letter(*c.OpcaoSimples), since, compact(c.DataSituacaoCadastral),
		letter(isMEI), since, "00000000",
	)
}

func (r *Release) addPartner(root string, p brazil.Partner) {
	r.Row(receita.Partners,
		root,
		codeIn(partnerKinds, p.Tipo),
		p.Nome,
		p.Documento,
		r.roleCode(p.Qualificacao),
		compact(p.DataEntrada),
		"", // The country.
		cmp.Or(p.Representante.Documento, "***000000**"),
		p.Representante.Nome,
		"00", // The representative's role.
		codeIn(ageBands, p.FaixaEtaria),
	)
}

// Close finishes the zips.
func (r *Release) Close() error {
	for _, p := range r.parts {
		r.err = errors.Join(r.err, p.text.Flush(), p.archive.Close(), p.file.Close())
	}
	return r.err
}
