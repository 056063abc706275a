package extensions

// Pause keeps an extension from changing what the files of its Folder mean, until resume is called.
type Pause func() (resume func())

// OnBackup adds a pause, for an extension whose files change outside the commits of the store. A backup takes the Folder's files
// by hard links during the pause, so a file may be added, extended, replaced or removed afterwards, but not overwritten in place.
func (h *Hooks) OnBackup(pause Pause) { h.set.Pauses = append(h.set.Pauses, pause) }
