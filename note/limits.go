package note

import (
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// Limits bounds what one caller can ask for. The tags make each a flag of `serve`.
type Limits struct {
	MaxNoteBytes            int `default:"10485760" help:"Largest note."`
	MaxFrontMatterBytes     int `default:"262144" help:"Largest front matter."`
	MaxPathBytes            int `default:"1024" help:"Longest path or glob."`
	MaxRequestBytes         int `default:"33554432" help:"Largest request body."`
	MaxEdits                int `default:"1000" help:"Most edits in one call."`
	MaxPageRows             int `default:"1000" help:"Most rows in one page."`
	MaxPageBytes            int `default:"16777216" help:"Note text after which a page ends."`
	MaxPatterns             int `default:"100" help:"Most entries in one filter or access."`
	MaxWaitSeconds          int `default:"55" help:"Longest long-poll."`
	MaxQueryBytes           int `default:"65536" help:"Largest GraphQL document."`
	MaxQueryTokens          int `default:"10000" help:"Most tokens in a GraphQL document."`
	MaxQueryDepth           int `default:"20" help:"Deepest GraphQL selection."`
	MaxQueryCost            int `default:"250000" help:"Most fields that one operation may return."`
	MaxConsumers            int `default:"100" help:"Most named consumers for one reader."`
	MaxWatches              int `default:"100" help:"Most watches for one user or API key."`
	MaxStreamsPerCredential int `default:"2000" help:"Most open streams and parked polls for one credential."`
	MaxStreams              int `default:"50000" help:"Most open streams and parked polls in all."`
}

// DefaultLimits returns the limits of a hub that was started without flags.
func DefaultLimits() Limits {
	var limits Limits
	for field, value := range reflect.ValueOf(&limits).Elem().Fields() {
		number, _ := strconv.ParseInt(field.Tag.Get("default"), 10, 64)
		value.SetInt(number)
	}
	return limits
}

// Check refuses a limit that nothing could stay within.
func (l Limits) Check() error {
	for field, value := range reflect.ValueOf(l).Fields() {
		if value.Int() < 1 {
			flag := strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(field.Name, "-$0"))
			return Errorf(BadInput, "-%s is %d; give at least 1", flag, value.Int())
		}
	}
	return nil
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
