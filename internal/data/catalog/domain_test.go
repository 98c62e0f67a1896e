package catalog_test

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The replies of RDAP here are synthetic: no real one was available.
func registration(domain, contact string, ids ...Args) string {
	return JSON(Args{"ldhName": domain, "entities": []Args{{"roles": []string{"registrant"}, "publicIds": ids, "vcardArray": []any{"vcard", contact}}}})
}

func TestDomainSaysWhoHoldsIt(t *testing.T) {
	held := func(kind string, number any) string {
		return registration("padaria-exemplo.com.br", "FULANO PRIVADO", Args{"type": kind, "identifier": number})
	}
	for reply, want := range map[string][]any{
		held("cnpj", "11.222.333/0002-62"):         {"records.0.text", "O titular do domínio é a própria empresa."},
		held("cnpj", stranger):                     {"records.0.cnpj", stranger},
		held("cpf", wholeCPF):                      {"records.0.text", "O titular do domínio é uma pessoa física."},
		registration("padaria-exemplo.com.br", ""): {"partial", true, "records.0.text", ""},
	} {
		shown := inquire(t, "domain", OK(reply)).shown().Want(t, want...)
		WantNoText(t, shown.String(), "FULANO PRIVADO", wholeCPF)
	}
	inquire(t, "domain", Reply(404, "")).shown().Want(t, "status", "none")
}

func TestOnlyAnOwnBrazilianDomainIsAskedAbout(t *testing.T) {
	for email, status := range map[string]string{"padaria@gmail.com": "not_applicable", "": "not_applicable", "a@padaria.example.com": "not_checked"} {
		i := inquire(t, "domain", OK("{}"))
		i.company.Email = email
		i.shown().Want(t, "status", status)
		WantEqual(t, len(i.Requests("")), 0)
	}
}
