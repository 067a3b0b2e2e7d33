package plan

import (
	"cmp"
	"slices"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// graph has, for each input, those that it depends on.
type graph map[int][]int

// declared returns the dependencies among the chosen inputs. Those on other objects are left out.
func declared(inputs []core.Input, chosen []int, orderOf func(int) core.Order) graph {
	places, g := index(inputs, chosen), graph{}
	for _, i := range chosen {
		for _, key := range orderOf(i).DependsOn {
			if dependency, ok := places[key]; ok {
				g[i] = append(g[i], dependency)
			}
		}
	}
	return g
}

// index finds the chosen inputs by their identity. Of two with one name, the first counts.
func index(inputs []core.Input, chosen []int) map[core.Key]int {
	places := make(map[core.Key]int, len(chosen))
	for _, i := range slices.Backward(chosen) {
		places[core.KeyOf(inputs[i].Ref)] = i
	}
	return places
}

// cycle returns some inputs of which each depends on the next, and the last on the first. It returns nil if there are none.
func (g graph) cycle(chosen []int) []int {
	const onPath, cleared = 1, 2
	var path []int
	states := map[int]int{}
	var visit func(int) []int
	visit = func(i int) []int {
		switch states[i] {
		case onPath:
			return path[slices.Index(path, i):]
		case cleared:
			return nil
		}
		states[i], path = onPath, append(path, i)
		for _, dependency := range g[i] {
			if found := visit(dependency); found != nil {
				return found
			}
		}
		states[i], path = cleared, path[:len(path)-1]
		return nil
	}
	for _, i := range chosen {
		if found := visit(i); found != nil {
			return found
		}
	}
	return nil
}

// ranked groups the chosen inputs by a number, the lowest first.
func ranked(chosen []int, rank func(int) int) [][]int {
	groups := core.GroupBy(chosen, rank)
	slices.SortFunc(groups, func(a, b []int) int { return cmp.Compare(rank(a[0]), rank(b[0])) })
	return groups
}
