// Package seal marks the interfaces that only the gateway implements, so that a later release may add methods to them.
// To wrap one, or to fake one in a test, embed that interface in a struct.
package seal

// Interface is embedded in such an interface.
type Interface interface{ sealed() }

// Mark is embedded in the gateway's own implementations. Any other type that has it may stop compiling in a later release.
type Mark struct{}

func (Mark) sealed() {}
