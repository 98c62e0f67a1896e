package catalog

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// openCNPJCopy is OpenCNPJ's copy of CEIS, CNEP and CEPIM, about a day behind the CGU's files.
// One reply has all three lists, so their checks share it through the cache.
func openCNPJCopy() *source.Live {
	publisher := source.Publisher{Name: "opencnpj", PerMinute: 600}
	return &source.Live{Connect: func(services source.Services) source.Asker {
		service := connect(services, publisher, httpclient.Policy{})
		return source.Asker{Publisher: publisher.Name, Ask: func(ctx context.Context, q source.Question) source.Outcome {
			outcome := q.Fetch(ctx, publisher.Name, "lists:"+string(q.CNPJ), func(ctx context.Context) (source.Answer, error) {
				request := httpclient.Request{URL: "https://api.opencnpj.org/" + string(q.CNPJ) + "?datasets=ceis,cepim,cnep"}
				return askJSON(ctx, service, request, func(reply copiedLists) (source.Answer, error) { return reply.read(q.CNPJ) })
			})
			outcome.Records = slices.DeleteFunc(outcome.Records, func(r casefile.Record) bool { return r.List != q.Check })
			for i := range outcome.Records {
				outcome.Records[i].List = ""
			}
			outcome.AddGap(casefile.GapSecondSource,
				"Foi consultada a cópia do OpenCNPJ, que só vê este CNPJ: não vê as outras filiais nem os sócios, e pode estar atrasada.")
			return outcome
		}}
	}}
}

// copiedLists has a member for each list, which is null when the list has nothing on the CNPJ.
type copiedLists map[string]json.RawMessage

type copiedList struct {
	CNPJ        string              `json:"cnpj"`
	UpdatedAt   string              `json:"updated_at"`
	Sanctions   []map[string]string `json:"sancoes"`
	Impediments []map[string]string `json:"impedimentos"`
}

// copiedColumns maps OpenCNPJ's fields to the CGU's columns, so that one reader serves both.
var copiedColumns = map[string]string{
	"nome_sancionado":          "NOME",
	"categoria":                "CATEGORIA DA SANCAO",
	"data_inicio":              sanctionStart,
	"data_final":               sanctionEnd,
	"valor_multa":              sanctionFine,
	"orgao_sancionador":        "ORGAO SANCIONADOR",
	"esfera_orgao_sancionador": "ESFERA ORGAO SANCIONADOR",
	"uf_orgao_sancionador":     "UF ORGAO SANCIONADOR",
	"abrangencia":              "ABRANGENCIA DA SANCAO",
	"fundamentacao_legal":      "FUNDAMENTACAO LEGAL",
	"numero_processo":          "NUMERO DO PROCESSO",
	"observacoes":              "OBSERVACOES",
	"nome_entidade":            "NOME",
	"motivo":                   "MOTIVO DO IMPEDIMENTO",
	"orgao_concedente":         "ORGAO CONCEDENTE",
	"numero_convenio":          "NUMERO CONVENIO",
}

func (c copiedLists) read(asked brazil.CNPJ) (answer source.Answer, err error) {
	for _, name := range []string{CEIS, "cnep", "cepim"} {
		var list *copiedList
		switch {
		case json.Unmarshal(c[name], &list) != nil:
			return answer, source.ErrUnreadable
		case list == nil:
			continue
		case source.CNPJ(list.CNPJ) != asked:
			return answer, source.ErrOtherCompany
		}
		if day := brazil.ParseDate(list.UpdatedAt); answer.DataDate == "" || day < answer.DataDate {
			answer.DataDate = day
		}
		for _, fields := range list.Sanctions {
			answer.Records = append(answer.Records, copiedRecord(name, asked, fields, readSanction))
		}
		for _, fields := range list.Impediments {
			answer.Records = append(answer.Records, copiedRecord(name, asked, fields, readImpediment))
		}
	}
	return answer, nil
}

func copiedRecord(list string, cnpj brazil.CNPJ, fields map[string]string, read func(*source.Row) casefile.Record) casefile.Record {
	row := &source.Row{Columns: map[string]int{}}
	for field, value := range fields {
		row.Columns[copiedColumns[field]] = len(row.Cells)
		row.Cells = append(row.Cells, value)
	}
	record := read(row)
	record.List, record.CNPJ, record.Name = list, cnpj, row.Text("NOME")
	if row.Doubtful {
		record.Certainty = casefile.Probable
	}
	return record
}
