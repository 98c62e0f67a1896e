package gov

import "github.com/mcp-dadosbr/mcp-dadosbr/casefile"

// cvm is the register of listed companies. Being in it is no fault: Record.Type has the
// issuer's situation, which is where insolvency shows, and Status that of its registration.
func cvm() List {
	return List{
		Name: "cvm", Source: "cvm", url: "https://dados.cvm.gov.br/dados/CIA_ABERTA/CAD/DADOS/cad_cia_aberta.csv",
		ManualURL: "https://dados.cvm.gov.br/dataset/cia_aberta-cad",
		columns:   []string{"CNPJ CIA", "DENOM SOCIAL", "SIT", "SIT EMISSOR"},
		read: func(r *row) casefile.Record {
			return casefile.Record{
				Type: r.text("SIT EMISSOR"), Date: r.date("DT INI SIT EMISSOR"), Status: r.text("SIT"), Start: r.date("DT REG"), End: r.date("DT CANCEL"),
				Authority: "Comissão de Valores Mobiliários", Text: r.text("MOTIVO CANCEL"),
			}
		},
	}
}
