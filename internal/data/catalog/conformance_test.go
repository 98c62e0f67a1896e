package catalog_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit/samplelist"
)

const (
	wholeCPF = "52998224725"
	webPage  = "<!DOCTYPE html><html><body>Em manutenção</body></html>"
)

func TestEverySourceIsFullyDeclared(t *testing.T) {
	var names []string
	for _, s := range catalog.All() {
		declared := []string{s.ID, s.Title, s.Summary}
		names = append(names, s.ID)
		if flag := s.Flag; flag != nil {
			declared = append(declared, flag.Rule, flag.Title, flag.When, flag.InnocentCause, flag.Opening+flag.Caveat)
			names = append(names, "rule "+flag.Rule)
		}
		for problem, found := range map[string]bool{
			"lacks a text":                                  slices.Contains(declared, ""),
			"has an id that is not snake_case":              !regexp.MustCompile(`^[a-z_]+$`).MatchString(s.ID),
			"lacks a page to check by hand":                 !strings.HasPrefix(s.ManualURL, "https://"),
			"must be either bulk or live":                   (s.Bulk == nil) == (s.Live == nil),
			"has a flag for neutral records":                s.Flag != nil && s.Holds == source.Neutral,
			"has sanctions that raise no flag":              s.Flag == nil && s.Holds == source.Sanctions,
			"has a flag with an unknown severity":           s.Flag != nil && !slices.Contains([]string{"high", "medium", "low", "note"}, s.Flag.Severity),
			"is both large and a default":                   s.Large() && s.Default,
			"names only people, yet has no flag for owners": s.About == source.People && s.Flag.OwnerSeverity == "",
			"is a list without publisher or cadence":        s.Bulk != nil && (len(s.Publishers) != 1 || s.Bulk.Cadence.RefreshAfter == 0),
		} {
			if found {
				t.Errorf("%s %s", s.ID, problem)
			}
		}
	}
	WantEqual(t, len(slices.Compact(slices.Sorted(slices.Values(names)))), len(names))
}

// sampleList has a CPF in its name, as sole traders' names do.
func sampleList(list *source.Source, documents ...string) string {
	return samplelist.Write(list, "JOÃO INVENTADO "+wholeCPF, documents...)
}

func TestEveryListFindsOnlyThePartyThatARowNames(t *testing.T) {
	for _, s := range catalog.Lists() {
		t.Run(s.ID, func(t *testing.T) {
			if s.Bulk.ByName || s.Totals != nil {
				t.Skip("It keeps no row under a document, and its own test says what it does keep.")
			}
			const branch = "11.222.333/0002-62"
			list, home := published(t, s.ID, sampleList(s, string(stranger), branch, wholeCPF))
			WantEqual(t, list.Gaps, nil)
			Parse(t, JSON(Must(list.Records(t.Context(), bakery.CNPJ.Root()))(t))).Want(t,
				"*.cnpj", `["11222333000262"]`, "0.name", "JOÃO INVENTADO ***982247**", "0.certainty", "")
			WantEqual(t, Must(list.Records(t.Context(), "99000111"))(t), nil)

			person := brazil.PersonKey("***982247**", "João Inventado ***982247**")
			WantEqual(t, len(Must(list.Records(t.Context(), person))(t)), 1)
			stored := Stored(t, home)
			WantText(t, stored, "***982247**")
			WantNoText(t, stored, wholeCPF)
		})
	}
}

func TestNoListTakesABadFileForAnEmptyOne(t *testing.T) {
	for _, s := range catalog.Lists() {
		good := sampleList(s, string(stranger), Bakery)
		files := map[string]string{"empty": "", "a web page": webPage, "only a header": sampleList(s), "cut": good[:len(good)-5]}
		for _, other := range catalog.Lists() {
			if other != s {
				files[other.ID] = sampleList(other, Bakery)
			}
		}
		for name, text := range files {
			t.Run(s.ID+"/"+name, func(t *testing.T) {
				list, _ := published(t, s.ID, text)
				WantEqual(t, list.Searchable(), false)
				WantEqual(t, codes(list.Gaps), []casefile.GapCode{casefile.GapUnreadable})
				WantText(t, list.Gaps[0].Text, s.Bulk.DownloadPage(), "lists import")
			})
		}
	}
}

// liveSample is one service of a live source. reply has one record about a company, whose free text is remark.
type liveSample struct {
	check, key string
	second     bool
	reply      func(company brazil.Company, remark string) string
}

var liveSamples = map[string]liveSample{
	"tcu": {check: "tcu", reply: func(company brazil.Company, remark string) string {
		return certificate(company.CNPJ, "CEIS", "Suspensão (01/02/2999) - "+remark)
	}},
	"pncp":          {check: "contracts", reply: pncpContract},
	"transparencia": {check: "contracts", key: "the-key", reply: portalContract},
	"queridodiario": {check: "gazettes", reply: func(company brazil.Company, remark string) string {
		return gazettes("CNPJ " + company.CNPJ.Formatted() + " " + remark)
	}},
	"djen": {check: "court_notices", reply: func(company brazil.Company, remark string) string {
		return notices(notice(company.RazaoSocial, "1", "2026-01-05", remark))
	}},
	"rdap": {check: "domain", reply: func(company brazil.Company, remark string) string {
		return registration(brazil.OwnDomain(company.Email), remark, Args{"type": "cnpj", "identifier": company.CNPJ})
	}},
	"web": {check: "web", reply: func(company brazil.Company, remark string) string {
		return DuckDuckGo(company.RazaoSocial, "https://jornal.example/1", remark)
	}},
	"opencnpj": {check: "ceis", second: true, reply: copiedLists},
}

func (s liveSample) ask(t *testing.T, reply string) source.Outcome {
	i := inquire(t, s.check, OK(reply))
	i.key = s.key
	if s.second {
		i.live = catalog.Find(s.check).Bulk.SecondSource
	}
	return i.ask()
}

func TestEveryLiveSourceHasASample(t *testing.T) {
	for _, s := range catalog.All() {
		for _, publisher := range s.Publishers {
			if s.Live != nil && liveSamples[publisher.Name].check != s.ID {
				t.Errorf("liveSamples lacks %s, of %s", publisher.Name, s.ID)
			}
		}
	}
}

func TestEveryLiveSourceFindsTheCompanyAndMasksCPFs(t *testing.T) {
	for name, sample := range liveSamples {
		t.Run(name, func(t *testing.T) {
			outcome := sample.ask(t, sample.reply(bakery, "CPF "+wholeCPF+" e 529.982.247-25"))
			WantEqual(t, len(outcome.Records), 1)
			WantEqual(t, len(outcome.Gaps) > 0, sample.second)
			WantEqual(t, outcome.Origin.Evidence, "ev_"+sample.check)
			WantNoText(t, JSON(outcome), wholeCPF, "529.982.247-25")
		})
	}
}

func TestNoLiveSourceTakesABadReplyForAHitOrAClear(t *testing.T) {
	other := Company(stranger, "OUTRA INVENTADA LTDA")
	other.Email = "contato@outra-inventada.com.br"
	for name, sample := range liveSamples {
		good := sample.reply(bakery, "")
		replies := map[string]string{"empty": "", "a web page": webPage, "an empty object": "{}", "cut": good[:len(good)/4], "another company": sample.reply(other, "")}
		for otherName, otherSample := range liveSamples {
			if otherName != name {
				replies[otherName] = otherSample.reply(bakery, "")
			}
		}
		for kind, reply := range replies {
			t.Run(name+"/"+kind, func(t *testing.T) {
				outcome := sample.ask(t, reply)
				WantEqual(t, outcome.Check(sample.check).Status, casefile.NotChecked)
				WantEqual(t, slices.Contains(codes(outcome.Gaps), ""), false)
			})
		}
	}
}

// FuzzLiveReply gives one body to every live source.
func FuzzLiveReply(f *testing.F) {
	for _, sample := range liveSamples {
		f.Add(sample.reply(bakery, "x"))
	}
	f.Fuzz(func(t *testing.T, reply string) {
		for name, sample := range liveSamples {
			for _, record := range sample.ask(t, reply).Records {
				if (record.CNPJ != "" && !record.CNPJ.Valid()) || (record.URL != "" && !strings.HasPrefix(strings.ToLower(record.URL), "http")) {
					t.Errorf("%s read %q as %+v", name, reply, record)
				}
			}
		}
	})
}
