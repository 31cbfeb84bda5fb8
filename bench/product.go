package main

import "encoding/json"

// A product is a kind of server.
type product struct {
	name   string
	source string // the folder of its main package
	// unordered means that it promises no order, so disorder is only reported.
	unordered bool
}

var (
	notewire   = &product{name: "notewire", source: ".."}
	centrifuge = &product{name: "centrifuge", source: "peers/centrifuge"}
	pocketbase = &product{name: "pocketbase", source: "peers/pocketbase", unordered: true}
	products   = []*product{notewire, centrifuge, pocketbase}
)

// start runs the contender's product on a fresh data folder. With content, its
// streams carry each note's title and text.
func (r *run) start(content bool) (server, error) {
	switch r.product {
	case centrifuge:
		return r.startCentrifuge(content)
	case pocketbase:
		return r.startPocketBase(content)
	}
	h, err := r.startHub()
	if err == nil {
		h.content = content
	}
	return h, err
}

// A server is what the compared scenarios need of every product.
type server interface {
	// addReaders returns n tokens. Reader i sees the shared folder and own folder i.
	addReaders(n int) ([]string, error)
	subscribe(token string) (*stream, error)
	write(note) error
	restart() error
	pid() int
}

// An archive is a server that keeps its notes.
type archive interface {
	server
	store([]note) error
	// catchUp reads, page by page, all that was written since addReaders.
	catchUp(token string, content bool, into *tally) error
}

// encode is json.Marshal for values that cannot fail.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// object is a JSON object.
type object = map[string]any
