package client

import "testing"

func TestEndlessEmptyPagesAreSlowedDown(t *testing.T) {
	var pace Pacer
	blank := Progress{Moved: true, Empty: true, HasMore: true}
	for i := range toleratedBlanks + 10 {
		if pause, _ := pace.Paged(blank); (pause > 0) != (i >= toleratedBlanks) {
			t.Fatalf("the pause after page %d is %v", i, pause)
		}
	}
	for _, page := range []Progress{{Moved: true, HasMore: true}, blank} {
		if pause, _ := pace.Paged(page); pause > 0 {
			t.Errorf("once a change has come, %+v still costs %v", page, pause)
		}
	}
}
