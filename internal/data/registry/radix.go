package registry

// sortByTerm sorts entries by their terms, and keeps the order of those with one term. It returns either
// its argument or spare, which must be as long. It is a radix sort, since sorting is a large part of an
// import and terms are evenly spread hashes.
func sortByTerm(entries, spare []indexEntry) []indexEntry {
	const digitBits = 12
	const digitMask = 1<<digitBits - 1
	for shift := 0; shift < termBits; shift += digitBits {
		var starts [digitMask + 1]int
		for i := range entries {
			starts[entries[i].term>>shift&digitMask]++
		}
		total := 0
		for digit, count := range starts {
			starts[digit] = total
			total += count
		}
		for _, entry := range entries {
			digit := entry.term >> shift & digitMask
			spare[starts[digit]] = entry
			starts[digit]++
		}
		entries, spare = spare, entries
	}
	return entries
}
