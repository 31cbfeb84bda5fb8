package cli

import "time"

// troubleTeller returns a Report for client.Following and client.Retry. It tells
// of each trouble once, however many attempts it lasts.
func troubleTeller() func(trouble error, pause time.Duration) {
	var last string
	return func(trouble error, pause time.Duration) {
		switch {
		case trouble == nil:
			last = ""
			tell("notewire: connected again")
		case trouble.Error() == last:
		case pause == 0:
			tell("notewire: %v", trouble)
		default:
			last = trouble.Error()
			tell("notewire: will keep trying: %v", trouble)
		}
	}
}
