package reviews

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Imported is what a file of decisions came to.
type Imported struct {
	// Reviews are those that were added. Unchanged counts the decisions that had been recorded before.
	Reviews   []store.FlagReview `json:"reviews"`
	Unchanged int                `json:"unchanged"`
	casefile.Notes
}

// Import records the decisions that were written into a screening's output, all of them or none.
// One that was recorded before is left out, so that an old file cannot undo a later review.
func (b *Book) Import(ctx context.Context, path, by string) (Imported, error) {
	rows, hasColumns, err := readFilledRows(ctx, path)
	if err != nil {
		return Imported{}, err
	}
	if !hasColumns {
		return Imported{}, invalid("%s has no column %q; give a file that `mcp-dadosbr screen --out` wrote", path, DecisionHeading)
	}
	decisions, faults := decisionsIn(rows)
	known, err := b.lookUp(ctx, flagsOf(decisions))
	if err != nil {
		return Imported{}, err
	}
	imported := Imported{Reviews: []store.FlagReview{}}
	for _, decision := range decisions {
		if known.has(decision) {
			imported.Unchanged++
			imported.Warn(known.supersededWarning(decision))
			continue
		}
		err := b.checkUntil(decision.FlagReview)
		if _, raised := known.abouts[decision.Flag]; !raised {
			err = notRaised(decision.Flag)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", decision.place, err))
		}
		imported.Reviews = append(imported.Reviews, decision.FlagReview)
	}
	if len(faults) > 0 {
		return Imported{}, refusal(path, faults)
	}
	if len(decisions) == 0 {
		imported.Warn(fmt.Sprintf("No row has anything under %q. Was the file saved?", DecisionHeading))
	}
	return imported, b.add(ctx, imported.Reviews, known, by)
}

func flagsOf(decisions []written) []string {
	ids := make([]string, len(decisions))
	for i, decision := range decisions {
		ids[i] = decision.Flag
	}
	return ids
}

// has reports whether a decision has been recorded, whatever came after it.
func (k knownFlags) has(decision written) bool {
	return slices.ContainsFunc(k.histories[decision.Flag], func(review store.FlagReview) bool { return sameDecision(review, decision.FlagReview) })
}

// supersededWarning is empty for a recorded decision that still stands.
func (k knownFlags) supersededWarning(decision written) string {
	if k.stands(decision.FlagReview) {
		return ""
	}
	return fmt.Sprintf("The decision in %s was recorded before, and %s has since been reviewed again or grown more serious. "+
		"To make it again, change its note.", decision.place, decision.Flag)
}

// CheckReplaceable fails for a screening's output in which the user wrote something that has not been imported.
func (b *Book) CheckReplaceable(ctx context.Context, path string) error {
	rows, _, err := readFilledRows(ctx, path)
	if casefile.CodeOf(err) == casefile.TooLarge {
		return invalid("%s is too large to be searched for decisions that were not imported; remove it, or choose another name", path)
	}
	if err != nil || len(rows) == 0 {
		return nil //nolint:nilerr // A file that is missing, or is no spreadsheet, holds no decision.
	}
	decisions, faults := decisionsIn(rows)
	known, err := b.lookUp(ctx, flagsOf(decisions))
	pending := slices.ContainsFunc(decisions, func(decision written) bool { return !known.has(decision) })
	if err != nil || pending || len(faults) > 0 {
		return invalid("%s has decisions that were not imported; run `mcp-dadosbr review import` on it first, or choose another name", path)
	}
	return nil
}
