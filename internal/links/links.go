package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Kinds of Link.
const (
	SameEntity           = "same_entity"
	Ownership            = "ownership"
	CommonPerson         = "common_person"
	CommonRepresentative = "common_representative"
	Address              = "address"
	Phone                = "phone"
	Email                = "email"
	Convergence          = "convergence"
)

// Strengths of a Link.
const (
	Certain = "certain"
	Strong  = "strong"
	Medium  = "medium"
	Weak    = "weak"
)

// MaxOwnerSteps is how far up ownership is followed.
const MaxOwnerSteps = 3

// Link is one relation between two companies. Via says, in Portuguese, what they share.
type Link struct {
	A        brazil.CNPJ `json:"a"`
	B        brazil.CNPJ `json:"b"`
	Kind     string      `json:"kind"`
	Strength string      `json:"strength"`
	Via      string      `json:"via"`
	// Through is the owner that both have, when neither owns the other.
	Through brazil.CNPJ `json:"through,omitempty"`
}

// Party is a company to compare. Without a record it has only its CNPJ.
type Party struct {
	brazil.Company
	// Owners are the companies above it, by root.
	Owners map[string]Owner
	// Contacts leaves out those that are hubs.
	Contacts []Contact
}

// Owner is a corporate partner, or a partner's partner.
type Owner struct {
	CNPJ brazil.CNPJ
	Name string
	// Through are the names of the companies in between.
	Through []string
}

// OwnersOf climbs through the corporate partners whose records are known, at most steps up.
func OwnersOf(company brazil.Company, known func(root string) brazil.Company, steps int) map[string]Owner {
	owners := map[string]Owner{}
	type rung struct {
		company brazil.Company
		through []string
	}
	level := []rung{{company: company}}
	for range steps {
		var above []rung
		for _, below := range level {
			for _, partner := range below.company.QSA {
				cnpj, isCompany := partner.Company()
				if _, seen := owners[cnpj.Root()]; isCompany && !seen && cnpj.Root() != company.CNPJ.Root() {
					owners[cnpj.Root()] = Owner{CNPJ: cnpj, Name: partner.Nome, Through: below.through}
					above = append(above, rung{known(cnpj.Root()), append(slices.Clip(below.through), partner.Nome)})
				}
			}
		}
		level = above
	}
	return owners
}

// Among returns the links between all pairs as of day, the strongest first.
func Among(parties []Party, day brazil.Date) []Link {
	all := []Link{}
	for i, a := range parties {
		for _, b := range parties[i+1:] {
			for _, link := range between(a, b, day) {
				link.A, link.B = a.CNPJ, b.CNPJ
				all = append(all, link)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Link) int { return cmp.Compare(a.Rank(), b.Rank()) })
	return all
}

// Rank is 0 for the strongest links.
func (l Link) Rank() int { return slices.Index([]string{Certain, Strong, Medium, Weak}, l.Strength) }

func between(a, b Party, day brazil.Date) []Link {
	if a.CNPJ.Root() == b.CNPJ.Root() {
		return []Link{{Kind: SameEntity, Strength: Certain, Via: "raiz " + a.CNPJ.Formatted()[:10]}}
	}
	signs := slices.Concat(commonRepresentative(a, b), sharedContacts(a, b))
	return slices.Concat(ownership(a, b), commonPerson(a, b, day), signs, convergence(signs))
}

func ownership(a, b Party) []Link {
	for _, pair := range [][2]Party{{a, b}, {b, a}} {
		if owner, ok := pair[0].Owners[pair[1].CNPJ.Root()]; ok {
			via := owner.Name + " é sócia de " + cmp.Or(pair[0].RazaoSocial, pair[0].CNPJ.Formatted())
			if len(owner.Through) > 0 {
				via += ", por meio de " + strings.Join(owner.Through, " e ")
			}
			return []Link{{Kind: Ownership, Strength: Strong, Via: via}}
		}
	}
	var common []Owner
	for root, owner := range a.Owners {
		if other, ok := b.Owners[root]; ok {
			owner.Through = slices.Concat(owner.Through, other.Through)
			common = append(common, owner)
		}
	}
	if len(common) == 0 {
		return nil
	}
	nearest := slices.MinFunc(common, func(x, y Owner) int { return cmp.Or(len(x.Through)-len(y.Through), cmp.Compare(x.CNPJ, y.CNPJ)) })
	via := "ambas têm acima de si " + nearest.Name + " (" + nearest.CNPJ.Formatted() + ")"
	if len(nearest.Through) > 0 {
		via += ", por meio de " + strings.Join(nearest.Through, " e ")
	}
	return []Link{{Kind: Ownership, Strength: Strong, Via: via, Through: nearest.CNPJ}}
}

// listed names the first few of many.
func listed(names []string) string {
	if len(names) > 3 {
		return strings.Join(names[:3], "; ") + "; e outros"
	}
	return strings.Join(names, "; ")
}

func commonPerson(a, b Party, day brazil.Date) []Link {
	inB := map[string]brazil.Partner{}
	for _, person := range b.People() {
		inB[brazil.PersonKey(person.Documento, person.Nome)] = person
	}
	var byThen, later []string
	for _, person := range a.People() {
		key := brazil.PersonKey(person.Documento, person.Nome)
		other, shared := inB[key]
		switch entered := max(person.DataEntrada, other.DataEntrada); {
		case key == "" || !shared:
		case entered > day:
			later = append(later, person.Nome+" ("+person.Documento+"), que só entrou em "+entered.Formatted()+", depois da data de referência")
		default:
			byThen = append(byThen, person.Nome+" ("+person.Documento+")")
		}
	}
	switch {
	case len(byThen) > 0:
		return []Link{{Kind: CommonPerson, Strength: Strong, Via: listed(byThen)}}
	case len(later) > 0:
		return []Link{{Kind: CommonPerson, Strength: Medium, Via: listed(later)}}
	}
	return nil
}

func commonRepresentative(a, b Party) []Link {
	key := func(p brazil.Partner) string {
		return brazil.PersonKey(p.Representante.Documento, p.Representante.Nome)
	}
	for _, partner := range a.QSA {
		if own := key(partner); own != "" && slices.ContainsFunc(b.QSA, func(other brazil.Partner) bool { return key(other) == own }) {
			return []Link{{Kind: CommonRepresentative, Strength: Medium, Via: partner.Representante.Nome + " (" + partner.Representante.Documento + ")"}}
		}
	}
	return nil
}

// sharedContacts gives one link of each kind: a whole address or e-mail before a building or domain.
func sharedContacts(a, b Party) []Link {
	var found []Link
	for _, kind := range []string{Address, building, Phone, Email, domain} {
		i := slices.IndexFunc(a.Contacts, func(c Contact) bool { return c.Kind == kind && slices.Contains(b.Contacts, c) })
		if i < 0 || slices.ContainsFunc(found, func(l Link) bool { return l.Kind == a.Contacts[i].LinkKind() }) {
			continue
		}
		contact := a.Contacts[i]
		link := Link{Kind: contact.LinkKind(), Strength: Weak, Via: contact.Shown(a.Company, a.SoleTrader() || b.SoleTrader())}
		switch {
		case kind == Address:
			link.Strength = Medium
		case kind == building:
			link.Via += " (complemento diferente ou ausente)"
		case contact.likelyAccountant():
			link.Via += " (provável contador)"
		}
		found = append(found, link)
	}
	return found
}

// convergence counts phone and e-mail as one sign, since an accountant lends both.
func convergence(signs []Link) []Link {
	var names []string
	for _, sign := range signs {
		name := map[string]string{CommonRepresentative: "representante", Address: "endereço", Phone: "contato", Email: "contato"}[sign.Kind]
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return nil
	}
	return []Link{{Kind: Convergence, Strength: Medium, Via: strings.Join(names, " + ")}}
}

// Groups returns the sets of two or more companies that certain and strong links join.
func Groups(companies []brazil.CNPJ, all []Link) [][]brazil.CNPJ {
	leader := map[brazil.CNPJ]brazil.CNPJ{}
	find := func(cnpj brazil.CNPJ) brazil.CNPJ {
		for leader[cnpj] != "" {
			cnpj = leader[cnpj]
		}
		return cnpj
	}
	for _, link := range all {
		if a, b := find(link.A), find(link.B); a != b && (link.Strength == Certain || link.Strength == Strong) {
			leader[b] = a
		}
	}
	groups, position := [][]brazil.CNPJ{}, map[brazil.CNPJ]int{}
	for _, cnpj := range companies {
		i, ok := position[find(cnpj)]
		if !ok {
			i, position[find(cnpj)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], cnpj)
	}
	return slices.DeleteFunc(groups, func(group []brazil.CNPJ) bool { return len(group) < 2 })
}

// Explain returns a kind of link as analysts read it, and its usual innocent cause.
func Explain(kind string) (name, innocentCause string) {
	entry := map[string][2]string{
		SameEntity:           {"Mesma empresa", "São estabelecimentos da mesma pessoa jurídica, como matriz e filial."},
		Ownership:            {"Participação societária", "Fundos e holdings estatais; sem os percentuais, o controle não está provado."},
		CommonPerson:         {"Pessoa em comum", "Administradores profissionais, cooperativas. Nome e seis dígitos do CPF iguais tornam provável, não certo."},
		CommonRepresentative: {"Representante em comum", "Advogados que representam muitos sócios estrangeiros."},
		Address:              {"Endereço", "Coworking, escritório virtual, shopping, contador, inquilinos sucessivos."},
		Phone:                {"Telefone", "O número do contador, ou uma central telefônica."},
		Email:                {"E-mail", "O e-mail do contador."},
		Convergence:          {"Sinais convergentes", "Um contador que também empresta o endereço."},
	}[kind]
	return entry[0], entry[1]
}

// StrengthName returns a strength as analysts read it.
func StrengthName(strength string) string {
	return map[string]string{Certain: "Certo", Strong: "Forte", Medium: "Médio", Weak: "Fraco"}[strength]
}
