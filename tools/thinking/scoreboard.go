package thinking

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
)

const (
	maxAnswerLength = 1000
	maxTiesListed   = 3
)

// scoreboard holds what self_consistency and tree_of_thoughts compute from.
type scoreboard struct {
	answers    *recent.Map[string, string]
	approaches *recent.Map[string, approach]
	// current is the approach that a score without an approachId belongs to.
	current string
	// doubt is the warning about the last thought's score, if it needs one.
	doubt string
}

type approach struct {
	id, description string
	promise, score  *float64
}

func newScoreboard() scoreboard {
	return scoreboard{answers: recent.New[string, string](remembered), approaches: recent.New[string, approach](remembered)}
}

func (b *scoreboard) absorb(t casefile.Thought) {
	for _, path := range t.PathAnswers {
		b.answers.Set(path.PathID, strings.TrimSpace(path.Answer))
	}
	for _, offered := range t.Approaches {
		known, _ := b.approaches.Get(strings.ToLower(offered.ID))
		b.approaches.Set(strings.ToLower(offered.ID), approach{offered.ID, offered.Description, cmp.Or(offered.Promise, known.promise), known.score})
	}
	named := cmp.Or(t.ApproachID, t.BranchID)
	b.current, b.doubt = cmp.Or(named, b.current), ""
	if t.EvaluationScore == nil {
		return
	}
	known, declared := b.approaches.Get(strings.ToLower(b.current))
	switch id := brazil.Shorten(b.current, maxBranchIDLength); {
	case id == "", named == "" && known.score != nil:
		b.doubt = "evaluationScore was not counted, because no approachId says which approach it is for."
		return
	case named == "":
		b.doubt = fmt.Sprintf("evaluationScore was counted for %q, the approach named last.", id)
	case !declared && b.approaches.Len() > 0:
		b.doubt = fmt.Sprintf("%q was not among the approaches, and was added.", id)
	}
	known.id, known.score = cmp.Or(known.id, b.current), t.EvaluationScore
	b.approaches.Set(strings.ToLower(b.current), known)
}

// vote is the count of self_consistency's paths. A tie has no majorityAnswer.
type vote struct {
	MajorityAnswer string   `json:"majorityAnswer,omitempty"`
	TiedAnswers    []string `json:"tiedAnswers,omitempty"`
	Votes          int      `json:"votes,omitempty"`
	Paths          int      `json:"paths,omitempty"`
}

func (b *scoreboard) countVotes(notes *casefile.Notes) vote {
	result := vote{Paths: b.answers.Len()}
	votes, spelling := map[string]int{}, map[string]string{}
	var leaders []string
	for _, answer := range b.answers.All() {
		// Case, extra spaces and a full stop do not make another answer; a sign or a comma does.
		same := strings.ToLower(strings.TrimSuffix(brazil.CleanText(answer), "."))
		spelling[same] = cmp.Or(spelling[same], brazil.Shorten(answer, maxAnswerLength))
		if votes[same]++; votes[same] > result.Votes {
			result.Votes, leaders = votes[same], nil
		}
		if votes[same] == result.Votes {
			leaders = append(leaders, spelling[same])
		}
	}
	switch {
	case len(leaders) > 1:
		result.TiedAnswers = leaders[:min(len(leaders), maxTiesListed)]
		notes.Warn(fmt.Sprintf("There is no majority: %d answers are tied. Follow another path.", len(leaders)))
	case len(leaders) == 1:
		if result.MajorityAnswer = leaders[0]; result.Votes*2 <= result.Paths {
			notes.Warn(fmt.Sprintf("The leading answer has only %d of %d paths.", result.Votes, result.Paths))
		}
	}
	return result
}

type bestBranch struct {
	ID          string  `json:"id"`
	Description string  `json:"description,omitempty"`
	Score       float64 `json:"score"`
	// Basis is evaluationScore once any approach has one, and promise until then.
	Basis    string   `json:"basis"`
	TiedWith []string `json:"tiedWith,omitempty"`
}

func (b *scoreboard) best(notes *casefile.Notes) *bestBranch {
	notes.Warn(b.doubt)
	return cmp.Or(
		b.bestBy("evaluationScore", func(a approach) *float64 { return a.score }),
		b.bestBy("promise", func(a approach) *float64 { return a.promise }),
	)
}

func (b *scoreboard) bestBy(basis string, worth func(approach) *float64) *bestBranch {
	var best *bestBranch
	for _, candidate := range b.approaches.All() {
		id := brazil.Shorten(candidate.id, maxBranchIDLength)
		switch score := worth(candidate); {
		case score == nil:
		case best == nil || *score > best.Score:
			best = &bestBranch{ID: id, Description: brazil.Shorten(candidate.description, maxAnswerLength), Score: *score, Basis: basis}
		case *score == best.Score && len(best.TiedWith) < maxTiesListed:
			best.TiedWith = append(best.TiedWith, id)
		}
	}
	return best
}
