package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

// peopleNamed is how many of the people that two companies share are named in their link.
const peopleNamed = 3

// tie is somebody who stands above both of two companies, by the way from each.
type tie struct {
	fromA, fromB *ownership.Holder
	// Period is the time in which both ways held.
	tenure.Period
	standing tenure.Standing
	// others are the other times in which they did, if somebody left and came back.
	others []tenure.Period
}

func tieOf(fromA, fromB *ownership.Holder, day brazil.Date) tie {
	shared := tie{fromA: fromA, fromB: fromB, Period: fromA.Chain.Overlap(fromB.Chain)}
	if len(fromA.OtherChains)+len(fromB.OtherChains) > 0 {
		var overlaps []tenure.Period
		for _, a := range append([]tenure.Period{fromA.Chain}, fromA.OtherChains...) {
			for _, b := range append([]tenure.Period{fromB.Chain}, fromB.OtherChains...) {
				overlaps = append(overlaps, a.Overlap(b))
			}
		}
		slices.SortStableFunc(overlaps, func(x, y tenure.Period) int { return x.Nearer(y, day) })
		shared.Period, shared.others = overlaps[0], slices.DeleteFunc(overlaps[1:], tenure.Period.Never)
	}
	shared.standing = shared.On(day)
	return shared
}

func (t tie) steps() int { return t.fromA.Level() + t.fromB.Level() }

// nearestTies keeps the first few of the ties that are nearest to having held on the day.
type nearestTies []tie

func (n *nearestTies) consider(next tie, day brazil.Date) {
	order := -1
	if len(*n) > 0 {
		order = next.Nearer((*n)[0].Period, day)
	}
	switch {
	case order < 0:
		*n = append((*n)[:0], next)
	case order == 0 && len(*n) <= peopleNamed:
		*n = append(*n, next)
	}
}

// control returns the links that come from who owns or runs a and b.
func control(a, b *Party, day brazil.Date) []Link {
	var owners []tie
	var partners, peopleAbove nearestTies
	for _, fromA := range a.above {
		fromB := b.find(fromA)
		if fromB == nil {
			continue
		}
		shared := tieOf(fromA, fromB, day)
		switch {
		case fromA.CNPJ != "":
			owners = append(owners, shared)
		case shared.steps() == 2:
			partners.consider(shared, day)
		default:
			peopleAbove.consider(shared, day)
		}
	}

	var found []Link
	if candidates := slices.Concat(oneOwnsTheOther(a, b, day), commonOwner(owners, day)); len(candidates) > 0 {
		found = append(found, slices.MinFunc(candidates, func(x, y Link) int { return x.Standing.Compare(y.Standing) }))
	}
	if len(partners) > 0 {
		found = append(found, commonPeople(a, b, partners, day))
	}
	// The people above an owner are above all that it owns, so they add something only where nothing else is as good.
	asGood := func(link Link) bool { return link.Standing.Compare(peopleAbove[0].standing) <= 0 }
	if len(peopleAbove) > 0 && !slices.ContainsFunc(found, asGood) {
		found = append(found, commonPeople(a, b, peopleAbove, day))
	}
	return found
}

// dated returns a link whose strength follows from how its period stands to the day.
func dated(kind string, period tenure.Period, day brazil.Date) Link {
	link := Link{Kind: kind, Strength: StrengthOf(period.On(day)), Certainty: casefile.Certain, Period: period.Sure(), Standing: period.On(day)}
	if link.Standing == tenure.Uncertain {
		link.Certainty = casefile.Probable
	}
	return link
}

// StrengthOf returns the strength of a partnership with that standing.
func StrengthOf(standing tenure.Standing) string {
	switch standing {
	case tenure.Held:
		return Strong
	case tenure.Ended:
		return Weak
	}
	return Medium
}

// pathOf joins the way up from a, the owner at the top if it is a company, and the way down to b. It is nil with nobody in between.
func pathOf(up []brazil.CNPJ, top brazil.CNPJ, down []brazil.CNPJ) []brazil.CNPJ {
	path := slices.Clone(up)
	if top != "" {
		path = append(path, top)
	}
	for _, cnpj := range slices.Backward(down) {
		path = append(path, cnpj)
	}
	if len(path) == 2 {
		return nil
	}
	return path
}

func oneOwnsTheOther(a, b *Party, day brazil.Date) (found []Link) {
	for _, pair := range [][2]*Party{{a, b}, {b, a}} {
		below, above := pair[0], pair[1]
		owner := below.byKey[above.CNPJ.Root()]
		if owner == nil {
			continue
		}
		via := owner.Nome + inTense(owner.Standing, " é", " foi") + " sócia de " + below.name()
		link := ownershipLink(via, owner.Through, owner.Chain, owner.OtherChains, day)
		link.Path = pathOf(owner.Path, above.CNPJ, nil)
		if below == b {
			slices.Reverse(link.Path)
		}
		found = append(found, link)
	}
	return found
}

func inTense(standing tenure.Standing, present, past string) string {
	if standing == tenure.Ended {
		return past
	}
	return present
}

// commonOwner links two companies through the nearest of the owners that they share.
func commonOwner(owners []tie, day brazil.Date) []Link {
	if len(owners) == 0 {
		return nil
	}
	nearest := slices.MinFunc(owners, func(x, y tie) int {
		return cmp.Or(x.standing.Compare(y.standing), cmp.Compare(x.steps(), y.steps()), cmp.Compare(x.fromA.CNPJ, y.fromA.CNPJ))
	})
	owner := nearest.fromA
	via := "ambas " + inTense(nearest.standing, "têm", "tiveram") + " acima de si " + withDocument(owner.Nome, owner.CNPJ.Formatted())
	link := ownershipLink(via, slices.Concat(owner.Through, nearest.fromB.Through), nearest.Period, nearest.others, day)
	link.Through = owner.CNPJ
	link.Path = pathOf(owner.Path, owner.CNPJ, nearest.fromB.Path)
	return []Link{link}
}

func ownershipLink(via string, through []string, period tenure.Period, others []tenure.Period, day brazil.Date) Link {
	link := dated(Ownership, period, day)
	link.Via = via + texts.Prefixed(", por meio de ", strings.Join(through, " e "))
	if startsLater(period, others, day) {
		link.Via += ", mas " + period.Remark(day)
	} else {
		link.Via += texts.Prefixed(", ", remarkOn(period, others, day))
	}
	return link
}

// startsLater holds for the plainest tie that did not hold on the day: it began afterwards, on a known day, and goes on.
func startsLater(period tenure.Period, others []tenure.Period, day brazil.Date) bool {
	return len(others) == 0 && period == tenure.Period{Since: period.Since} && period.Since > day
}

// remarkOn is empty for a tie that held on the day. Its link must read the same after a later departure, or a case would take it for another.
func remarkOn(period tenure.Period, others []tenure.Period, day brazil.Date) string {
	if period.On(day) == tenure.Held {
		return ""
	}
	if len(others) == 0 {
		return "vínculo " + period.Remark(day)
	}
	var times []string
	for _, time := range append([]tenure.Period{period}, others...) {
		times = append(times, time.Describe()+" "+time.On(day).Note())
	}
	return "vínculo " + strings.Join(times, ", e outro ")
}

// commonPeople is only ever probable, since a person is known by a name and six digits. Its path is the first
// person's, and its period that of whoever stayed the longest.
func commonPeople(a, b *Party, shared []tie, day brazil.Date) Link {
	first := shared[0]
	const stillThere = "9999"
	longest := slices.MaxFunc(shared, func(x, y tie) int { return cmp.Compare(cmp.Or(x.LeftBy, stillThere), cmp.Or(y.LeftBy, stillThere)) })
	link := dated(CommonPerson, longest.Period, day)
	link.Certainty = casefile.Probable
	link.Path = pathOf(first.fromA.Path, "", first.fromB.Path)
	link.Indirect = link.Path != nil

	var names []string
	for _, person := range shared[:min(len(shared), peopleNamed)] {
		who := withDocument(person.fromA.Nome, person.fromA.Documento)
		if person.fromA.Key != person.fromB.Key {
			who += ", também grafado " + person.fromB.Nome
		}
		ways := texts.Join(" e de ", wayDown(person.fromA, a), wayDown(person.fromB, b))
		names = append(names, texts.Join(", ", who, texts.Prefixed("por meio de ", ways), person.remark(day)))
	}
	if len(shared) > peopleNamed {
		names = append(names, "e outros")
	}
	link.Via = strings.Join(names, "; ")
	return link
}

// wayDown names the holdings between a person and a company, and the person's role in the first of them, which may be a hired officer's.
func wayDown(person *ownership.Holder, below *Party) string {
	if len(person.Through) == 0 {
		return ""
	}
	steps := append([]string{below.name()}, person.Through...)
	slices.Reverse(steps)
	if person.Qualificacao != "" {
		steps[0] += " (como " + person.Qualificacao + ")"
	}
	return strings.Join(steps, " → ")
}

func (t tie) remark(day brazil.Date) string {
	switch remark := remarkOn(t.Period, t.others, day); {
	case startsLater(t.Period, t.others, day):
		return "que só entrou em " + t.Since.Formatted() + ", depois da data de referência"
	case remark != "":
		return remark
	case t.fromA.Since == "" || t.fromB.Since == "":
		return "sem data de entrada conhecida"
	}
	return ""
}
