package regex

import (
	"strings"
	"unicode/utf8"
)

// divide gives the groups in n their parts of a text that the automaton of n matches.
// It fails, and leaves those groups unset, if no division satisfies the back references.
func (re *Regexp) divide(n *node, start, end int) bool {
	if n.flags&(hasGroup|hasBackref) == 0 {
		return true
	}
	switch n.kind {
	case kindBackref:
		return re.repeatsGroup(n, re.text[start:end])
	case kindRepeat:
		return re.divideRepeat(n, start, end)
	case kindAlternation:
		for _, child := range n.children {
			if re.spans(child, start, end) && re.divide(child, start, end) {
				return true
			}
		}
		return false
	}
	if len(n.children) == 2 {
		return re.dividePair(n.children[0], n.children[1], start, end)
	}
	ok := re.divide(n.children[0], start, end)
	if ok && n.kind == kindGroup {
		re.match[n.group] = Span{start, end}
	}
	return ok
}

func (re *Regexp) unset(n *node) {
	if n.flags&hasGroup == 0 {
		return
	}
	if n.kind == kindGroup {
		re.match[n.group].Start = -1
	}
	for _, child := range n.children {
		re.unset(child)
	}
}

func (re *Regexp) dividePair(left, right *node, start, end int) bool {
	for _, middle := range re.preferredEnds(left, start, end) {
		if re.spans(right, middle, end) && re.divide(left, start, middle) {
			if re.divide(right, middle, end) {
				return true
			}
			re.unset(left)
		}
	}
	return false
}

func (re *Regexp) repeatsGroup(n *node, text string) bool {
	span := re.match[n.target.group]
	if span.Start < 0 {
		return false
	}
	group := re.text[span.Start:span.End]
	if group == "" {
		return text == ""
	}
	if re.ignoreCase {
		group, text = strings.Map(lowerASCII, group), strings.Map(lowerASCII, text)
	}
	times := len(text) / len(group)
	return times >= n.min && (times <= n.max || n.max == unbounded) && text == strings.Repeat(group, times)
}

func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// round is one round of a repetition, with the ends that are still to be tried.
type round struct {
	start int
	ends  []int
}

// divideRepeat cuts the text into rounds, each as long or as short as the repeated node prefers.
// The groups keep their parts of the last round. A round is empty only if the minimum needs it.
func (re *Regexp) divideRepeat(n *node, start, end int) bool {
	child, least := n.children[0], max(n.min, 1)
	optional := n.min == 0 && start == end
	if optional && child.flags&prefersShorter != 0 {
		return true
	}
	// hopeless has the offsets from which the rest cannot be divided, after some number of rounds.
	hopeless := map[[2]int]bool{}
	key := func(at, done int) [2]int {
		if n.max == unbounded {
			done = min(done, least)
		}
		return [2]int{at, done}
	}
	rounds := []round{{start, re.preferredEnds(child, start, end)}}
	for len(rounds) > 0 && re.err == nil {
		re.watchContext()
		count := len(rounds)
		current := &rounds[count-1]
		if len(current.ends) == 0 {
			hopeless[key(current.start, count-1)], rounds = true, rounds[:count-1]
			continue
		}
		at := current.ends[0]
		current.ends = current.ends[1:]
		complete := at == end && count >= least
		needless := at == current.start && (count >= least || least-count < utf8.RuneCountInString(re.text[at:end]))
		if !complete && (at == end || needless || count == n.max || hopeless[key(at, count)]) {
			continue
		}
		if re.unset(child); !re.divide(child, current.start, at) {
			continue
		}
		if complete {
			return true
		}
		rounds = append(rounds, round{at, re.preferredEnds(child, at, end)})
	}
	re.unset(child)
	return optional
}
