// Package bidders reads who takes part in a tender from pasted minutes or notes. It is the one reader
// behind the argument text of every tool.
package bidders

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
)

const (
	// MaxCompanies is the most companies that make one case, and that are compared with each other.
	MaxCompanies = 50
	// MaxTextBytes is far more than any minutes take.
	MaxTextBytes = 1 << 20

	// maxOthers is the most mistyped numbers that a text may have, and the room for public bodies beside its companies.
	maxOthers = 50
	// maxListed is the length of the list of public bodies in a warning.
	maxListed     = 1000
	lookupsAtOnce = 4
	// lookupTime leaves the most of a call for its own work, which finds these records in the cache.
	lookupTime = 12 * time.Second
)

// Options says how to read a text.
type Options struct {
	Lookup func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	// Buyer is the buyer that the user named, if they did.
	Buyer brazil.CNPJ
	// Most is the most companies that the text may name.
	Most int
}

// Reading is what a text holds. Its warnings are in Portuguese.
type Reading struct {
	// Numbers are the companies and the mistyped numbers, in the order of the text. At least one is valid.
	Numbers pasted.Numbers
	// Buyer is the one that the user named, or else the text's public body if it has exactly one.
	Buyer casefile.Party
	casefile.Notes
}

// Read finds the CNPJs in a text and sets the public bodies aside. Only a record shows a public body, so
// one whose record cannot be had stays among the companies, where that failure is reported.
func Read(ctx context.Context, text string, options Options) (Reading, error) {
	if len(text) > MaxTextBytes {
		return Reading{}, casefile.Errorf(casefile.TooLarge, "the text is over the limit of 1 MiB")
	}
	reading := Reading{Numbers: pasted.Read(text), Buyer: casefile.Party{CNPJ: options.Buyer}}
	named, unreadable := reading.Numbers.CNPJs(), reading.Numbers.Unreadable()
	switch {
	case len(unreadable) > maxOthers:
		return Reading{}, casefile.Errorf(casefile.TooLarge, "the text has %d numbers that look like a CNPJ and are none, such as %s, over the limit of %d",
			len(unreadable), unreadable[0], maxOthers)
	case len(named) == 0 && len(unreadable) > 0:
		return Reading{}, casefile.Errorf(casefile.InvalidInput, "the text has no valid CNPJ; compare these with the original: %s", strings.Join(unreadable, ", "))
	case len(named) == 0:
		return Reading{}, casefile.Errorf(casefile.InvalidInput, "the text has no CNPJ")
	case len(named) > options.Most+maxOthers:
		return Reading{}, tooMany(len(named), options.Most)
	}

	others := buyersAmong(ctx, named, options)
	// A text that names nobody else is about the public bodies themselves.
	if len(others) < len(named) {
		reading.setAside(others)
	}
	if companies := len(reading.Numbers.CNPJs()); companies > options.Most {
		return Reading{}, tooMany(companies, options.Most)
	}
	return reading, nil
}

func tooMany(companies, most int) error {
	return casefile.Errorf(casefile.TooLarge, "the text names %d companies, over the limit of %d", companies, most)
}

// buyersAmong returns the public bodies, and the buyer that the user named whatever it is.
func buyersAmong(ctx context.Context, named []brazil.CNPJ, options Options) (buyers []casefile.Party) {
	ctx, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	records := make([]casefile.CompanyRecord, len(named))
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	for i, cnpj := range named {
		lookups.Go(func() (err error) {
			if ctx.Err() == nil {
				records[i], err = flight.Guard(func() (casefile.CompanyRecord, error) { return options.Lookup(ctx, string(cnpj)) })
			}
			return err
		})
	}
	_ = lookups.Wait() // The caller looks a failed company up again, and reports it.
	for i, cnpj := range named {
		if cnpj == options.Buyer || terms.IsPublicBody(records[i].Company) {
			buyers = append(buyers, casefile.Party{Name: records[i].RazaoSocial, CNPJ: cnpj})
		}
	}
	return buyers
}

func (r *Reading) setAside(buyers []casefile.Party) {
	r.Numbers = slices.DeleteFunc(r.Numbers, func(number pasted.Number) bool {
		return slices.ContainsFunc(buyers, func(buyer casefile.Party) bool { return buyer.CNPJ == number.CNPJ })
	})
	var names []string
	for _, buyer := range buyers {
		if buyer.CNPJ != r.Buyer.CNPJ {
			names = append(names, brazil.Shorten(buyer.Name, 80)+" ("+buyer.CNPJ.Formatted()+")")
		}
	}
	switch listed := brazil.Shorten(strings.Join(names, "; "), maxListed); {
	case len(names) == 0:
	case r.Buyer.CNPJ != "":
		r.Warn("Ficaram de fora, por serem órgãos públicos: " + listed + ".")
	case len(names) == 1:
		r.Buyer = buyers[0]
		r.Warn(listed + " é órgão público, e foi tomado por comprador, não por licitante.")
	default:
		// The wrong one could make a debarment seem not to bind.
		r.Warn("O texto cita mais de um órgão público. Todos ficaram de fora, e nenhum foi tomado por comprador: " + listed + ".")
	}
}
