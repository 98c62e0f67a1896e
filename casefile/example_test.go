package casefile_test

import (
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

func ExampleCodeOf() {
	err := fmt.Errorf("vetting: %w", casefile.Errorf(casefile.Unavailable, "the source is down"))
	fmt.Println(casefile.CodeOf(err))
	// Output: unavailable
}

func ExampleChainHash() {
	body, _ := casefile.Thought{Thought: "Plan.", ThoughtNumber: 1, TotalThoughts: 1}.Body()
	fmt.Printf("%s\n%d\n", body, len(casefile.ChainHash("the session's id", body)))
	// Output:
	// {"thought":"Plan.","thoughtNumber":1,"totalThoughts":1,"nextThoughtNeeded":false}
	// 64
}
