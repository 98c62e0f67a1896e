package tenure_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func month(number int) brazil.Date { return brazil.Date(fmt.Sprintf("2026-%02d-10", number)) }

func person(name, digits string, since brazil.Date) brazil.Partner {
	partner := brazil.Partner{Nome: name, Tipo: brazil.PessoaFisica, DataEntrada: since}
	if digits != "" {
		partner.Documento = "***" + digits + "**"
	}
	return partner
}

var (
	ana    = person("ANA INVENTADA", "111111", "2010-01-01")
	anchor = person("BETO FIXO", "222222", "2010-01-01")
)

// stays takes each month's partners from January on, the last being the record's. A month that starts with lost is damaged.
func stays(months ...[]brazil.Partner) []tenure.Tenure {
	var past tenure.Past
	var record brazil.Company
	for i, partners := range months {
		damaged := len(partners) > 0 && partners[0] == lost
		if damaged {
			partners = partners[1:]
		}
		past.Releases = append(past.Releases, tenure.Release{Date: month(i + 1), Damaged: damaged})
		for _, partner := range partners {
			entry := tenure.Entry{Partner: partner, In: make([]bool, len(months))}
			entry.In[i] = true
			past.Entries = append(past.Entries, entry)
		}
		record.QSA = partners
	}
	return tenure.Of(record, month(len(months)), past)
}

var lost = brazil.Partner{Nome: "lost"}

func described(tenures []tenure.Tenure) (lines []string) {
	for _, stay := range tenures {
		if stay.Nome != anchor.Nome {
			lines = append(lines, stay.Nome+": "+stay.Describe())
		}
	}
	return lines
}

func TestWhatIsADepartureAndWhatIsNot(t *testing.T) {
	type months = [][]brazil.Partner
	const stayed, left = "ANA INVENTADA: desde 01/01/2010", "ANA INVENTADA: desde 01/01/2010, com saída entre 10/01/2026 e 10/02/2026"
	holding := brazil.Partner{Nome: "HOLDING", Documento: Bakery, Tipo: brazil.PessoaJuridica}
	renamed := brazil.Partner{Nome: "OUTRO NOME", Documento: brazil.CNPJ(Bakery).Root(), Tipo: brazil.PessoaJuridica}
	for name, test := range map[string]struct {
		months months
		want   []string
	}{
		"gone":                           {months{{ana, anchor}, {anchor}}, []string{left}},
		"a married name":                 {months{{person("ANA SOLTEIRA", "111111", "2010-01-01")}, {ana}}, []string{stayed}},
		"a first name fixed":             {months{{person("ANNA INVENTADA", "111111", "2010-01-01")}, {ana}}, []string{stayed}},
		"a lost document":                {months{{ana}, {person(ana.Nome, "", "2010-01-01")}, {ana}}, []string{stayed}},
		"a CNPJ and a root":              {months{{holding}, {renamed}}, []string{"OUTRO NOME: "}},
		"a reset entry date":             {months{{ana}, {person(ana.Nome, "111111", "2026-02-01")}}, []string{stayed}},
		"a damaged month":                {months{{ana, anchor}, {lost, anchor}, {ana, anchor}}, []string{stayed}},
		"a month of nobody":              {months{{ana}, {}, {ana}}, []string{stayed}},
		"a damaged last":                 {months{{ana, anchor}, {lost, anchor}}, []string{stayed + ", sem confirmação depois de 10/01/2026"}},
		"gone after damage":              {months{{ana, anchor}, {lost, anchor}, {anchor}}, []string{stayed + ", com saída entre 10/01/2026 e 10/03/2026"}},
		"a namesake":                     {months{{ana}, {person(ana.Nome, "333333", "2026-02-01")}}, []string{"ANA INVENTADA: desde 01/02/2026", left}},
		"the same digits":                {months{{ana}, {person("ZECA OUTRO", "111111", "2026-02-01")}}, []string{"ZECA OUTRO: desde 01/02/2026", left}},
		"the same digits and day":        {months{{ana}, {person("ZECA OUTRO", "111111", "2010-01-01")}}, []string{"ZECA OUTRO: com início entre 01/01/2010 e 10/02/2026", left}},
		"the same digits and first name": {months{{ana}, {person("ANA OUTRA", "111111", "2026-02-01")}}, []string{"ANA OUTRA: desde 01/02/2026", left}},
		"three letters alike":            {months{{ana}, {person("ANACLETO INVERNO", "111111", "2010-01-01")}}, []string{"ANACLETO INVERNO: com início entre 01/01/2010 e 10/02/2026", left}},
		"back with the old date": {
			months{{ana, anchor}, {anchor}, {ana, anchor}},
			[]string{left, "ANA INVENTADA: com início entre 11/02/2026 e 10/03/2026"},
		},
		"filed late": {months{{anchor}, {anchor, person(ana.Nome, "111111", "2026-01-02")}}, []string{"ANA INVENTADA: desde 02/01/2026"}},
	} {
		t.Run(name, func(t *testing.T) { WantEqual(t, described(stays(test.months...)), test.want) })
	}
}

func TestAnEarlierSpellingIsKept(t *testing.T) {
	single := person("ANA SOLTEIRA", "111111", "2010-01-01")
	WantEqual(t, stays([]brazil.Partner{single}, []brazil.Partner{ana})[0].Spellings, []tenure.Spelling{
		{Key: ana.Key(), Name: ana.Nome, Document: ana.Documento}, {Key: single.Key(), Name: single.Nome, Document: single.Documento},
	})
}

func TestAProvidersCopyEndsAStayOnlyWhenItIsTheNewest(t *testing.T) {
	past := tenure.Past{Releases: tenure.Releases{{Date: month(3)}}, Entries: []tenure.Entry{{Partner: ana, In: []bool{true}}}}
	record := brazil.Company{QSA: []brazil.Partner{anchor}}
	WantEqual(t, described(tenure.Of(record, month(5), past)), []string{"ANA INVENTADA: desde 01/01/2010, com saída entre 10/03/2026 e 10/05/2026"})
	WantEqual(t, described(tenure.Of(record, month(1), past)), []string{"ANA INVENTADA: desde 01/01/2010"})
}

func TestAPartnerWhoBecameTheSoleTraderNeverLeft(t *testing.T) {
	record := brazil.Company{RazaoSocial: ana.Nome + " " + ana.Documento, NaturezaJuridica: brazil.Coded{Codigo: "2135"}}
	past := tenure.Past{Releases: tenure.Releases{{Date: month(1)}, {Date: month(2)}}, Entries: []tenure.Entry{{Partner: ana, In: []bool{true, false}}}}
	WantEqual(t, described(tenure.Of(record, month(2), past)), []string{"ANA INVENTADA: desde 01/01/2010"})
	record.RazaoSocial = ana.Nome + " CONFECCOES - ME"
	WantEqual(t, described(tenure.Of(record, month(2), past)), []string{"ANA INVENTADA: desde 01/01/2010"})
	record.RazaoSocial = "MARI" + ana.Nome
	WantEqual(t, tenure.Of(record, month(2), past)[0].LeftBy, month(2))
}

func TestASoleTraderWhoTookOverIsNotBackdated(t *testing.T) {
	record := brazil.Company{RazaoSocial: ana.Nome + " " + ana.Documento, NaturezaJuridica: brazil.Coded{Codigo: "2135"}, DataInicioAtividade: "2010-01-01"}
	past := tenure.Past{
		Releases: tenure.Releases{{Date: month(1)}, {Date: month(2)}, {Date: month(3)}},
		Entries:  []tenure.Entry{{Partner: anchor, In: []bool{true, true, false}}},
	}
	const tookOver = "ANA INVENTADA: com início entre 11/02/2026 e 10/03/2026"
	WantEqual(t, described(tenure.Of(record, month(3), past)), []string{tookOver})
	past.Releases[2].Damaged = true
	WantEqual(t, described(tenure.Of(record, month(3), past)), []string{tookOver})
	past.Releases[2].Damaged = false
	past.Entries = append(past.Entries, tenure.Entry{Partner: ana, In: []bool{true, false, false}})
	WantEqual(t, described(tenure.Of(record, month(3), past)), []string{"ANA INVENTADA: desde 01/01/2010, com saída entre 10/01/2026 e 10/02/2026", tookOver})
}

func TestAnOverlapThatIsCertainOnNoDayHasNoDatesThatRunBackwards(t *testing.T) {
	both := tenure.Period{Until: month(3), LeftBy: month(4)}.Overlap(tenure.Period{Since: "2026-04-01"})
	WantEqual(t, both.Sure(), tenure.Period{})
	WantEqual(t, both.Remark(month(1)), "que só pode ter existido entre 01/04/2026 e 10/04/2026 (depois da data)")
}

func TestTheNearestStayStandsForItsPartner(t *testing.T) {
	all := stays([]brazil.Partner{ana, anchor}, []brazil.Partner{anchor}, []brazil.Partner{ana, anchor})
	for day, want := range map[brazil.Date]tenure.Standing{
		month(1): tenure.Held, "2026-01-11": tenure.Uncertain, month(2): tenure.Later, "2026-02-11": tenure.Uncertain, month(3): tenure.Held,
	} {
		nearest := tenure.On(all, day)
		WantEqual(t, []any{len(nearest), nearest[0].On(day)}, []any{2, want})
	}
}

func TestAnOverlapHoldsExactlyWhenBothPeriodsDo(t *testing.T) {
	day := func(number int) brazil.Date { return month(1).AddDays(number) }
	periods := rapid.Custom(func(t *rapid.T) (period tenure.Period) {
		start := rapid.IntRange(0, 12).Draw(t, "start")
		period.Since = day(start)
		if rapid.Bool().Draw(t, "rough start") {
			period.CameAfter = day(start - rapid.IntRange(1, 4).Draw(t, "before"))
		}
		if end := start + rapid.IntRange(0, 6).Draw(t, "length"); rapid.Bool().Draw(t, "ends") {
			period.Until, period.LeftBy = day(end), day(end+rapid.IntRange(1, 4).Draw(t, "after"))
		}
		return period
	})
	Check(t, func(t *rapid.T) {
		a, b := periods.Draw(t, "a"), periods.Draw(t, "b")
		for number := -6; number < 25; number++ {
			x, y, both := a.On(day(number)), b.On(day(number)), a.Overlap(b).On(day(number))
			if (both == tenure.Held) != (x == tenure.Held && y == tenure.Held) || both.MayHaveHeld() != (x.MayHaveHeld() && y.MayHaveHeld()) {
				t.Fatalf("on %s, %q and %q gave %q", day(number), x, y, both)
			}
		}
	})
}

func TestAReleaseThatLostRowsIsDamaged(t *testing.T) {
	for name, test := range map[string]struct {
		partners, unreadable []int
		want                 string
	}{
		"growth":          {[]int{10000, 10050, 10100}, []int{0, 0, 0}, "---"},
		"a short month":   {[]int{10000, 9300, 10100}, []int{0, 0, 0}, "-x-"},
		"a short first":   {[]int{9300, 10050, 10100}, []int{0, 0, 0}, "x--"},
		"a short last":    {[]int{10000, 10050, 9300}, []int{0, 0, 0}, "--x"},
		"a tiny list":     {[]int{12, 5, 9}, []int{0, 0, 0}, "---"},
		"a bad row":       {[]int{100, 100, 100}, []int{0, 1, 0}, "-x-"},
		"a lasting fault": {[]int{100, 100, 100, 100, 100}, []int{1, 1, 1, 1, 2}, "----x"},
	} {
		var releases tenure.Releases
		for i := range test.partners {
			releases = append(releases, tenure.Release{Date: month(i + 1), Partners: test.partners[i], Unreadable: test.unreadable[i]})
		}
		got := ""
		for _, release := range releases.Judged() {
			got += map[bool]string{true: "x", false: "-"}[release.Damaged]
		}
		WantEqual(t, name+got, name+test.want)
	}
}

func TestADayThatTheReleasesDoNotReachIsWarnedOf(t *testing.T) {
	const today = "2026-12-01"
	releases := tenure.Releases{{Date: month(3)}, {Date: month(4)}, {Date: month(5), Damaged: true}, {Date: month(6)}}
	for _, day := range []brazil.Date{month(3), "2026-03-20", month(4), month(6), "2026-07-15", today} {
		WantEqual(t, releases.Warning(day, today), "")
	}
	WantText(t, releases.Warning("2026-03-09", today), "começa em 10/03/2026", "ex-sócios são invisíveis", "--from 2026-01")
	WantText(t, releases.Warning("2026-05-10", today), "entre 10/04/2026 e 10/06/2026")
	WantText(t, releases.Warning("2026-09-01", today), "termina em 10/06/2026")
	WantText(t, releases[:3].Warning(today, today), "10/05/2026 veio incompleta")
	WantText(t, releases.Warning("2020-01-01", today), "Junta Comercial")
	WantText(t, tenure.Releases{}.Warning("2026-11-30", today), "ex-sócios são invisíveis")
	WantEqual(t, tenure.Releases{}.Warning(today, today), "")
}
