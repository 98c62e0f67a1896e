package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// The commonest words of names, which are the hardest to search for.
const (
	firstNames = "MARIA JOSE ANA JOAO ANTONIO CARLOS PAULO FRANCISCO LUIZ PEDRO"
	surnames   = "SILVA SANTOS OLIVEIRA SOUZA PEREIRA FERREIRA LIMA ALVES COSTA GOMES"
	trades     = "COMERCIO SERVICOS TRANSPORTES ALIMENTOS CONSTRUCOES PARTICIPACOES INDUSTRIA CONSULTORIA ENGENHARIA MODAS"
)

// Generator invents establishments with about the proportions of a real release: two thirds
// sole traders, under half active, a few very common words, and shared accountants.
type Generator struct {
	random                *rand.Rand
	first, last, business []string
	made                  int
	// recent are companies that later ones may be branches of, or share a partner with.
	recent []brazil.Company
}

// NewGenerator returns a Generator that makes the same companies for the same seed.
func NewGenerator(seed uint64) *Generator {
	return &Generator{
		random:   rand.New(rand.NewPCG(seed, seed)), //nolint:gosec // It has to be repeatable.
		first:    strings.Fields(firstNames),
		last:     strings.Fields(surnames),
		business: strings.Fields(trades),
	}
}

func (g *Generator) chance(p float64) bool { return g.random.Float64() < p }

// skewed picks a rank below n, the low ones far more often.
func (g *Generator) skewed(n int) int {
	const shift = 3
	return int(shift*math.Pow(float64(n+shift)/shift, g.random.Float64())) - shift
}

// word returns a common word for the first ranks, and syllables made from the rank for the rest.
func (g *Generator) word(common []string, vocabulary int) string {
	rank := g.skewed(vocabulary)
	if rank < len(common) {
		return common[rank]
	}
	return syllables(rank + vocabulary)
}

// syllables scrambles a number and spells it as a word that can be pronounced.
func syllables(number int) string {
	var word []byte
	for n := number*2654435761%(1<<24) + 1<<14; n > 0; n /= 210 {
		word = append(word, "BCDFGJLMNPRSTV"[n%14], "AEIOU"[n/14%5])
		word = append(word, []string{"", "", "R"}[n/70%3]...)
	}
	return string(word)
}

func (g *Generator) person() string {
	return g.word(g.first, 8000) + " " + g.word(g.last, 30_000) + " " + g.word(g.last, 30_000)
}

func (g *Generator) brand() string {
	return g.word(nil, 150_000) + " " + g.word(g.business, len(g.business))
}

func (g *Generator) date() brazil.Date {
	age := min(int(12*g.random.ExpFloat64()), 58)
	month := 1 + g.random.IntN(12)
	day := 1 + g.random.IntN(28)
	return brazil.Date(fmt.Sprintf("%d-%02d-%02d", 2025-age, month, day))
}

func (g *Generator) activity() brazil.Coded {
	rank := g.skewed(1300)
	return brazil.Coded{Codigo: fmt.Sprintf("%07d", 111301+rank*7481), Descricao: "Atividade inventada"}
}

// Next returns another establishment.
func (g *Generator) Next() brazil.Company {
	g.made++
	// Multiplying modulo a prime gives each establishment a root of its own, in no order.
	root := fmt.Sprintf("%08d", g.made*48_271_903%99_999_989)
	c := g.establishment(brazil.UsualHeadOffice(root))
	switch {
	case len(g.recent) > 0 && g.chance(0.045):
		head := g.recent[g.skewed(len(g.recent))]
		c.CNPJ = g.branchOf(head.CNPJ)
		c.MatrizFilial = brazil.Filial
	case g.chance(0.69):
		c.NaturezaJuridica = brazil.Coded{Codigo: "2135", Descricao: "Empresário (Individual)"}
		c.Porte = brazil.MicroEmpresa
		c.RazaoSocial = g.person()
		if g.chance(0.5) {
			c.RazaoSocial += fmt.Sprintf(" %011d", g.random.Int64N(1e11))
		}
	default:
		c.NaturezaJuridica = brazil.Coded{Codigo: "2062", Descricao: "Sociedade Empresária Limitada"}
		c.Porte = brazil.DemaisPortes
		c.RazaoSocial = g.brand() + " " + g.word(g.last, 30_000) + " LTDA"
		c.QSA = []brazil.Partner{g.Partner()}
		for g.chance(0.27) {
			c.QSA = append(c.QSA, g.Partner())
		}
		g.remember(c)
	}
	return c
}

// remember keeps a bounded number of companies. The first thousand are never replaced, so that
// they gather many branches, as real chains do.
func (g *Generator) remember(c brazil.Company) {
	const capacity, permanent = 20_000, 1000
	if len(g.recent) < capacity {
		g.recent = append(g.recent, c)
		return
	}
	g.recent[permanent+g.random.IntN(capacity-permanent)] = c
}

// branchOf numbers a branch by the count made so far, in base 36, so that few ever coincide.
func (g *Generator) branchOf(head brazil.CNPJ) brazil.CNPJ {
	const lowest = 36 * 36 * 36 // This is the first number with four digits in base 36.
	number := lowest + g.made%(35*lowest)
	order := strings.ToUpper(strconv.FormatInt(int64(number), 36))
	for digits := 0; ; digits++ {
		if cnpj := brazil.CNPJ(fmt.Sprintf("%s%s%02d", head.Root(), order, digits)); cnpj.Valid() {
			return cnpj
		}
	}
}

// Partner returns a new person or, now and then, a recent company or one of its partners.
func (g *Generator) Partner() brazil.Partner {
	partner := brazil.Partner{
		Nome:        g.person(),
		Documento:   fmt.Sprintf("***%06d**", 1+g.random.IntN(999_999)),
		Tipo:        brazil.PessoaFisica,
		FaixaEtaria: "41 a 50 anos",
	}
	if len(g.recent) > 0 && g.chance(0.35) {
		other := g.recent[g.random.IntN(len(g.recent))]
		partner = other.QSA[0]
		if g.chance(0.07) {
			partner = brazil.Partner{Nome: other.RazaoSocial, Documento: other.CNPJ.Root(), Tipo: brazil.PessoaJuridica}
		}
	}
	partner.Qualificacao = "Sócio-Administrador"
	partner.DataEntrada = g.date()
	return partner
}

var (
	// statuses repeats each status by its share of a release.
	statuses = []string{brazil.Ativa, brazil.Ativa, brazil.Ativa, brazil.Baixada, brazil.Baixada, brazil.Baixada, brazil.Inapta}
	states   = []string{"SP", "MG", "RJ", "RS", "PR", "BA", "SC", "GO", "PE", "CE"}
)

func (g *Generator) address(town int) brazil.Address {
	return brazil.Address{
		CEP:        brazil.CEP(fmt.Sprintf("%05d%02d0", 1000+town*17+g.random.IntN(200), g.random.IntN(100))),
		Logradouro: "RUA " + g.person(),
		Numero:     fmt.Sprint(1 + g.random.IntN(2000)),
		Bairro:     "JARDIM " + g.word(nil, 20_000),
		Municipio:  syllables(town),
		UF:         states[town%len(states)],
	}
}

func (g *Generator) establishment(cnpj brazil.CNPJ) brazil.Company {
	town := g.skewed(5570)
	c := brazil.Company{
		CNPJ:                  cnpj,
		MatrizFilial:          brazil.Matriz,
		DataInicioAtividade:   g.date(),
		DataSituacaoCadastral: g.date(),
		CNAEPrincipal:         g.activity(),
		SituacaoCadastral:     statuses[g.random.IntN(len(statuses))],
		CapitalSocial:         brazil.Money(fmt.Sprint(1000*g.random.IntN(50), ".00")),
		Endereco:              g.address(town),
	}
	if g.chance(0.36) {
		c.NomeFantasia = g.brand()
	}
	if g.chance(0.41) {
		c.Endereco.Complemento = fmt.Sprint("SALA ", g.random.IntN(999))
	}
	for g.chance(0.63) {
		c.CNAEsSecundarios = append(c.CNAEsSecundarios, g.activity())
	}
	if g.chance(0.85) {
		c.Telefones = []string{fmt.Sprint(11+town%88, 20_000_000+g.random.IntN(79_000_000))}
	}
	if g.chance(0.1) {
		c.Email = "contabil@" + g.word(nil, 25_000) + ".com.br"
	} else if g.chance(0.68) {
		c.Email = fmt.Sprint(g.word(g.first, 8000), g.word(g.last, 30_000), g.random.IntN(100), "@gmail.com")
	}
	if g.chance(0.7) {
		c.OpcaoSimples = new(g.chance(0.5))
	}
	return c
}
