package registry_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func month(number int) brazil.Date    { return brazil.Date(fmt.Sprintf("2026-%02d-10", number+1)) }
func numbered(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("AB%06d", number)) }
func quiet(_, _ int64)                {}

func writeRelease(t testing.TB, day brazil.Date, damaged bool, companies ...brazil.Company) (dir string) {
	dir = t.TempDir()
	release := Must(sample.NewRelease(dir, day))(t)
	for _, company := range companies {
		release.Add(company)
	}
	if damaged {
		release.Raw("Socios3.zip", "\"cut\";\"short\"\n")
	}
	WantEqual(t, release.Close(), nil)
	return dir
}

func newRegistry(t testing.TB) (r *registry.Registry, folder string) {
	home := t.TempDir()
	r = registry.New(home)
	t.Cleanup(r.Close)
	return r, filepath.Join(home, "registry")
}

func tenuresOf(t testing.TB, r *registry.Registry, cnpj brazil.CNPJ) []tenure.Tenure {
	record, _, err := r.Lookup(t.Context(), cnpj)
	WantEqual(t, err, nil)
	return Must(r.Tenures(t.Context(), record))(t)
}

// world is the simple model: who really is a partner of which company at each release, and which releases lose rows.
type world struct {
	// partners[month][company][partner] is the day of entry, or "" for one who is not there.
	partners [][][]brazil.Date
	damaged  []bool
}

const companies, partners = 6, 4

func drawWorld(t *rapid.T) (w world) {
	months := rapid.IntRange(2, 5).Draw(t, "months")
	for m := range months {
		// The first and the last are sound, so that the model has an answer for every day between them.
		w.damaged = append(w.damaged, m > 0 && m < months-1 && rapid.IntRange(0, 3).Draw(t, "damage") == 0)
		w.partners = append(w.partners, make([][]brazil.Date, companies))
		for c := range companies {
			now := slices.Repeat([]brazil.Date{"2010-01-01"}, partners)
			if m > 0 {
				now = slices.Clone(w.partners[m-1][c])
			}
			// Partner 0 never leaves, since a company cannot be left with nobody.
			for p := 1; p < partners && !w.damaged[m]; p++ {
				switch moves := rapid.IntRange(0, 2).Draw(t, "moves") == 0; {
				case moves && now[p] == "":
					now[p] = month(m).AddDays(-rapid.IntRange(0, 20).Draw(t, "entered"))
				case moves:
					now[p] = ""
				}
			}
			w.partners[m][c] = now
		}
	}
	return w
}

// partner spells a name, or a company's document, in either of two ways.
func partner(number int, since brazil.Date, otherForm bool) brazil.Partner {
	p := brazil.Partner{Nome: fmt.Sprint("SOCIO", number, " SOUSA"), Documento: fmt.Sprintf("***%06d**", number+1), Tipo: brazil.PessoaFisica, DataEntrada: since}
	if otherForm {
		p.Nome = fmt.Sprint("SOCIO", number, " DE SOUZA")
	}
	if number == 1 {
		p.Tipo, p.Documento = brazil.PessoaJuridica, map[bool]string{true: Bakery, false: brazil.CNPJ(Bakery).Root()}[otherForm]
	}
	return p
}

func (w world) release(t *rapid.T, m int) (all []brazil.Company) {
	for c := range companies {
		company := Company(numbered(c), "EMPRESA")
		company.QSA = nil
		for p, since := range w.partners[m][c] {
			if lost := w.damaged[m] && rapid.Bool().Draw(t, "lost"); since != "" && !lost {
				company.QSA = append(company.QSA, partner(p, since, rapid.Bool().Draw(t, "form")))
			}
		}
		all = append(all, company)
	}
	return all
}

// answer says whether somebody was a partner on a day, from the sound releases on either side of it.
func (w world) answer(company, partner int, day brazil.Date) string {
	before, after := 0, len(w.damaged)-1
	for m := range w.damaged {
		if !w.damaged[m] && month(m) <= day {
			before = m
		}
		if !w.damaged[m] && month(m) >= day {
			after = min(after, m)
		}
	}
	was, will := w.partners[before][company][partner], w.partners[after][company][partner]
	switch {
	case will != "" && will <= day:
		return "yes"
	case was != "" && will == "":
		return "perhaps"
	}
	return "no"
}

func TestPartnersOnADayAreThoseOfASimpleModel(t *testing.T) {
	if flag.Lookup("rapid.checks").Value.String() == "100" {
		WantEqual(t, flag.Set("rapid.checks", "20"), nil) // Each check imports several releases.
	}
	Check(t, func(rt *rapid.T) {
		w := drawWorld(rt)
		last := len(w.damaged) - 1
		r, _ := newRegistry(t)
		current := -1
		for _, m := range rapid.Permutation([]int{0, 1, 2, 3, 4}[:last+1]).Draw(rt, "order") {
			dir := writeRelease(t, month(m), w.damaged[m], w.release(rt, m)...)
			if m > current {
				Must(r.Import(t.Context(), dir, true, quiet))(t)
				current = m
			} else {
				Must(r.AddMonth(t.Context(), dir, quiet))(t)
			}
		}
		for c := range companies {
			wantTheModelsAnswers(rt, w, c, tenuresOf(t, r, numbered(c)))
		}
	})
}

func wantTheModelsAnswers(t *rapid.T, w world, company int, tenures []tenure.Tenure) {
	for day := month(0); day <= month(len(w.damaged)-1); day = day.AddDays(1) {
		answers := map[string]string{}
		for _, stay := range tenure.On(tenures, day) {
			name := stay.Nome[:len("SOCIO0")]
			if answers[name] != "" {
				t.Fatalf("%s is two partners of company %d", name, company)
			}
			answers[name] = map[tenure.Standing]string{tenure.Held: "yes", tenure.Uncertain: "perhaps", tenure.Later: "no", tenure.Ended: "no"}[stay.On(day)]
		}
		for p := range partners {
			got, want := answers[fmt.Sprint("SOCIO", p)], w.answer(company, p, day)
			// A damaged release that still lists somebody shows that they had not left yet.
			narrowed := want == "perhaps" && got == "yes" && slices.Contains(w.damaged, true)
			if got != want && (got != "" || want != "no") && !narrowed {
				t.Fatalf("partner %d of company %d on %s: got %q, want %q", p, company, day, got, want)
			}
		}
	}
}

func withPartners(number int, numbers ...int) brazil.Company {
	company := Company(numbered(number), "EMPRESA")
	company.QSA = nil
	for _, n := range numbers {
		company.QSA = append(company.QSA, partner(n, "2010-01-01", false))
	}
	return company
}

// departure returns a registry of February, in whose company 1 partner 2 was only in January.
func departure(t *testing.T) (r *registry.Registry, folder string) {
	r, folder = newRegistry(t)
	Must(r.Import(t.Context(), writeRelease(t, month(0), false, withPartners(1, 0, 2), withPartners(2, 2)), false, quiet))(t)
	Must(r.Import(t.Context(), writeRelease(t, month(1), false, withPartners(1, 0), withPartners(2, 2)), false, quiet))(t)
	return r, folder
}

func leftBy(t *testing.T, r *registry.Registry) (dates []brazil.Date) {
	for _, stay := range tenuresOf(t, r, numbered(1)) {
		dates = append(dates, stay.LeftBy)
	}
	return dates
}

func TestStakesHaveThePresentCompaniesAndThenTheFormer(t *testing.T) {
	r, _ := departure(t)
	stakes := Must(r.Stakes(t.Context(), partner(2, "", false), 10, nil))(t)
	Parse(t, JSON(stakes)).Want(t, "Present", 1, "Former", 1, "Found.*.Company.cnpj", JSON([]brazil.CNPJ{numbered(2), numbered(1)}),
		"Found.1.Stays.0.until", month(0), "Found.1.Stays.0.leftBy", month(1))
}

func TestARowThatCannotBeReadCastsDoubtOnlyOnItsOwnCompany(t *testing.T) {
	r, _ := newRegistry(t)
	Must(r.Import(t.Context(), writeRelease(t, month(0), false, withPartners(1, 0, 2), withPartners(2, 0, 2)), false, quiet))(t)
	dir := t.TempDir()
	release := Must(sample.NewRelease(dir, month(1)))(t)
	release.Add(withPartners(1, 0))
	release.Add(withPartners(2, 0))
	release.Raw("Socios3.zip", `"`+numbered(1).Root()+`";"2";"SOCIO2 SO`+"\n")
	WantEqual(t, release.Close(), nil)
	Must(r.Import(t.Context(), dir, false, quiet))(t)
	WantEqual(t, []tenure.Period{tenuresOf(t, r, numbered(1))[1].Period, tenuresOf(t, r, numbered(2))[1].Period}, []tenure.Period{
		{Since: "2010-01-01", UnknownAfter: month(0)}, {Since: "2010-01-01", Until: month(0), LeftBy: month(1)},
	})
}

func TestAReleaseImportedAgainReplacesItself(t *testing.T) {
	r, folder := departure(t)
	Must(r.Import(t.Context(), writeRelease(t, month(1), false, withPartners(1, 0, 2), withPartners(2, 2)), false, quiet))(t)
	WantEqual(t, leftBy(t, r), []brazil.Date{"", ""})
	WantEqual(t, len(Must(r.Releases(t.Context()))(t)), 2)
	WantEqual(t, len(Must(filepath.Glob(filepath.Join(folder, "*.db")))(t)), 2)
}

func TestGoingBackByForceHidesTheLaterReleasesAndKeepsThem(t *testing.T) {
	r, _ := departure(t)
	Must(r.Import(t.Context(), writeRelease(t, month(0), false, withPartners(1, 0, 2), withPartners(2, 2)), true, quiet))(t)
	WantEqual(t, leftBy(t, r), []brazil.Date{"", ""})
	Must(r.Import(t.Context(), writeRelease(t, month(2), false, withPartners(1, 0), withPartners(2, 2)), false, quiet))(t)
	WantEqual(t, leftBy(t, r), []brazil.Date{"", month(1)})
}

func damage(t *testing.T, folder, pattern string) {
	path := Must(filepath.Glob(filepath.Join(folder, pattern)))(t)[0]
	WantEqual(t, os.WriteFile(path, []byte("damaged"), 0o600), nil)
}

func TestAnImportDoesNotLoseTheHistoryInSilence(t *testing.T) {
	february := []brazil.Company{withPartners(1, 0), withPartners(2, 2)}
	for name, spoil := range map[string]func(folder string){
		"a damaged registry": func(folder string) { damage(t, folder, "registry-*") },
		"a deleted registry": func(folder string) { WantEqual(t, os.Remove(filepath.Join(folder, "registry-000002.db")), nil) },
	} {
		t.Run(name, func(t *testing.T) {
			old, folder := departure(t)
			old.Close()
			spoil(folder)
			r := registry.New(filepath.Dir(folder))
			defer r.Close()
			_, err := r.Import(t.Context(), writeRelease(t, month(2), false, february...), false, quiet)
			WantError(t, err, casefile.InvalidInput, "would lose the history", string(month(1)), "--force")
			Must(r.Import(t.Context(), writeRelease(t, month(1), false, february...), false, quiet))(t)
			WantEqual(t, leftBy(t, r), []brazil.Date{"", month(1)})
		})
	}
}

func TestADamagedHistorySpoilsOnlyThePast(t *testing.T) {
	old, folder := departure(t)
	old.Close()
	damage(t, folder, "history-*")
	r := registry.New(filepath.Dir(folder))
	defer r.Close()
	record, _, err := r.Lookup(t.Context(), numbered(1))
	WantEqual(t, err, nil)
	tenures, err := r.Tenures(t.Context(), record)
	WantError(t, err, casefile.Unavailable, "history of partners cannot be read", "registry history")
	stakes := Must(r.Stakes(t.Context(), partner(2, "", false), 10, nil))(t)
	WantEqual(t, []any{len(tenures), len(stakes.Found), stakes.PastUnknown}, []any{1, 1, true})

	march := writeRelease(t, month(2), false, withPartners(1, 0), withPartners(2, 2))
	_, err = r.Import(t.Context(), march, false, quiet)
	WantError(t, err, casefile.InvalidInput, "would lose the history")
	Must(r.Import(t.Context(), march, true, quiet))(t)
	WantEqual(t, leftBy(t, r), []brazil.Date{""})
}
