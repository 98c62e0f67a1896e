// Package cases puts together what a thinking session has found, from the evidence that it owns.
// It never asks an outside source.
package cases

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// CurrentFor is how long a check counts as done, since the lists change daily.
	CurrentFor = 24 * time.Hour
	// followedInALongList is how many companies are followed from thought to thought when there are too many for one case.
	followedInALongList = 12
)

// Case is where a session stands.
type Case struct {
	// Terms are those that the thoughts gave, and as the buyer the only public body that they named.
	Terms casefile.Terms
	// Subjects are the companies that were named or whose dossiers were cited, and then their owners that were vetted.
	Subjects []Subject
	// PublicBodies were named beside the companies, and are not vetted.
	PublicBodies []casefile.Party
	Unreadable   []string
	// Unfollowed counts the companies that were named and are left out of Subjects.
	Unfollowed int
	Comparison
	// LeftBehind is set when some thoughts were imported without their evidence.
	LeftBehind bool

	// cited has the ids of evidence and flags that the thoughts cite, and those of the dossiers in a cited screening.
	cited map[string]bool
	// exhibits are what the session owns about its subjects, and partnersSearched the people whose companies it looked for.
	exhibits         []store.Exhibit
	partnersSearched []string
}

// Reader opens cases. It is safe for concurrent use.
type Reader struct {
	store  *store.Store
	memory *memory
}

// NewReader returns a Reader of the store's evidence.
func NewReader(database *store.Store) *Reader {
	return &Reader{store: database, memory: newMemory()}
}

// Scope is how much of a session that names very many companies is read.
type Scope int

// The values of Scope.
const (
	// Latest is the first company and the last few, so that a thought stays cheap.
	Latest Scope = iota
	Whole
)

// Open returns the case of one of the calling user's sessions, which first takes up the evidence that it has used since it was last opened.
func (r *Reader) Open(ctx context.Context, inquiry casefile.Inquiry, scope Scope) (*Case, error) {
	owner := caller.From(ctx).Owner
	custody, err := r.store.Custody(ctx, owner, inquiry.SessionID)
	if err != nil {
		return nil, err
	}
	o := &opening{
		Reader: r, inquiry: inquiry, claims: newClaims(inquiry, custody),
		Case: &Case{Terms: inquiry.Terms, Unreadable: slices.Clone(inquiry.Unreadable), LeftBehind: custody.LeftBehind > 0},
	}
	companies, err := o.readCitations(ctx)
	if err != nil {
		return nil, err
	}
	if scope == Latest && len(companies) > bidders.MaxCompanies+1 {
		// The first is usually what the session is about, and the last are what it is about now.
		o.Unfollowed = len(companies) - followedInALongList
		companies = append(companies[:1:1], companies[o.Unfollowed+1:]...)
	}
	if err := o.read(ctx, companies); err != nil {
		return nil, err
	}
	// If the store takes no writes, the case still stands, and the same claims are made next time.
	if settled := o.claims.settles(scope); len(o.claims.ids) > 0 || settled > custody.Settled {
		_ = r.store.Claim(ctx, owner, inquiry.SessionID, o.claims.ids, settled)
	}
	return o.Case, nil
}

// opening is one call of Open.
type opening struct {
	*Reader
	*Case
	inquiry casefile.Inquiry
	claims  *claims
	// citedAlone has the companies that came in only by their own dossier being cited.
	citedAlone map[brazil.CNPJ]bool
}

// readCitations notes what the thoughts cite. It returns the companies that they name, and then those that the cited evidence is about.
func (o *opening) readCitations(ctx context.Context) ([]brazil.CNPJ, error) {
	companies := slices.Clip(o.inquiry.Named)
	o.citedAlone = map[brazil.CNPJ]bool{}
	o.cited = make(map[string]bool, len(o.inquiry.Cited))
	for _, id := range o.inquiry.Cited {
		o.cited[id] = true
		cited, err := o.citation(ctx, id)
		if err != nil {
			return nil, err
		}
		for _, dossier := range cited.dossiers {
			o.cited[dossier] = true
		}
		for _, cnpj := range cited.companies {
			if _, named := o.inquiry.NamedAt[cnpj]; named {
				continue
			}
			alone, added := o.citedAlone[cnpj]
			if !added {
				companies = append(companies, cnpj)
			}
			o.citedAlone[cnpj] = len(cited.companies) == 1 && (alone || !added)
		}
	}
	return companies, nil
}

// plainKinds are the answers about a company that depend on no date, value or buyer.
var plainKinds = []string{
	casefile.KindCompany, casefile.KindCompany + casefile.FailureSuffix, casefile.KindSearch, casefile.KindSearch + casefile.FailureSuffix,
}

func (o *opening) read(ctx context.Context, companies []brazil.CNPJ) error {
	exhibits, err := o.find(ctx, companies, append([]string{casefile.KindDossier, casefile.KindLinks}, plainKinds...))
	if err != nil {
		return err
	}
	about := bySubject(exhibits)

	// The records come first, because they show who the buyer is, and the dossiers are judged by that.
	for _, cnpj := range companies {
		subject := Subject{Company: brazil.Company{CNPJ: cnpj}, Named: true, Bidder: true}
		if err := o.readPlain(ctx, &subject, about[cnpj]); err != nil {
			return err
		}
		o.Subjects = append(o.Subjects, subject)
	}
	o.setBuyersAside(about)
	for i := range o.Subjects {
		o.place(&o.Subjects[i], o.Subjects[:i])
		if err := o.readDossiers(ctx, &o.Subjects[i], about[o.Subjects[i].Company.CNPJ]); err != nil {
			return err
		}
	}
	if err := o.readOwners(ctx); err != nil {
		return err
	}
	if err := o.readComparisons(ctx, exhibits); err != nil {
		return err
	}
	return o.readPartnerSearches(ctx)
}

// find returns the evidence that the session owns, and that which it may yet claim.
func (o *opening) find(ctx context.Context, subjects []brazil.CNPJ, kinds []string) ([]store.Exhibit, error) {
	if len(subjects) == 0 {
		return nil, nil
	}
	return o.store.Exhibits(ctx, caller.From(ctx).Owner, o.claims.custody, subjects, kinds, o.claims.since())
}

// readPlain gives a subject its latest record, and notes what has been tried.
func (o *opening) readPlain(ctx context.Context, subject *Subject, exhibits []store.Exhibit) error {
	var record string
	for _, exhibit := range exhibits {
		if !slices.Contains(plainKinds, exhibit.Kind) || !o.claims.takePlain(exhibit) {
			continue
		}
		o.exhibits = append(o.exhibits, exhibit)
		if exhibit.Kind == casefile.KindCompany {
			record = exhibit.ID
		}
	}
	if record == "" {
		return nil
	}
	kept, err := o.answer(ctx, record)
	if kept.company != nil {
		subject.Company = *kept.company
	}
	return err
}

// setBuyersAside takes the public bodies and the buyer out of the subjects. One that was vetted on purpose
// stays, and so do all when the thoughts name nobody else.
func (o *opening) setBuyersAside(about map[brazil.CNPJ][]store.Exhibit) {
	isBuyer := func(s Subject) bool {
		vetted := slices.ContainsFunc(about[s.Company.CNPJ], func(exhibit store.Exhibit) bool {
			return exhibit.Kind == casefile.KindDossier && (exhibit.Owned || o.claims.timingOf(exhibit) == during)
		})
		return !vetted && (s.Company.CNPJ == o.inquiry.Terms.Buyer || terms.IsPublicBody(s.Company))
	}
	companies := slices.DeleteFunc(slices.Clone(o.Subjects), isBuyer)
	if len(companies) == 0 && o.inquiry.Terms.Buyer == "" {
		return
	}
	for _, s := range o.Subjects {
		if isBuyer(s) {
			o.PublicBodies = append(o.PublicBodies, casefile.Party{Name: s.Company.RazaoSocial, CNPJ: s.Company.CNPJ})
		}
	}
	o.Subjects = companies
	// Of several, the wrong one could make a debarment seem not to bind.
	if o.Terms.Buyer == "" && len(o.PublicBodies) == 1 {
		o.Terms.Buyer = o.PublicBodies[0].CNPJ
	}
}

// readPartnerSearches notes the people behind the flagged subjects whose other companies have been looked for.
func (o *opening) readPartnerSearches(ctx context.Context) error {
	var people []string
	for _, s := range o.Subjects {
		if s.WorstFlag() == nil {
			continue
		}
		for _, person := range s.Company.People() {
			people = append(people, person.Key())
		}
	}
	if len(people) == 0 {
		return nil
	}
	searches, err := o.find(ctx, []brazil.CNPJ{""}, []string{casefile.KindFind})
	if err != nil {
		return err
	}
	for _, search := range searches {
		if !search.Owned && o.claims.timingOf(search) == apart {
			continue
		}
		kept, err := o.answer(ctx, search.ID)
		if err != nil {
			return err
		}
		if kept.partner != "" && slices.Contains(people, kept.partner) && o.claims.takePlain(search) {
			o.exhibits = append(o.exhibits, search)
			o.partnersSearched = append(o.partnersSearched, kept.partner)
		}
	}
	return nil
}

// Tried reports whether the session has evidence of some kind about a company, or of a failed attempt at it.
func (c *Case) Tried(kind string, cnpj brazil.CNPJ) bool {
	return slices.ContainsFunc(c.exhibits, func(exhibit store.Exhibit) bool {
		return exhibit.Subject == cnpj && (exhibit.Kind == kind || exhibit.Kind == kind+casefile.FailureSuffix)
	})
}

// SearchedPartner reports whether the session has looked for a person's other companies.
func (c *Case) SearchedPartner(person brazil.Partner) bool {
	return slices.Contains(c.partnersSearched, person.Key())
}

// Bidders returns the subjects that the case is about, as against those that it came upon.
func (c *Case) Bidders() (subjects []Subject) {
	for _, s := range c.Subjects {
		if s.Bidder {
			subjects = append(subjects, s)
		}
	}
	return subjects
}

// Buyer returns the case's buyer, with its name if any record has it.
func (c *Case) Buyer() casefile.Party {
	known := slices.Clone(c.PublicBodies)
	for _, s := range c.Subjects {
		if s.Dossier != nil {
			known = append(known, s.Dossier.Buyer)
		}
	}
	buyer := casefile.Party{CNPJ: c.WorkingTerms().Buyer}
	for _, party := range known {
		if party.CNPJ == buyer.CNPJ && party.Name != "" {
			buyer.Name = party.Name
		}
	}
	return buyer
}

// CNPJsOf returns the numbers of some subjects.
func CNPJsOf(subjects []Subject) []brazil.CNPJ {
	cnpjs := make([]brazil.CNPJ, len(subjects))
	for i, s := range subjects {
		cnpjs[i] = s.Company.CNPJ
	}
	return cnpjs
}

// WorkingTerms are the case's terms, completed with those that all its vetted bidders were judged on.
// A caller may give them to the vetting tools alone, and they must still reach the later steps.
func (c *Case) WorkingTerms() casefile.Terms {
	var shared []casefile.Terms
	for _, s := range c.Subjects {
		if s.Bidder && s.Dossier != nil {
			shared = append(shared, termsOf(*s.Dossier))
		}
	}
	if shared = slices.Compact(shared); len(shared) != 1 {
		return c.Terms
	}
	return c.Terms.Or(shared[0])
}

// TermsFor returns what a subject is to be vetted on. The contract's value says nothing of a company that does not bid for it.
func (c *Case) TermsFor(s Subject) casefile.Terms {
	wanted := c.WorkingTerms()
	if !s.Bidder {
		wanted.ContractValue = ""
	}
	if s.Dossier == nil {
		return wanted
	}
	return wanted.Or(termsOf(*s.Dossier))
}

// SearchBlockedSince reports whether the search engines have turned the calling user away since a time, in any session or none.
func (r *Reader) SearchBlockedSince(ctx context.Context, since time.Time) (bool, error) {
	kinds := []string{casefile.KindSearch + casefile.BlockedSuffix}
	blocks, err := r.store.Exhibits(ctx, caller.From(ctx).Owner, store.Custody{}, []brazil.CNPJ{""}, kinds, since)
	return len(blocks) > 0, err
}
