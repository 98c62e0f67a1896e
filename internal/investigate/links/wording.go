package links

import "strings"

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

func withDocument(name, document string) string { return name + " (" + document + ")" }

// listed joins up to three names, and says so when there are more.
func listed(names []string) string {
	if len(names) > 3 {
		return strings.Join(names[:3], "; ") + "; e outros"
	}
	return strings.Join(names, "; ")
}
