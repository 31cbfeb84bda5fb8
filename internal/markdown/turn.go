package markdown

import "runtime"

// Rendering takes a few hundred times a text's size. A caller knows the size of the
// note that it asks for, but not of its embeds, so those are bounded here.
const largeEmbedBytes = 32 << 10

// embedTurns lets a few pages with large embeds be rendered at a time.
var embedTurns = make(chan struct{}, max(4, runtime.GOMAXPROCS(0)))

// awaitTurn holds up a page whose embeds have just become large. A page takes only
// one turn, so nested embeds never wait for each other.
func (p *page) awaitTurn() {
	if !p.hasTurn && p.embedBytes > largeEmbedBytes {
		embedTurns <- struct{}{}
		p.hasTurn = true
	}
}

func (p *page) endTurn() {
	if p.hasTurn {
		<-embedTurns
	}
}
