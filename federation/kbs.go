package federation

// Kbs is the remote knowledge bases that a hub reads from.
type Kbs struct{}
