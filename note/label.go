package note

// CleanLabel is CleanName for a name that is kept in lower case: a kb's or a topic's.
func CleanLabel(kind, raw string) (string, error) {
	name, err := CleanName(kind, raw)
	return Label(name), err
}
