package cnpj

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

func cnpja(client *httpclient.Client) provider {
	return plainProvider(client, "cnpja", 5, "https://open.cnpja.com/office/", parseCNPJa)
}

type cnpjaCoded struct {
	ID   httpjson.Text `json:"id"`
	Text string        `json:"text"`
}

type cnpjaPerson struct {
	Name  string `json:"name"`
	TaxID string `json:"taxId"`
	Type  string `json:"type"`
	Age   string `json:"age"`
}

type cnpjaReply struct {
	Updated        string       `json:"updated"`
	TaxID          brazil.CNPJ  `json:"taxId"`
	Alias          string       `json:"alias"`
	Founded        brazil.Date  `json:"founded"`
	Head           *bool        `json:"head"`
	Status         cnpjaCoded   `json:"status"`
	StatusDate     brazil.Date  `json:"statusDate"`
	Reason         cnpjaCoded   `json:"reason"`
	Special        cnpjaCoded   `json:"special"`
	SpecialDate    brazil.Date  `json:"specialDate"`
	MainActivity   cnpjaCoded   `json:"mainActivity"`
	SideActivities []cnpjaCoded `json:"sideActivities"`
	Company        struct {
		Name    string                         `json:"name"`
		Equity  httpjson.Text                  `json:"equity"`
		Nature  cnpjaCoded                     `json:"nature"`
		Size    cnpjaCoded                     `json:"size"`
		Simples struct{ Optant httpjson.Text } `json:"simples"`
		Simei   struct{ Optant httpjson.Text } `json:"simei"`
		Members []struct {
			Since  brazil.Date `json:"since"`
			Person cnpjaPerson `json:"person"`
			Role   cnpjaCoded  `json:"role"`
			Agent  struct {
				Person cnpjaPerson `json:"person"`
				Role   cnpjaCoded  `json:"role"`
			} `json:"agent"`
		} `json:"members"`
	} `json:"company"`
	Address struct {
		Municipality, Number, Zip              httpjson.Text
		Street, Details, District, City, State string
	} `json:"address"`
	Phones []struct{ Area, Number httpjson.Text } `json:"phones"`
	Emails []struct{ Address string }             `json:"emails"`
}

func parseCNPJa(body []byte) (answer, error) {
	var r cnpjaReply
	if err := httpjson.Decode(body, &r); err != nil {
		return answer{}, err
	}
	company := brazil.Company{
		CNPJ: r.TaxID, RazaoSocial: r.Company.Name, NomeFantasia: r.Alias,
		SituacaoCadastral: r.Status.Text, DataSituacaoCadastral: r.StatusDate, MotivoSituacaoCadastral: coded(r.Reason.ID, r.Reason.Text),
		SituacaoEspecial: r.Special.Text, DataSituacaoEspecial: r.SpecialDate, DataInicioAtividade: r.Founded,
		NaturezaJuridica: coded(r.Company.Nature.ID, r.Company.Nature.Text), Porte: string(r.Company.Size.ID),
		CapitalSocial: brazil.Money(r.Company.Equity),
		OpcaoSimples:  option(r.Company.Simples.Optant), OpcaoMEI: option(r.Company.Simei.Optant),
		CNAEPrincipal: coded(r.MainActivity.ID, r.MainActivity.Text),
		Endereco: brazil.Address{
			CEP: brazil.CEP(r.Address.Zip), Logradouro: r.Address.Street, Numero: string(r.Address.Number), Complemento: r.Address.Details,
			Bairro: r.Address.District, Municipio: r.Address.City, UF: r.Address.State, IBGE: string(r.Address.Municipality),
		},
	}
	if r.Head != nil && *r.Head {
		company.MatrizFilial = brazil.Matriz
	} else if r.Head != nil {
		company.MatrizFilial = brazil.Filial
	}
	if len(r.Emails) > 0 {
		company.Email = r.Emails[0].Address
	}
	for _, activity := range r.SideActivities {
		company.CNAEsSecundarios = append(company.CNAEsSecundarios, coded(activity.ID, activity.Text))
	}
	for _, phone := range r.Phones {
		company.Telefones = append(company.Telefones, string(phone.Area+phone.Number))
	}
	for _, m := range r.Company.Members {
		company.QSA = append(company.QSA, brazil.Partner{
			Nome: m.Person.Name, Documento: m.Person.TaxID, Tipo: m.Person.Type, Qualificacao: m.Role.Text,
			DataEntrada: m.Since, FaixaEtaria: m.Person.Age,
			Representante: brazil.Representative{Nome: m.Agent.Person.Name, Documento: m.Agent.Person.TaxID, Qualificacao: m.Agent.Role.Text},
		})
	}
	return answer{Value: company, DataDate: r.Updated}, nil
}
