package casefile

import (
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Review is what a user decided about a flag. It changes neither the flag's severity nor whether it is shown.
type Review struct {
	// Decision is Accepted, FalseMatch or Reopened.
	Decision string    `json:"decision"`
	Note     string    `json:"note,omitempty"`
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	// Until is the last day on which the review holds. Without it, the review does not expire.
	Until brazil.Date `json:"until,omitempty"`
}

// Values of Review.Decision.
const (
	// Accepted says that the fact is true, and that the user goes on in spite of it.
	Accepted = "accepted"
	// FalseMatch says that the flag is about somebody else, or is no fact.
	FalseMatch = "false_match"
	// Reopened withdraws the review before it.
	Reopened = "open"
)

// Reviewed is where a flag stands with its user. At most one of its fields is set.
type Reviewed struct {
	// Review is the one that holds today.
	Review *Review `json:"review,omitempty"`
	// ExpiredReview is the last one, when its time has run out and the flag is open again.
	ExpiredReview *Review `json:"expiredReview,omitempty"`
	// OutgrownReview is the last one, when it was made of a less serious flag than this now is, as for another buyer.
	OutgrownReview *Review `json:"outgrownReview,omitempty"`
}
