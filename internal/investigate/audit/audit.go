// Package audit starts from a public buyer: it reads its contracts from PNCP, vets each supplier on each
// signing day, and applies the rules of package procurement.
package audit

import (
	"context"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Service is safe for concurrent use.
type Service struct {
	PNCP *pncp.Client
	// Lookup gives a sole trader's contacts, which are compared and never shown, and keeps no evidence.
	Lookup   func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	Vetter   *dossier.Vetter
	Registry *registry.Registry
	Reviews  *reviews.Book
	Store    *store.Store
	Keeper   casefile.Keeper
	Now      func() time.Time
	// Stretch is how long one call of the tool works. Zero stands for as long as a tool may.
	Stretch time.Duration
}

// Request is the arguments of buyer_audit.
type Request struct {
	Buyer  string `json:"buyer" desc:"Town/UF, public bodies' CNPJs, or a PNCP purchase's id or URL. Required without cursor."`
	From   string `json:"from" desc:"First signing day, as YYYY-MM-DD. Default a year before to."`
	To     string `json:"to" desc:"The last. Default today."`
	Out    string `json:"out" desc:"Absolute path of a new .xlsx, .csv or .html."`
	Cursor string `json:"cursor" arg:"zeroAbsent" desc:"A reply's nextCursor."`
}

// Audit is the reply, or a page of it. Its texts are in Portuguese.
type Audit struct {
	// Headline says what was read, what was found and what could not be checked.
	Headline string `json:"headline"`
	// Pending is set while there is more to read or to vet. There are then no flags yet.
	Pending bool        `json:"pending,omitempty"`
	Town    string      `json:"town,omitempty"`
	From    brazil.Date `json:"from,omitempty"`
	To      brazil.Date `json:"to,omitempty"`
	// Purchase is set when one purchase's winners were audited. Origin is its page in the system where it ran.
	Purchase pncp.ID `json:"purchase,omitempty"`
	Origin   string  `json:"origin,omitempty"`
	Buyers   []Buyer `json:"buyers"`
	// Contracts counts all that PNCP lists for the days read or, of one purchase, its items that have a result.
	Contracts Count `json:"contracts"`
	// Waivers counts the purchases without a tender that PNCP lists.
	Waivers  *Count `json:"waivers,omitempty"`
	Totals   Totals `json:"totals,omitzero"`
	Complete bool   `json:"complete"`
	// Severities counts all the flags that have no review.
	Severities map[string]int     `json:"severities,omitempty"`
	Flags      []procurement.Flag `json:"flags"`
	// Largest are the owner groups with the most money.
	Largest    []procurement.Share `json:"largest,omitempty"`
	Gaps       []casefile.Gap      `json:"gaps"`
	NotCovered []string            `json:"notCovered,omitempty"`
	// FetchedAt is when the oldest of PNCP's replies was.
	FetchedAt   time.Time `json:"fetchedAt,omitzero"`
	GeneratedAt time.Time `json:"generatedAt"`
	Out         string    `json:"out,omitempty"`
	NextCursor  string    `json:"nextCursor,omitempty"`
	Evidence    string    `json:"evidence,omitempty"`
	casefile.Notes
}

// Buyer is a public body that was audited.
type Buyer struct {
	CNPJ brazil.CNPJ `json:"cnpj"`
	Name string      `json:"name,omitempty"`
	// FoundBy is set for a town's buyers.
	FoundBy   string       `json:"foundBy,omitempty"`
	Contracts Count        `json:"contracts"`
	Value     brazil.Money `json:"value,omitempty"`
}

// Values of Buyer.FoundBy.
const (
	asCityHall  = "siconfi"
	byPurchases = "purchases"
	inRegistry  = "registry"
)

// Count is how many distinct rows were read, of those that PNCP says it has. Expected is left out if it did not say for all the days.
type Count struct {
	Read     int  `json:"read"`
	Expected *int `json:"expected,omitempty"`
}

func countOf(tally pncp.Tally) Count {
	if len(tally.Uncounted) > 0 {
		return Count{Read: tally.Read}
	}
	return Count{Read: tally.Read, Expected: &tally.Expected}
}

// Totals account for the contracts that were read: Audited, OtherDays, NoPurchase and Repeated add up to them.
type Totals struct {
	Audited int `json:"audited"`
	// OtherDays were signed outside the period. NoPurchase is income, loans and the like. Repeated were published under two ids.
	OtherDays  int `json:"otherDays"`
	NoPurchase int `json:"noPurchase"`
	Repeated   int `json:"repeated"`
	// Value adds up the initial values, but for the Doubtful ones. It is what was contracted, and not what was paid.
	Value    brazil.Money `json:"value"`
	Doubtful int          `json:"doubtful"`
	// Companies counts the suppliers with a CNPJ by their root, and Unchecked the contracts that were not vetted in full.
	Companies    int `json:"companies"`
	Unchecked    int `json:"unchecked"`
	SmallWaivers int `json:"smallWaivers"`
	Flags        int `json:"flags"`
}

// Result is a finished audit with all that its workbook and its report show.
type Result struct {
	Audit
	Facts *procurement.Facts
	// Shares has every owner group, the largest first.
	Shares []procurement.Share
	// Lists has each list's title, and the day of its data.
	Lists [][2]string

	// checked has what kept each contract or winner from being vetted in full, and any warning about it.
	checked map[*pncp.Contract]answer
	// listGaps are those of Gaps that are about what PNCP gave, and so belong to no contract.
	listGaps []casefile.Gap
}

func invalid(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, format, args...)
}
