package screening

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// differ collects the changes between the known record and a new one.
type differ struct{ changes []Change }

func (d *differ) add(field, from, to string) { d.changes = append(d.changes, Change{field, from, to}) }

// compare adds a change when a field has two different values. A value that shows as "" is unknown.
// When the new value is unknown or only another spelling, compare puts the old one in its place and returns true.
func compare[T any](d *differ, field string, old T, now *T, show func(T) string, same func(a, b T) bool) (keptOld bool) {
	from, to := show(old), show(*now)
	if from == "" {
		return false
	}
	if to == "" || from == to || same(old, *now) {
		*now = old
		return true
	}
	d.add(field, from, to)
	return false
}

// cameOrWent adds a change when only one of the two values is blank, and reports whether it did.
func (d *differ) cameOrWent(field, old, now string) bool {
	changed := (old == "") != (now == "")
	if changed {
		d.add(field, old, now)
	}
	return changed
}

func asIs[T ~string](text T) string { return string(text) }
func never[T any](T, T) bool        { return false }

// merge returns how a new record differs from the known one, and fills its blanks from the known one.
func (k *known) merge(now *casefile.CompanyRecord) []Change {
	var d differ
	old := k.Record
	if now.SituacaoCadastral == "" {
		now.DataSituacaoCadastral = old.DataSituacaoCadastral
		now.MotivoSituacaoCadastral = old.MotivoSituacaoCadastral
	}
	// In the Receita's own release, a blank in these fields means that there is none.
	// An old value that went is cleared, so that compare does not bring it back.
	if old.Source == "registry" && now.Source == "registry" && old.RazaoSocial != "" {
		if d.cameOrWent("nome_fantasia", old.NomeFantasia, now.NomeFantasia) {
			old.NomeFantasia = ""
		}
		if d.cameOrWent("cnaes_secundarios", showActivities(old.CNAEsSecundarios), showActivities(now.CNAEsSecundarios)) {
			old.CNAEsSecundarios = nil
		}
		old.OpcaoSimples = cmp.Or(old.OpcaoSimples, new(false))
		old.OpcaoMEI = cmp.Or(old.OpcaoMEI, new(false))
	}
	compare(&d, "situacao_cadastral", old.SituacaoCadastral, &now.SituacaoCadastral, asIs, never)
	k.mergeSpecial(&d, now)
	compare(&d, "razao_social", old.RazaoSocial, &now.RazaoSocial, asIs, sameName)
	compare(&d, "nome_fantasia", old.NomeFantasia, &now.NomeFantasia, asIs, sameName)
	mergeAddress(&d, old.Endereco, &now.Endereco, old.SoleTrader() || now.SoleTrader())
	compare(&d, "cnae_principal", old.CNAEPrincipal, &now.CNAEPrincipal, showActivity, sameActivity)
	compare(&d, "cnaes_secundarios", old.CNAEsSecundarios, &now.CNAEsSecundarios, showActivities, never)
	k.mergeCapital(&d, now)
	compare(&d, "porte", old.Porte, &now.Porte, asIs, never)
	compare(&d, "opcao_simples", old.OpcaoSimples, &now.OpcaoSimples, showOption, never)
	compare(&d, "opcao_mei", old.OpcaoMEI, &now.OpcaoMEI, showOption, never)
	mergePartners(&d, old.QSA, &now.QSA)
	return d.changes
}

func sameActivity(a, b brazil.Coded) bool { return a.Codigo == b.Codigo }

func showActivity(c brazil.Coded) string {
	if c.Codigo == "" {
		return ""
	}
	return texts.Join(" ", c.Codigo, c.Descricao)
}

func showActivities(all []brazil.Coded) string {
	codes := make([]string, len(all))
	for i, c := range all {
		codes[i] = c.Codigo
	}
	return strings.Join(codes, ", ")
}

func showOption(chosen *bool) string {
	if chosen == nil {
		return ""
	}
	return strconv.FormatBool(*chosen)
}

func sameName(a, b string) bool { return spellingKey(a) == spellingKey(b) }

var legalFormAbbreviations = strings.NewReplacer("LIMITADA", "LTDA", "SOCIEDADEANONIMA", "SA", "COMPANHIA", "CIA")

// spellingKey reduces a name to what all providers agree on. It drops the CPF or
// the CNPJ root in a sole trader's name, because some providers remove them.
func spellingKey(name string) string {
	name, _, _ = strings.Cut(name, "***")
	if root, rest, _ := strings.Cut(name, " "); len(root) == len("11.222.333") && len(brazil.Digits(root)) == 8 {
		name = rest
	}
	words := filter(strings.Fields(brazil.Fold(name)), func(word string) bool { return word != "E" && word != "CPF" })
	return legalFormAbbreviations.Replace(strings.Join(words, ""))
}

// mergeSpecial compares the special situation, such as bankruptcy. Not every source gives it,
// so a blank ends it only when it comes from the source that reported it.
func (k *known) mergeSpecial(d *differ, now *casefile.CompanyRecord) {
	from, to := k.Record.SituacaoEspecial, now.SituacaoEspecial
	foldedFrom, foldedTo := brazil.Fold(from), brazil.Fold(to)
	reworded := from != "" && to != "" && (strings.Contains(foldedFrom, foldedTo) || strings.Contains(foldedTo, foldedFrom))
	unknown := to == "" && now.Source != k.SpecialFrom
	if reworded || unknown {
		now.SituacaoEspecial = from
		now.DataSituacaoEspecial = k.Record.DataSituacaoEspecial
	} else if from != to && k.Record.RazaoSocial != "" {
		d.add("situacao_especial", from, to)
	}
	if to != "" {
		k.SpecialFrom = now.Source
	}
}

// mergeCapital compares the capital, allowing for sources that round it or write zero when they do not know it.
func (k *known) mergeCapital(d *differ, now *casefile.CompanyRecord) {
	given := now.CapitalSocial
	otherSource := now.Source != k.CapitalFrom
	oldRounded, newRounded := source.RoundsCapital(k.CapitalFrom), source.RoundsCapital(now.Source)
	if otherSource && k.Record.CapitalSocial == "0.00" {
		k.Record.CapitalSocial = ""
	}
	sameAmount := func(a, b brazil.Money) bool {
		before, _ := a.Rat().Float64()
		after, _ := b.Rat().Float64()
		if otherSource && after == 0 {
			return true
		}
		return (oldRounded || newRounded) && math.Abs(before-after) <= before/(1<<22)
	}
	keptOld := compare(d, "capital_social", k.Record.CapitalSocial, &now.CapitalSocial, asIs, sameAmount)
	moreExact := oldRounded && !newRounded && given.Rat().Sign() > 0
	if !keptOld || moreExact {
		now.CapitalSocial = given
		k.CapitalFrom = now.Source
	}
}

// mergeAddress adds a change when the company moved, and otherwise keeps the known spelling of each part.
// A personal address, which is a sole trader's, is shown without its street.
func mergeAddress(d *differ, old brazil.Address, now *brazil.Address, personal bool) {
	if !addressMoved(old, *now) {
		*now = brazil.Address{
			CEP:         cmp.Or(old.CEP, now.CEP),
			Logradouro:  cmp.Or(old.Logradouro, now.Logradouro),
			Numero:      cmp.Or(old.Numero, now.Numero),
			Complemento: cmp.Or(old.Complemento, now.Complemento),
			Bairro:      cmp.Or(old.Bairro, now.Bairro),
			Municipio:   cmp.Or(old.Municipio, now.Municipio),
			UF:          cmp.Or(old.UF, now.UF),
		}
		return
	}
	from, to := old.String(), now.String()
	if personal {
		from = publicPartOf(old)
		to = publicPartOf(*now) + " (logradouro omitido)"
	}
	d.add("endereco", from, to)
}

func publicPartOf(address brazil.Address) string {
	return brazil.Company{Endereco: address}.WithoutContacts().Endereco.String()
}

// addressMoved compares the parts that both addresses have.
func addressMoved(old, now brazil.Address) bool {
	differs := func(a, b string) bool { return a != "" && b != "" && a != b }
	sameCEP := old.CEP != "" && old.CEP == now.CEP
	return differs(string(old.CEP), string(now.CEP)) ||
		differs(old.UF, now.UF) ||
		(!sameCEP && differs(brazil.Squeeze(old.Municipio), brazil.Squeeze(now.Municipio))) ||
		differs(streetNumberKey(old.Numero), streetNumberKey(now.Numero)) ||
		differs(unitKey(old.Complemento), unitKey(now.Complemento)) ||
		(differs(old.Logradouro, now.Logradouro) && !match.SimilarStreet(old.Logradouro, now.Logradouro))
}

// streetNumberKey is the same for "S/N", "SN" and "0", which all say that a building has no number.
func streetNumberKey(number string) string {
	if number == "" {
		return ""
	}
	return cmp.Or(strings.TrimLeft(brazil.Digits(number), "0"), "none")
}

// unitMark matches a number or a single letter. It leaves out E and N, which stand for "e" and "número".
var unitMark = regexp.MustCompile(`[1-9]\d*|\b[A-DF-M]\b`)

// unitKey returns the numbers and letters that tell one room from another, sorted so that their order does not matter.
func unitKey(complement string) string {
	marks := unitMark.FindAllString(brazil.Fold(complement), -1)
	slices.Sort(marks)
	return strings.Join(marks, " ")
}

// samePartner reports whether two entries are one partner. It allows for a
// provider that gives no documents, and for a name that was respelt or changed.
func samePartner(a, b brazil.Partner) bool {
	if a.Nome == b.Nome && a.Documento == b.Documento {
		return true
	}
	companyA, isCompany := a.Company()
	companyB, _ := b.Company()
	switch {
	case a.Documento == "" || b.Documento == "":
		return sameName(a.Nome, b.Nome)
	case isCompany:
		return companyA.Root() == companyB.Root()
	}
	return a.Documento == b.Documento && (match.Resembles(a.Nome, b.Nome) || a.Nome == "" || b.Nome == "")
}

// mergePartners adds a change for each partner who came or went. An empty list means that the partners are unknown.
func mergePartners(d *differ, old []brazil.Partner, now *[]brazil.Partner) {
	if len(old) == 0 {
		return
	}
	*now = slices.Clone(*now) // The entries are changed below, and the caller's record shares them.
	if len(*now) == 0 {
		*now = old
	}
	describe := func(p brazil.Partner) string {
		return texts.Join(", ", p.Nome, brazil.CNPJ(p.Documento).Formatted(), p.Qualificacao)
	}
	for i, partner := range *now {
		at := slices.IndexFunc(old, func(p brazil.Partner) bool { return samePartner(p, partner) })
		if at < 0 {
			d.add("qsa", "", describe(partner))
		} else if partner.Documento == "" {
			(*now)[i] = old[at]
		}
	}
	for _, partner := range old {
		if !slices.ContainsFunc(*now, func(p brazil.Partner) bool { return samePartner(p, partner) }) {
			d.add("qsa", describe(partner), "")
		}
	}
}
