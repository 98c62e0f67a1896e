package dossier_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// oneCase closes what a case of a property opened when that case ends, so that a long run has files to spare.
type oneCase struct {
	testing.TB
	property *rapid.T
}

func (c oneCase) Cleanup(do func()) { c.property.Cleanup(do) }

// sanctionList is a list that names a party on a given row among some others.
type sanctionList struct {
	id, route string
	write     func(documents []string) string
}

func sanctionLists() []sanctionList {
	cgu := func(id string) sanctionList {
		return sanctionList{id, CGU + id + "/", func(documents []string) string {
			var rows []Sanction
			for _, document := range documents {
				rows = append(rows, Sanction{Document: document, Name: "ANA INVENTADA", Category: "Suspensão", Start: "01/01/2020", End: "01/01/2090"})
			}
			return Sanctions(id, rows...)
		}}
	}
	table := func(header, row string) func([]string) string {
		return func(documents []string) string {
			text := header + "\n"
			for _, document := range documents {
				text += fmt.Sprintf(row, document) + "\n"
			}
			return text
		}
	}
	return []sanctionList{
		cgu("ceis"), cgu("cnep"),
		{"cepim", CGU + "cepim/", table("CNPJ ENTIDADE;NOME ENTIDADE;NÚMERO CONVÊNIO;MOTIVO DO IMPEDIMENTO", "%s;ANA INVENTADA;42;NAO PRESTOU CONTAS")},
		{"forced_labour", MTE, table("ID;Empregador;CNPJ/CPF;Inclusão no Cadastro de Empregadores", "1;ANA INVENTADA;%s;05/04/2020 a 10/05/2020, 09/04/2021")},
	}
}

// refusals are failures that are not retried, so that the properties stay quick.
func refusals() *rapid.Generator[http.HandlerFunc] {
	return rapid.SampledFrom([]http.HandlerFunc{Reply(405, ""), Reply(202, ""), Reply(404, ""), OK(""), OK("{}"), OK("<html>Requisição rejeitada</html>")})
}

// damaged returns a reply that is the list's text, harmed in one way.
func damaged(r *rapid.T, text string, today brazil.Date) http.HandlerFunc {
	lines := strings.SplitAfter(text, "\n")
	lines = lines[:len(lines)-1]
	shift := func(i int, place int) {
		cells := strings.Split(lines[i], ";")
		lines[i] = strings.Join(slices.Insert(cells, min(place, len(cells)-1), ""), ";")
	}
	switch rapid.SampledFrom([]string{"cut", "cut", "zip cut", "aged", "relabelled", "row shifted", "all shifted", "header shifted", "spoiled", "refused"}).Draw(r, "damage") {
	case "cut":
		encoded := Windows1252(text)
		return OK(encoded[:rapid.IntRange(0, len(encoded)).Draw(r, "length")])
	case "zip cut":
		archive := Zip("list.csv", Windows1252(text))
		return OK(archive[:rapid.IntRange(0, len(archive)).Draw(r, "length")])
	case "aged":
		return OK(Zip(brazil.Digits(string(today.AddDays(-rapid.IntRange(1, 500).Draw(r, "age"))))+".csv", Windows1252(text)))
	case "relabelled":
		other := rapid.SampledFrom([]string{strings.NewReplacer(`"CEIS"`, `"CEAF"`, `"CNEP"`, `"CEAF"`).Replace(text), Leniency(numbered(99))}).Draw(r, "other")
		return OK(Windows1252(other))
	case "spoiled":
		spoil := rapid.SampledFrom([]string{"$1$2.0", "$1-$2"}).Draw(r, "spoiling")
		return OK(Windows1252(regexp.MustCompile(`(11222333)(\d{6})`).ReplaceAllString(text, spoil)))
	case "row shifted":
		shift(rapid.IntRange(1, len(lines)-1).Draw(r, "row"), rapid.IntRange(0, 12).Draw(r, "place"))
	case "all shifted":
		place := rapid.IntRange(0, 12).Draw(r, "place")
		for i := 1; i < len(lines); i++ {
			shift(i, place)
		}
	case "header shifted":
		shift(0, rapid.IntRange(0, 12).Draw(r, "place"))
	default:
		return refusals().Draw(r, "refusal")
	}
	return OK(Windows1252(strings.Join(lines, "")))
}

// A list here has under 20 rows, so that losing any of them passes the 5% at which doubt begins.
func TestAListedPartyNeverComesOutCompleteAndUnflagged(t *testing.T) {
	t.Parallel()
	const partnersCPF = "98712345600"
	Check(t, func(r *rapid.T) {
		o := newOffice(oneCase{t, r}, bakery)
		list := rapid.SampledFrom(sanctionLists()).Draw(r, "list")
		documents := make([]string, rapid.IntRange(1, 15).Draw(r, "rows"))
		for i := range documents {
			documents[i] = string(numbered(i))
		}
		before := list.write(documents)
		documents[rapid.IntRange(0, len(documents)-1).Draw(r, "row")] = rapid.SampledFrom([]string{Bakery, "11222333000262", partnersCPF}).Draw(r, "party")
		whole := list.write(documents)

		// A party who is not in the stored edition is listed only once that edition is too old to clear anybody.
		days := rapid.SampledFrom([]int{1, 8, 31, 400}).Draw(r, "days")
		if days <= 30 || rapid.Bool().Draw(r, "listed before") {
			before = whole
		}
		o.Route(list.route, OK(Windows1252(before)))
		o.vet(Bakery, list.id)

		o.pass(days)
		o.Route(list.route, damaged(r, whole, o.today()))
		for _, route := range []string{Certificate, CVM} {
			if rapid.Bool().Draw(r, "fails") {
				o.Route(route, refusals().Draw(r, "refusal"))
			}
		}
		if rapid.IntRange(0, 5).Draw(r, "record") == 0 {
			delete(o.records, Bakery)
		}

		// The list is vetted alone as well, so that no other source's gap can cover for it.
		dossiers := []casefile.Dossier{o.vet(Bakery, list.id), o.vet(Bakery)}
		o.know(bakery)
		dossiers = append(dossiers, dossier.Merge(o.filed(dossiers[0]), o.filed(o.vet(Bakery, "tcu"))).Dossier)
		for _, vetted := range dossiers {
			serious := slices.ContainsFunc(vetted.Flags, func(flag casefile.Flag) bool { return flag.Severity != casefile.Note })
			if vetted.Complete && !serious {
				r.Fatalf("the dossier is complete and has no flag: %s", JSON(vetted))
			}
		}
		if outcome, tone := o.screen(nil, Bakery).Rows[0].Outcome(); tone == sheet.Green {
			r.Fatalf("the row is green: %s", outcome)
		}
	})
}

// variedCompanies have, among them, every kind of record that the rules and the gaps tell apart.
func variedCompanies(today brazil.Date) []brazil.Company {
	holding := Company(numbered(1), "HOLDING LTDA")
	companies := []brazil.Company{
		bakery, branchOf(bakery, "11222333000262"), holding, Owned(numbered(2), "FILHA LTDA", holding), Owned(numbered(3), "ORFA LTDA", Company(numbered(90), "SUMIDA")),
	}
	for i, change := range []func(*brazil.Company){
		func(c *brazil.Company) { c.SituacaoCadastral = brazil.Baixada },
		func(c *brazil.Company) { c.DataInicioAtividade = today.AddDays(-10) },
		func(c *brazil.Company) { c.NaturezaJuridica.Codigo, c.QSA = "2135", nil },
		func(c *brazil.Company) { c.QSA = nil },
		func(c *brazil.Company) { c.MatrizFilial = brazil.Filial },
	} {
		company := Company(numbered(10+i), "VARIADA LTDA")
		change(&company)
		companies = append(companies, company)
	}
	return companies
}

func TestAScreeningsRowShowsWhatTheDossierDoes(t *testing.T) {
	t.Parallel()
	withRegistry := newOffice(t)
	companies := variedCompanies(withRegistry.today())
	withRegistry.load(withRegistry.today(), companies...)
	documents := []string{string(numbered(91)), "98712345600"}
	for _, company := range companies {
		documents = append(documents, string(company.CNPJ))
	}

	Check(t, func(r *rapid.T) {
		o := newOffice(oneCase{t, r})
		if rapid.Bool().Draw(r, "registry") {
			o.registry = withRegistry.registry
		} else {
			o.know(companies...)
		}
		list := rapid.SampledFrom(sanctionLists()).Draw(r, "list")
		text := list.write(rapid.SliceOfN(rapid.SampledFrom(documents), 1, 6).Draw(r, "listed"))
		if rapid.Bool().Draw(r, "starts later") {
			text = strings.ReplaceAll(text, "01/01/2020", o.today().AddDays(5).Formatted())
		}
		o.Route(list.route, OK(Windows1252(text)))
		checks := Must(o.vetter().ScreeningChecks(t.Context(), rapid.SampledFrom([][]string{nil, {"tcu"}}).Draw(r, "checks")))(t)
		if rapid.Bool().Draw(r, "stored before") {
			o.vet(Bakery, checks...)
			o.pass(rapid.SampledFrom([]int{1, 70, 130}).Draw(r, "days"))
		}
		if rapid.Bool().Draw(r, "damaged") {
			o.Route(list.route, damaged(r, text, o.today()))
		}
		// The lists are brought up to date first, so that both see the same editions. A refusal
		// stops the publisher's other downloads too, so those go before it.
		o.vet(Bakery, slices.DeleteFunc(slices.Clone(checks), func(check string) bool { return check == list.id })...)
		o.vet(Bakery, checks...)

		cnpjs := rapid.SliceOfNDistinct(rapid.SampledFrom(slices.Delete(slices.Clone(documents), 1, 2)), 1, 3, rapid.ID).Draw(r, "vetted")
		for _, row := range o.screen(checks, cnpjs...).Rows {
			vetted := o.vet(row.CNPJ, checks...)
			var flags []screening.Finding
			WantEqual(t, json.Unmarshal([]byte(JSON(vetted.Flags)), &flags), nil)
			if !vetted.Complete {
				vetted.Warnings = vetted.Warnings[1:]
			}
			got, want := []any{row.Findings, row.Gaps, row.Warnings, row.Partial}, []any{flags, vetted.Gaps, vetted.Warnings, !vetted.Complete}
			if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(screening.Finding{}, "New", "FirstSeen", "wasNewOn")); diff != "" {
				r.Fatalf("%s (-dossier +row):\n%s", row.CNPJ, diff)
			}
		}
	})
}
