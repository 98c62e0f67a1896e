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

// followedInALongList is how many companies are followed from thought to thought when there are too many for one case.
const followedInALongList = 12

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
	if claim, changes := o.claims.made(o.Unfollowed == 0); changes {
		_ = r.store.Claim(ctx, owner, inquiry.SessionID, claim)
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
		o.citedGroups = append(o.citedGroups, cited.groups...)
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
	casefile.KindAudit, casefile.KindAudit + casefile.FailureSuffix,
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
	buyers := o.setBuyersAside()
	for i := range o.Subjects {
		o.place(&o.Subjects[i], o.Subjects[:i])
		if err := o.readDossiers(ctx, &o.Subjects[i], about[o.Subjects[i].Company.CNPJ]); err != nil {
			return err
		}
	}
	// A buyer that was vetted all the same is no bidder, but it stays if it has a flag or its dossier is cited.
	for _, buyer := range buyers {
		buyer.Bidder = false
		if err := o.readDossiers(ctx, &buyer, about[buyer.Company.CNPJ]); err != nil {
			return err
		}
		cited := slices.ContainsFunc(about[buyer.Company.CNPJ], func(exhibit store.Exhibit) bool {
			return exhibit.Kind == casefile.KindDossier && slices.Contains(o.inquiry.Cited, exhibit.ID)
		})
		if cited || buyer.WorstFlag() != nil {
			o.Subjects = append(o.Subjects, buyer)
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

// setBuyersAside takes the public bodies and the buyer out of the subjects, and returns them. When the
// thoughts name nobody else, the case is about them, and they stay.
func (o *opening) setBuyersAside() (buyers []Subject) {
	var companies []Subject
	for _, s := range o.Subjects {
		if s.Company.CNPJ == o.inquiry.Terms.Buyer || terms.IsPublicBody(s.Company) {
			buyers = append(buyers, s)
		} else {
			companies = append(companies, s)
		}
	}
	if len(companies) == 0 && o.inquiry.Terms.Buyer == "" {
		return nil
	}
	o.Subjects = companies
	for _, s := range buyers {
		o.PublicBodies = append(o.PublicBodies, casefile.Party{Name: s.Company.RazaoSocial, CNPJ: s.Company.CNPJ})
	}
	// Of several, the wrong one could make a debarment seem not to bind.
	if o.Terms.Buyer == "" && len(buyers) == 1 {
		o.Terms.Buyer = buyers[0].Company.CNPJ
	}
	return buyers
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

// SearchBlockedSince reports whether the search engines have turned the calling user away since a time, in any session or none.
func (r *Reader) SearchBlockedSince(ctx context.Context, since time.Time) (bool, error) {
	kinds := []string{casefile.KindSearch + casefile.BlockedSuffix}
	blocks, err := r.store.Exhibits(ctx, caller.From(ctx).Owner, store.Custody{}, []brazil.CNPJ{""}, kinds, since)
	return len(blocks) > 0, err
}
