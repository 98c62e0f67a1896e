package inquiry_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func saying(texts ...string) casefile.Inquiry {
	var thoughts []casefile.Thought
	for _, text := range texts {
		thoughts = append(thoughts, casefile.Thought{Thought: text})
	}
	return inquiry.Of("id", thoughts)
}

func TestAMistypedNumberStaysUntilALaterThoughtCorrectsIt(t *testing.T) {
	const mistyped = "11.222.333/0001-18"
	WantEqual(t, saying(mistyped+" e "+Bakery).Unreadable, []string{mistyped})
	WantEqual(t, saying(mistyped, string(brazil.UsualHeadOffice("70000001"))).Unreadable, []string{mistyped})
	WantEqual(t, len(saying(mistyped, mistyped+" era "+Bakery, "De novo, 11222333000118").Unreadable), 0)
	for _, piece := range []string{"11.222.333/", "333/0001-81", "11.222.333\nPágina dois\n/0001-81"} {
		WantEqual(t, len(saying(piece, "60.000.015/0001-81").Unreadable), 1)
		WantEqual(t, []int{len(saying(piece).Unreadable), len(saying(piece, Bakery).Unreadable)}, []int{1, 0})
	}
	WantEqual(t, len(saying(Bakery, "CNPJ raiz 11.222.333").Unreadable), 0)
}

func TestTheLatestOfEachTermIsKept(t *testing.T) {
	thoughts := []casefile.Thought{{Terms: casefile.Terms{Date: "2026-01-01", ContractValue: "1.00"}}, {Terms: casefile.Terms{ContractValue: "2.00"}}, {}}
	WantEqual(t, inquiry.Of("id", thoughts).Terms, casefile.Terms{Date: "2026-01-01", ContractValue: "2.00"})
}

func TestASittingEndsAtAConclusionOrALongPause(t *testing.T) {
	var thoughts []casefile.Thought
	for _, minute := range []int64{0, 30, 61, 62, 63} {
		thoughts = append(thoughts, casefile.Thought{StoredAt: time.Unix(minute*60, 0), NextThoughtNeeded: minute != 62})
	}
	Parse(t, JSON(inquiry.Of("id", thoughts).Sittings)).Want(t, "*.Thoughts", "[2,4,5]", "*.Concluded", "[false,true,false]")
}

func TestTheFirstCompanyOutlastsAnyNumberOfOthers(t *testing.T) {
	texts := []string{Bakery}
	for n := range 1500 {
		texts = append(texts, string(brazil.UsualHeadOffice(fmt.Sprint(70000000+n))))
	}
	named := saying(texts...).Named
	WantEqual(t, []any{len(named), string(named[0]), string(named[999])}, []any{1000, Bakery, texts[1500]})
}
