package catalog

import (
	"golang.org/x/text/encoding/charmap"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// CVM is the id of the register of listed companies.
const CVM = "cvm"

func cvm() *source.Source {
	return &source.Source{
		ID:         CVM,
		Title:      "Companhias abertas (CVM)",
		Summary:    "The register of listed companies. Being found is no fault",
		Publishers: []source.Publisher{{Name: "cvm", PerMinute: 600, Notes: "The securities commission's open data"}},
		ManualURL:  "https://dados.cvm.gov.br/dataset/cia_aberta-cad",
		Default:    true,
		About:      source.Companies,
		Bulk: &source.Bulk{
			URL:        "https://dados.cvm.gov.br/dados/CIA_ABERTA/CAD/DADOS/cad_cia_aberta.csv",
			Cadence:    source.Daily(),
			Encoding:   charmap.Windows1252,
			Separator:  ';',
			Document:   "CNPJ CIA",
			Name:       "DENOM SOCIAL",
			Columns:    []string{"SIT", "SIT EMISSOR"},
			NeverBlank: []string{"SIT EMISSOR"},
			Read:       readIssuer,
		},
	}
}

// readIssuer puts the issuer's situation, which is where insolvency shows, in Type. Status is
// that of its registration.
func readIssuer(row *source.Row) casefile.Record {
	return casefile.Record{
		Type:      row.Text("SIT EMISSOR"),
		Date:      row.Date("DT INI SIT EMISSOR"),
		Status:    row.Text("SIT"),
		Start:     row.Date("DT REG"),
		End:       row.Date("DT CANCEL"),
		Authority: "Comissão de Valores Mobiliários",
		Text:      row.Text("MOTIVO CANCEL"),
	}
}
