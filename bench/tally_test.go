package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The benchmark's figures are worth only as much as this check.
func TestTallyAcceptsOnlyEveryChangeInOrder(t *testing.T) {
	var l ledger
	var changes []string
	for i := range 4 {
		_, n := l.next(func(number int) string { return []string{shared, "private"}[number/3] }, noteBytes)
		changes = append(changes, fmt.Sprintf(`{"path":%q,"versionId":"%d"}`, n.Path, 99+i))
	}
	for name, c := range map[string]struct {
		got  []int
		good bool
	}{
		"all":      {[]int{0, 1, 2}, true},
		"lost":     {[]int{0, 2}, false},
		"repeated": {[]int{0, 1, 1}, false},
		"swapped":  {[]int{0, 2, 1}, false},
		"leaked":   {[]int{0, 1, 2, 3}, false},
		"replaced": {[]int{0, 1, 3}, false},
	} {
		var input strings.Builder
		for _, i := range c.got {
			input.WriteString(changes[i])
		}
		for size := 1; size <= input.Len(); size++ {
			var got tally
			for read := range slices.Chunk([]byte(input.String()), size) {
				got.scan(read)
			}
			if err := got.check(l.in(shared), true); (err == nil) != c.good {
				t.Fatalf("%s, in reads of %d bytes: %v", name, size, err)
			}
		}
	}
}
