package extensions

import "strings"

// claim is the leading keywords of a statement that an extension's parser takes.
type claim struct{ extension, keywords string }

// covers reports whether every statement that begins with the other's keywords begins with c's.
func (c claim) covers(other claim) bool { return strings.HasPrefix(other.keywords+" ", c.keywords+" ") }

// claim logs each earlier extension whose statements this one now sees first. One that only narrows an earlier claim,
// as DESCRIBE HISTORY does DESCRIBE, leaves both usable, and is no conflict.
func (h *Hooks) claim(keywords string) string {
	added := claim{h.info.Name, strings.ToUpper(strings.Join(strings.Fields(keywords), " "))}
	for _, earlier := range h.set.claims {
		if earlier.extension != added.extension && added.covers(earlier) {
			h.host.Log.Info("two extensions claim a statement, and the winner is asked first",
				"keywords", earlier.keywords, "winner", added.extension, "over", earlier.extension)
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
