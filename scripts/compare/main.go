// Command compare measures two stdio MCP servers side by side, in alternation, and prints
// the first's figures as ratios to the second's.
//
//	go run ./scripts/compare -a ./mcp-dadosbr -b 'node path/to/peer/index.js'
//
// Both need a tool named sequentialthinking, or the one that -tool names. A server that has
// cnpj_lookup is also asked for companies, which a loopback server invents.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

type options struct {
	tool                string
	rounds, calls, soak int
	quiet               bool
}

func main() {
	var o options
	a := flag.String("a", "", "the `command` of the server to measure")
	b := flag.String("b", "", "the `command` of the server to compare it with")
	flag.StringVar(&o.tool, "tool", "sequentialthinking", "the thinking `tool` of both")
	flag.IntVar(&o.rounds, "rounds", 15, "how many times to start each")
	flag.IntVar(&o.calls, "calls", 1000, "calls of each kind in a round, after as many to warm up")
	flag.IntVar(&o.soak, "soak", 100_000, "thoughts, and different lookups, before the last reading of the first's memory; 0 for none")
	flag.BoolVar(&o.quiet, "quiet", false, "give both DISABLE_THOUGHT_LOGGING=true, so that neither draws thoughts on stderr")
	flag.Parse()
	if err := run(strings.Fields(*a), strings.Fields(*b), o); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func run(a, b []string, o options) error {
	if len(a) == 0 || len(b) == 0 || o.rounds < 1 || o.calls < 1 {
		return errors.New("give two commands, with -a and -b, and at least one round and one call")
	}
	world, err := newWorld()
	if err != nil {
		return err
	}
	defer world.close()
	if o.quiet {
		world.environment = append(world.environment, "DISABLE_THOUGHT_LOGGING=true")
	}
	contenders := []*contender{{command: a}, {command: b}}
	for range o.rounds {
		if err := round(world, contenders, o); err != nil {
			return err
		}
		slices.Reverse(contenders) // Neither always goes first.
	}
	if o.rounds%2 == 1 {
		slices.Reverse(contenders)
	}
	own, peer := contenders[0], contenders[1]

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "median\ta\tb\ta/b")
	row := func(name string, x, y []float64) {
		if len(x) > 0 && median(y) > 0 {
			fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.3f\n", name, median(x), median(y), median(x)/median(y))
		}
	}
	row("spawn to tools/list, ms", own.startups, peer.startups)
	row("idle memory, MiB", own.idle, peer.idle)
	row("a thought, µs", own.thoughts, peer.thoughts)
	row("a cached lookup against b's thought, µs", own.lookups, peer.thoughts)
	fmt.Fprintf(table, "tools\t%d\t%d\t\n", len(own.tools), len(peer.tools))
	fmt.Fprintf(table, "their names, descriptions and schemas, bytes\t%d\t%d\t\n", own.toolBytes(), peer.toolBytes())
	if o.soak > 0 {
		now, peak, err := soak(world, own, o)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "memory after %d of each, MiB\t%.1f (peak %.1f)\t\t\n", o.soak, now, peak)
	}
	return table.Flush()
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
