package watch

import "iter"

// index files members under terms.
type index[T any] map[term]members[T]

// members are mostly just one, which then needs no map.
type members[T any] struct {
	one  *T
	more map[*T]struct{}
}

// add takes a member that is not filed under the term yet.
func (x index[T]) add(t term, member *T) {
	m := x[t]
	switch {
	case m.one == nil:
		m.one = member
	case m.more == nil:
		m.more = map[*T]struct{}{member: {}}
	default:
		m.more[member] = struct{}{}
	}
	x[t] = m
}

func (x index[T]) remove(t term, member *T) {
	m := x[t]
	delete(m.more, member)
	if m.one == member {
		m.one = nil
		x[t] = m
	}
	if x.count(t) == 0 {
		delete(x, t)
	}
}

func (x index[T]) count(t term) int {
	m := x[t]
	if m.one == nil {
		return len(m.more)
	}
	return len(m.more) + 1
}

func (x index[T]) of(t term) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		m := x[t]
		if m.one != nil && !yield(m.one) {
			return
		}
		for member := range m.more {
			if !yield(member) {
				return
			}
		}
	}
}
