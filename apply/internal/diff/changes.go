package diff

import (
	"slices"
	"sort"
)

// maxEdits bounds the search for the shortest diff, whose cost is the lines times the edits.
const maxEdits = 128

// extent is a run of lines.
type extent struct{ start, end int }

// change replaces a run of old lines with a run of new ones. One of the two may be empty.
type change struct{ old, next extent }

// pair is a line that stays, by its places before and after.
type pair struct{ old, next int }

// changesBetween returns the changes in order. The diff is the shortest one if that is short. Otherwise it
// keeps the lines that occur once on each side, and searches again between them. So its cost stays near linear.
func changesBetween(old, next []int) (changes []change) {
	end := pair{len(old), len(next)}
	kept, found := shortest(old, next)
	if !found {
		kept = aroundAnchors(old, next)
	}
	from := pair{}
	for _, to := range append(kept, end) {
		if to != from {
			changes = append(changes, change{extent{from.old, to.old}, extent{from.next, to.next}})
		}
		from = pair{to.old + 1, to.next + 1}
	}
	return changes
}

func aroundAnchors(old, next []int) (kept []pair) {
	from := pair{}
	for _, to := range append(anchors(old, next), pair{len(old), len(next)}) {
		a, b := old[from.old:to.old], next[from.next:to.next]
		between, found := shortest(a, b)
		if !found {
			between = commonEnds(a, b)
		}
		for _, p := range between {
			kept = append(kept, pair{from.old + p.old, from.next + p.next})
		}
		kept, from = append(kept, to), pair{to.old + 1, to.next + 1}
	}
	return kept[:len(kept)-1] // the end is no line
}

// shortest returns the most lines that can stay, by Myers' algorithm, unless that takes more than maxEdits.
func shortest(old, next []int) (kept []pair, found bool) {
	if len(old) == 0 || len(next) == 0 {
		return nil, true
	}
	// reached[d][i] is how many old lines a path has passed after d edits, of which i are removals.
	var reached [][]int
	for d := 0; d <= maxEdits; d++ {
		reached = append(reached, make([]int, d+1))
		for i := range d + 1 {
			x, _ := afterEdit(reached, d, i)
			y := x + d - 2*i
			for x < len(old) && y < len(next) && old[x] == next[y] {
				x, y = x+1, y+1
			}
			reached[d][i] = x
			if x == len(old) && y == len(next) {
				return retrace(reached, i), true
			}
		}
	}
	return nil, false
}

// afterEdit returns where the last edit of a path leaves it, and the removals that it had made before.
func afterEdit(reached [][]int, d, i int) (x, removals int) {
	switch {
	case d == 0:
		return 0, 0
	case i == 0 || i < d && reached[d-1][i-1] < reached[d-1][i]:
		return reached[d-1][i], i
	}
	return reached[d-1][i-1] + 1, i - 1
}

func retrace(reached [][]int, i int) (kept []pair) {
	for d := len(reached) - 1; d >= 0; d-- {
		start, earlier := afterEdit(reached, d, i)
		for x := reached[d][i] - 1; x >= start; x-- {
			kept = append(kept, pair{x, x + d - 2*i})
		}
		i = earlier
	}
	slices.Reverse(kept)
	return kept
}

// anchors returns the most lines that occur once on each side and keep their order.
func anchors(old, next []int) []pair {
	inOld, inNext := placesOfUnique(old), placesOfUnique(next)
	type link struct {
		pair
		earlier *link
	}
	var chains []*link // of each length, the one that ends soonest
	for i, id := range old {
		j, ok := inNext[id]
		if !ok || j < 0 || inOld[id] < 0 {
			continue
		}
		l := &link{pair: pair{i, j}}
		length := sort.Search(len(chains), func(n int) bool { return chains[n].next > j })
		if length > 0 {
			l.earlier = chains[length-1]
		}
		if length == len(chains) {
			chains = append(chains, nil)
		}
		chains[length] = l
	}
	if chains == nil {
		return nil
	}
	var longest []pair
	for l := chains[len(chains)-1]; l != nil; l = l.earlier {
		longest = append(longest, l.pair)
	}
	slices.Reverse(longest)
	return longest
}

// placesOfUnique has -1 for a line that is repeated.
func placesOfUnique(ids []int) map[int]int {
	places := make(map[int]int, len(ids))
	for i, id := range ids {
		if _, seen := places[id]; seen {
			i = -1
		}
		places[id] = i
	}
	return places
}

func commonEnds(old, next []int) (kept []pair) {
	head, tail, most := 0, 0, min(len(old), len(next))
	for ; head < most && old[head] == next[head]; head++ {
		kept = append(kept, pair{head, head})
	}
	for head+tail < most && old[len(old)-1-tail] == next[len(next)-1-tail] {
		tail++
	}
	for ; tail > 0; tail-- {
		kept = append(kept, pair{len(old) - tail, len(next) - tail})
	}
	return kept
}
