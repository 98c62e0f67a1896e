package audit

import (
	"context"
	"crypto/rand"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
)

// job is an audit under way. Between two calls of the tool it is stored as JSON.
type job struct {
	// Name is its place in the store, and Stretches counts the times that it was put there.
	Name      string `json:"name"`
	Stretches int    `json:"stretches"`

	Target   target        `json:"target"`
	Period   pncp.Period   `json:"period"`
	Out      string        `json:"out,omitempty"`
	Progress pncp.Progress `json:"progress"`
	// Gathered is whole once IsGathered is set. Until then each stretch makes it anew, from the saved replies.
	Gathered   *gathered `json:"gathered,omitempty"`
	IsGathered bool      `json:"isGathered,omitempty"`
	// Vetted has a place for each supplier, which is nil until its turn has come.
	Vetted []*vetted `json:"vetted,omitempty"`
	// Stalls counts the stretches in a row that vetted nobody.
	Stalls     int         `json:"stalls,omitempty"`
	NotCovered []string    `json:"notCovered,omitempty"`
	Lists      [][2]string `json:"lists,omitempty"`
	casefile.Notes

	// steps counts what this stretch has done, since progress may only grow.
	steps int
}

func (s *Service) newJob(request Request) (j *job, err error) {
	today := brazil.DateOf(s.Now())
	j = &job{Name: jobPrefix + rand.Text(), Out: request.Out, Progress: pncp.Progress{Today: today, Started: s.Now().UTC()}}
	if j.Target, err = parseTarget(request.Buyer); err != nil {
		return nil, err
	}
	if j.Target.Purchase != "" && request.From+request.To != "" {
		return nil, invalid("one purchase is audited whole, so leave from and to out")
	}
	j.Period, err = parsePeriod(request, today)
	return j, err
}

// advance goes on with a job until it is done or ctx ends, which is no error.
func (s *Service) advance(ctx context.Context, j *job) (done bool, err error) {
	if !j.IsGathered {
		err := s.gather(ctx, j)
		if ctx.Err() != nil {
			return false, nil //nolint:nilerr // Stopping is no failure.
		}
		if err != nil {
			return false, err
		}
		j.IsGathered = true
	}
	if err := s.vetSuppliers(ctx, j); err != nil {
		return false, err
	}
	return j.unvetted() == 0, nil
}

// tell reports one more step. left is how many remain, or -1 while that is unknown.
func (j *job) tell(ctx context.Context, left int, message string) {
	j.steps++
	total := 0
	if left >= 0 {
		total = j.steps + left
	}
	toolkit.ReportProgress(ctx, j.steps, total, message)
}

// Run audits to the end, and keeps as evidence what the tool would show. It leaves Out to its caller.
func (s *Service) Run(ctx context.Context, request Request) (*Result, error) {
	j, err := s.newJob(request)
	if err != nil {
		return nil, err
	}
	done, err := s.advance(ctx, j)
	if err != nil {
		return nil, err
	}
	if !done {
		return nil, casefile.Errorf(casefile.Unavailable, "the audit was stopped; give the same command again, and PNCP will be asked for nothing twice")
	}
	result := s.conclude(ctx, j)

	result.Evidence = s.keep(ctx, result.brief())
	return result, nil
}
