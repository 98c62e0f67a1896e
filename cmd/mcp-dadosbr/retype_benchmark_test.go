package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// typist retypes a name's words, which are without its legal form and its CPF.
type typist struct {
	*rand.Rand
	company brazil.Company
	words   []string
}

// retypings are the ways in which people change a name. Each returns the arguments of a search, or nil if it does not apply.
var retypings = []struct {
	name   string
	retype func(t typist) Args
}{
	{"abbreviated", func(t typist) Args {
		for i := 1; i < len(t.words); i++ {
			if len(t.words[i]) > 5 {
				t.words[i] = t.words[i][:3+t.IntN(3)] + "."
			}
		}
		return t.name()
	}},
	{"legal-form", func(t typist) Args {
		if t.company.SoleTrader() {
			return t.name([]string{"MEI", "- ME", "EIRELLI"}[t.IntN(3)])
		}
		return t.name([]string{"Ltd", "LTDA-ME", "EIRELLI", "S/A", "& Cia", "Limitada"}[t.IntN(6)])
	}},
	{"run-together", func(t typist) Args {
		i := t.IntN(len(t.words) - 1)
		t.words = slices.Replace(t.words, i, i+2, t.words[i]+t.words[i+1])
		return t.name()
	}},
	{"split", func(t typist) Args {
		i := t.IntN(len(t.words))
		cut := len(t.words[i]) / 2
		t.words[i] = t.words[i][:cut] + " " + t.words[i][cut:]
		return t.name()
	}},
	{"slip", func(t typist) Args {
		i := t.IntN(len(t.words))
		word, letter := t.words[i], string(rune('A'+t.IntN(26)))
		at := t.IntN(len(word) - 1)
		first, second := word[at:at+1], word[at+1:at+2]
		dropped, changed, added, swapped := second, letter+second, letter+first+second, second+first
		t.words[i] = word[:at] + []string{dropped, changed, added, swapped}[t.IntN(4)] + word[at+2:]
		return t.name()
	}},
	{"extra-word", func(t typist) Args {
		initials := ""
		for _, word := range t.words {
			initials += word[:1]
		}
		return t.name([]string{"- " + initials, "BRASIL", "MATRIZ", "COMERCIO"}[t.IntN(4)])
	}},
	{"root", func(t typist) Args {
		t.words = slices.Insert(t.words, 0, t.company.CNPJ.Formatted()[:10])
		return t.name()
	}},
	{"owner", func(t typist) Args {
		if !t.company.SoleTrader() {
			return nil
		}
		return Args{"partner": strings.Join(t.words, " ")}
	}},
	{"partner", func(t typist) Args {
		if len(t.company.QSA) == 0 || t.company.QSA[0].Tipo != brazil.PessoaFisica {
			return nil
		}
		return Args{"name": t.company.QSA[0].Nome}
	}},
}

func (t typist) name(more ...string) Args {
	return Args{"name": strings.ToLower(strings.Join(append(t.words, more...), " "))}
}

// measureRetyping counts a name as found only if its own CNPJ is in the first ten, however many namesakes it has.
func measureRetyping(b *testing.B, c *Client, companies []brazil.Company) {
	random := rand.New(rand.NewPCG(1, 1))
	tried, found := map[string]float64{}, map[string]float64{}
	var times []time.Duration
	pushedDown := 0.0
	for _, company := range companies {
		words := slices.DeleteFunc(strings.Fields(company.RazaoSocial), func(word string) bool { return word == "LTDA" || brazil.Digits(word) != "" })
		var args Args
		var way string
		for args == nil {
			retyping := retypings[random.IntN(len(retypings))]
			way, args = retyping.name, retyping.retype(typist{Rand: random, company: company, words: slices.Clone(words)})
		}
		args["limit"] = 10
		started := time.Now()
		results := c.Data("company_find", args).At("results.*.cnpj").String()
		times = append(times, time.Since(started))
		for _, kind := range []string{way, "all"} {
			tried[kind]++
			if strings.Contains(results, string(company.CNPJ)) {
				found[kind]++
			}
		}
		if c.Data("company_find", Args{"name": company.RazaoSocial, "limit": 1}).At("results.0.razao_social").String() != brazil.MaskName(company.RazaoSocial) {
			pushedDown++
		}
	}
	for kind := range tried {
		b.ReportMetric(100*found[kind]/tried[kind], "found-"+kind+"-%")
	}
	// The share that is found is only reported, since it falls with the size of the release, as namesakes multiply.
	if pushedDown > 0 {
		b.Errorf("%v exact names were not first", pushedDown)
	}
	b.ReportMetric(micros(median(times))/1000, "retyped-ms")
	b.ReportMetric(micros(slices.Max(times))/1000, "slowest-retyped-ms")
}
