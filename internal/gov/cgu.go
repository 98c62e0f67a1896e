package gov

import (
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const portal = "https://portaldatransparencia.gov.br/"

// Columns are named as brazil.Fold gives them. The misspelt ones are the CGU's own.

func cguList(name, slug, page string, read func(*row) casefile.Record, columns ...string) List {
	return List{Name: name, Source: "cgu", ManualURL: portal + page, url: portal + "download-de-dados/" + slug + "/", daily: true, read: read, columns: columns}
}

func sanctionColumns() []string {
	return []string{"CPF OU CNPJ DO SANCIONADO", "NOME DO SANCIONADO", "CATEGORIA DA SANCAO", "DATA INICIO SANCAO", "DATA FINAL SANCAO", "ORGAO SANCIONADOR"}
}

func ceis() List {
	list := cguList("ceis", "ceis", "sancoes/consulta?cadastro=1", readSanction, sanctionColumns()...)
	list.unless = "VALOR DA MULTA"
	return list
}

func cnep() List {
	return cguList("cnep", "cnep", "sancoes/consulta?cadastro=2", readSanction, append(sanctionColumns(), "VALOR DA MULTA")...)
}

func readSanction(r *row) casefile.Record {
	record := casefile.Record{
		Type: r.text("CATEGORIA DA SANCAO"), Start: r.date("DATA INICIO SANCAO"), End: r.date("DATA FINAL SANCAO"),
		Authority: r.text("ORGAO SANCIONADOR"), Sphere: r.text("ESFERA ORGAO SANCIONADOR"), Scope: r.text("ABRAGENCIA DA SANCAO", "ABRANGENCIA DA SANCAO"),
		LegalBasis: citations(r.cell("FUNDAMENTACAO LEGAL")), Process: caseNumber(r.cell("NUMERO DO PROCESSO")), Text: r.text("OBSERVACOES"),
	}
	if fine := brazil.ParseMoney(r.cell("VALOR DA MULTA")); fine.Rat().Sign() > 0 {
		record.Amount = fine
	}
	return record
}

// citations keeps "LEI 8666 - ART. 87, IV" of each provision, and drops its quoted wording.
func citations(provisions string) string {
	var kept []string
	for provision := range strings.SplitSeq(provisions, ";") {
		if parts := strings.SplitN(provision, " - ", 3); len(parts) > 1 && strings.HasPrefix(strings.ToUpper(parts[1]), "ART") {
			kept = append(kept, strings.TrimSpace(parts[0])+" - "+parts[1])
		}
	}
	if kept == nil {
		return text(provisions)
	}
	return text(strings.Join(kept, "; "))
}

func cepim() List {
	return cguList("cepim", "cepim", "sancoes/cepim", func(r *row) casefile.Record {
		return casefile.Record{Type: r.text("MOTIVO DO IMPEDIMENTO"), Authority: r.text("ORGAO CONCEDENTE"), Process: caseNumber(r.cell("NUMERO CONVENIO"))}
	}, "CNPJ ENTIDADE", "NOME ENTIDADE", "MOTIVO DO IMPEDIMENTO")
}

func leniency() List {
	return cguList("leniency", "acordos-leniencia", "sancoes/acordos-leniencia", func(r *row) casefile.Record {
		return casefile.Record{
			Type: "Acordo de leniência", Status: r.text("SITUACAO DO ACORDO DE LENIENICA", "SITUACAO DO ACORDO DE LENIENCIA"),
			Start: r.date("DATA DE INICIO DO ACORDO"), End: r.date("DATA DE FIM DO ACORDO"),
			Authority: r.text("ORGAO SANCIONADOR"), Process: caseNumber(r.cell("NUMERO DO PROCESSO")),
		}
	}, "CNPJ DO SANCIONADO", "RAZAO SOCIAL CADASTRO RECEITA", "ID DO ACORDO")
}
