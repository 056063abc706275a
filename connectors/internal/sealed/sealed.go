// Package sealed keeps other modules from implementing a public interface, which can then gain methods.
package sealed

// Interface is embedded in the interface.
type Interface interface{ sealed() }

// Mark is embedded in what implements it.
type Mark struct{}

func (Mark) sealed() {}
