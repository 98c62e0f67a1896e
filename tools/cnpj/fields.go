package cnpj

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

type codedEntry struct {
	Codigo    httpjson.Text `json:"codigo"`
	Descricao string        `json:"descricao"`
}

// flatAddress is how most providers spell an address.
type flatAddress struct {
	CEP         httpjson.Text `json:"cep"`
	Logradouro  string        `json:"logradouro"`
	Numero      httpjson.Text `json:"numero"`
	Complemento string        `json:"complemento"`
	Bairro      string        `json:"bairro"`
	Municipio   string        `json:"municipio"`
	UF          string        `json:"uf"`
}

func (a flatAddress) address(streetType string, ibge httpjson.Text) brazil.Address {
	return brazil.Address{
		CEP: brazil.CEP(a.CEP), Logradouro: brazil.Street(streetType, a.Logradouro), Numero: string(a.Numero),
		Complemento: a.Complemento, Bairro: a.Bairro, Municipio: a.Municipio, UF: a.UF, IBGE: string(ibge),
	}
}

// option reads the providers' many spellings of yes and no.
func option(text httpjson.Text) *bool {
	switch brazil.Fold(string(text)) {
	case "S", "SIM", "TRUE":
		return new(true)
	case "N", "NAO", "FALSE":
		return new(false)
	}
	return nil
}

func coded(code httpjson.Text, description string) brazil.Coded {
	return brazil.Coded{Codigo: string(code), Descricao: description}
}
