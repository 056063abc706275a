package extensions

import "strings"

// claim is the leading keywords of a statement that an extension's parser takes.
type claim struct{ extension, keywords string }

// overlaps reports whether some statement begins with the keywords of both.
func (c claim) overlaps(other claim) bool {
	a, b := c.keywords+" ", other.keywords+" "
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// claim logs each earlier extension whose statements this one now sees first.
func (h *Hooks) claim(keywords string) string {
	added := claim{h.info.Name, strings.ToUpper(strings.Join(strings.Fields(keywords), " "))}
	for _, earlier := range h.set.claims {
		if earlier.extension != added.extension && earlier.overlaps(added) {
			h.host.Log.Info("two extensions claim a statement, and the winner is asked first",
				"keywords", max(added.keywords, earlier.keywords), "winner", added.extension, "over", earlier.extension)
		}
	}
	h.set.claims = append(h.set.claims, added)
	return added.keywords
}

// own notes a thing of which there can be only one, and logs whose it was before.
func (h *Hooks) own(thing string) {
	h.note(thing)
	earlier, taken := h.set.owners[thing]
	if !taken && h.host.Builtin(thing) {
		earlier, taken = "the built-in one", true
	}
	if taken {
		h.host.Log.Warn("an extension replaces "+thing, "winner", h.info.Name, "over", earlier)
	}
	h.set.owners[thing] = h.info.Name
}
