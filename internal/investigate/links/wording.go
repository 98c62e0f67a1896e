package links

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

var explanations = map[string]struct{ name, innocentCause string }{
	SameEntity: {"Mesma empresa", "São estabelecimentos da mesma pessoa jurídica, como matriz e filial."},
	Ownership:  {"Participação societária", "Fundos e holdings estatais; sem os percentuais, o controle não está provado."},
	CommonPerson: {
		"Pessoa em comum",
		"Administradores profissionais, cooperativas. Nome e seis dígitos do CPF iguais tornam provável, não certo.",
	},
	CommonRepresentative: {"Representante em comum", "Advogados que representam muitos sócios estrangeiros."},
	Address:              {"Endereço", "Coworking, escritório virtual, shopping, contador, inquilinos sucessivos."},
	Phone:                {"Telefone", "O número do contador, ou uma central telefônica."},
	Email:                {"E-mail", "O e-mail do contador."},
	Convergence:          {"Sinais convergentes", "Um contador que também empresta o endereço."},
	Namesake:             {"Mesmo nome", "Homônimos são comuns, mesmo dentro de uma cidade."},
}

// Explain returns a kind of link as analysts read it, and its usual innocent cause.
func Explain(kind string) (name, innocentCause string) {
	entry := explanations[kind]
	return entry.name, entry.innocentCause
}

var strengthNames = map[string]string{Certain: "Certo", Strong: "Forte", Medium: "Médio", Weak: "Fraco"}

// StrengthName returns a strength as analysts read it.
func StrengthName(strength string) string {
	return strengthNames[strength]
}

// Weight returns a link's strength as analysts read it, and says so if the link is only probable.
func (l Link) Weight() string {
	if l.Certainty == casefile.Probable {
		return StrengthName(l.Strength) + ", provável"
	}
	return StrengthName(l.Strength)
}

// Describe returns Via, and how a link that held on the day has ended since.
func (l Link) Describe() string {
	if l.Standing != tenure.Held || (l.LeftBy == "" && l.UnknownAfter == "") {
		return l.Via
	}
	return l.Via + " (valia na data; " + l.Period.Describe() + ")"
}

func withDocument(name, document string) string { return name + " (" + document + ")" }
