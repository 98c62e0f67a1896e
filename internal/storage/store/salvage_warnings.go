package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
)

// warnings says what the rows that were lost mean to the user.
func (s *salvage) warnings(ctx context.Context) (warnings []string, err error) {
	if len(s.partial) == 0 {
		return nil, nil
	}
	warnings = append(warnings, "Rows may have been lost from these tables: "+strings.Join(s.partial, ", ")+
		". Keep the damaged file while you miss anything, since sqlite3's .recover may read more of it.")
	if s.lostAny("sessions", "thoughts") {
		missing, _, err := first(ctx, s.to, single[int], "SELECT coalesce(sum(thought_count), 0) - (SELECT count(*) FROM thoughts) FROM sessions")
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, fmt.Sprintf("Sessions may be missing, and those that are left lack %d of their thoughts. "+
			"`mcp-dadosbr sessions verify` names the ones that have a gap.", missing))
	}
	if s.lostAny(custodyTables...) {
		warnings = append(warnings, "Evidence may be missing, so the reports of the sessions say that theirs is incomplete.")
	}
	if s.lostAny("reviews") {
		warnings = append(warnings, "A flag's latest review may be missing, and an earlier one then counts. See `mcp-dadosbr review list`.")
	}
	if s.lostAny("screenings", "suppliers") {
		warnings = append(warnings, "The next screening cannot say what changed for the suppliers whose history was lost.")
	}
	if s.lostAny(listTables...) {
		warnings = append(warnings, "The stored lists were dropped, since a part of one would pass for the whole. "+
			"Run `mcp-dadosbr lists update`, and again with the name of each large list that you use.")
	}
	users, err := all(ctx, s.to, single[string],
		"SELECT owner FROM sessions UNION SELECT owner FROM reviews UNION SELECT owner FROM screenings")
	if slices.ContainsFunc(users, func(user string) bool { return user != caller.Local }) {
		warnings = append(warnings, "A command shows one user's data, so check with each of these as --user: "+strings.Join(users, ", ")+".")
	}
	return warnings, err
}
