package drawing

import (
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// trait is one box for all the links of companies that share one thing, so that five at one address are five lines and not ten.
type trait struct {
	*box
	first links.Link
}

// addTraits draws the links that the partners' lines do not show.
func (f *figure) addTraits() {
	companies := map[brazil.CNPJ]*box{}
	for _, b := range f.Boxes[:len(f.Nodes)] {
		companies[b.Node.CNPJ] = b
	}
	var traits []trait
	for _, link := range f.Links {
		a, b := companies[link.A], companies[link.B]
		if a == nil || b == nil || !f.needsTrait(link) {
			continue
		}
		i := slices.IndexFunc(traits, func(t trait) bool { return t.takes(link, a, b) })
		if i < 0 && len(traits) == mostTraits {
			f.Crowded = true
			continue
		}
		if i < 0 {
			i = len(traits)
			name, _ := links.Explain(link.Kind)
			shared := &box{ID: fmt.Sprint("trait", i), Kind: traitBox, Name: link.Via, Caption: name + " · " + links.StrengthName(link.Strength)}
			traits = append(traits, trait{box: shared, first: link})
			f.Boxes = append(f.Boxes, shared)
		}
		f.share(traits[i], a, f.strengthShown(link))
		f.share(traits[i], b, f.strengthShown(link))
	}
}

// needsTrait is false for a link that other lines add up to. A graph that an earlier release kept has no partners to draw.
func (f *figure) needsTrait(link links.Link) bool {
	ofPartners := link.Kind == links.Ownership || link.Kind == links.CommonPerson
	return link.Kind != links.Convergence && (!ofPartners || f.People == nil)
}

// strengthShown keeps the weak signs of a convergence in view for whoever hides the weak links.
func (f *figure) strengthShown(link links.Link) string {
	converges := func(other links.Link) bool {
		return other.Kind == links.Convergence && other.A == link.A && other.B == link.B
	}
	if link.Strength == links.Weak && slices.ContainsFunc(f.Links, converges) {
		return links.Medium
	}
	return link.Strength
}

// takes reports whether a link is about the trait. The same words are not enough, because two masked phones can read alike.
func (t trait) takes(link links.Link, a, b *box) bool {
	hasA, hasB := t.lineTo(a) != nil, t.lineTo(b) != nil
	sameWords := link.Via == t.first.Via
	return link.Kind == t.first.Kind && link.Strength == t.first.Strength && ((hasA && hasB) || (sameWords && (hasA || hasB)))
}

func (t trait) lineTo(company *box) *line {
	if i := slices.IndexFunc(t.below, func(l *line) bool { return l.To == company }); i >= 0 {
		return t.below[i]
	}
	return nil
}

func (f *figure) share(t trait, company *box, strength string) {
	if l := t.lineTo(company); l != nil {
		if l.strength == links.Weak {
			l.strength = strength
		}
		return
	}
	f.join(t.box, company).strength = strength
	name, _ := links.Explain(t.first.Kind)
	t.Ties = append(t.Ties, company.Name)
	company.Ties = append(company.Ties, name+" ("+t.first.Weight()+"): "+t.first.Via)
}
