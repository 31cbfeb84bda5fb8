package note

// Limits bounds what one caller can ask for. The tags make each a flag of `serve`.
type Limits struct {
	MaxNoteBytes            int `help:"Largest note."`
	MaxFrontMatterBytes     int `help:"Largest front matter."`
	MaxPathBytes            int `help:"Longest path or glob."`
	MaxRequestBytes         int `help:"Largest request body."`
	MaxEdits                int `help:"Most edits in one call."`
	MaxPageRows             int `help:"Most rows in one page."`
	MaxPageBytes            int `help:"Note text after which a page ends."`
	MaxPatterns             int `help:"Most entries in one filter or access."`
	MaxWaitSeconds          int `help:"Longest long-poll."`
	MaxQueryBytes           int `help:"Largest GraphQL document."`
	MaxQueryTokens          int `help:"Most tokens in a GraphQL document."`
	MaxQueryDepth           int `help:"Deepest GraphQL selection."`
	MaxQueryCost            int `help:"Most fields that one operation may return."`
	MaxStreamsPerCredential int `help:"Most open streams and parked polls for one credential."`
	MaxStreams              int `help:"Most open streams and parked polls in all."`
}

// DefaultLimits returns the limits of a hub that was started without flags.
func DefaultLimits() Limits {
	return Limits{
		MaxNoteBytes:            10 << 20,
		MaxFrontMatterBytes:     256 << 10,
		MaxPathBytes:            1024,
		MaxRequestBytes:         32 << 20,
		MaxEdits:                1000,
		MaxPageRows:             1000,
		MaxPageBytes:            16 << 20,
		MaxPatterns:             100,
		MaxWaitSeconds:          55,
		MaxQueryBytes:           64 << 10,
		MaxQueryTokens:          10_000,
		MaxQueryDepth:           20,
		MaxQueryCost:            250_000,
		MaxStreamsPerCredential: 2000,
		MaxStreams:              50_000,
	}
}

// CheckLimit refuses a quantity past a limit, and names the flag that sets it.
func CheckLimit(what string, got, limit int, flag string) error {
	if got <= limit {
		return nil
	}
	return Errorf(LimitExceeded, "%s is %d, over the limit of %d; stay within it, or start the hub with a higher --%s",
		what, got, limit, flag).With("limit", flag)
}

// CheckRows refuses a page size that is below one or past the limit.
func (l Limits) CheckRows(argument string, rows int) error {
	if rows < 1 {
		return Errorf(BadInput, "%s is %d; ask for at least 1", argument, rows)
	}
	return CheckLimit(argument, rows, l.MaxPageRows, "max-page-rows")
}
