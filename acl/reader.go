package acl

import "github.com/notewire/notewire/note"

// Class is the kind of credential that a caller presented.
type Class string

// The credential classes.
const (
	APIKey      Class = "API_KEY"
	Admin       Class = "ADMIN"
	User        Class = "USER"
	ScopedToken Class = "SCOPED_TOKEN"
	Peer        Class = "PEER"
	Anonymous   Class = "ANONYMOUS"
)

// Reader is a caller and what it may do at one moment.
type Reader struct {
	Class Class
	Name  string
	// ID names the caller for saved state. It is never reused.
	ID string
	// Own is what was granted to the caller, or to a scoped token's minter.
	Own *Access
	// Scope is what a scoped token says, and Everything for other classes.
	Scope  *Access
	Public *Access
	// ChangedAt is the log position of the last change to any of that.
	ChangedAt int64
}

// ReadsAll reports whether every note is readable, whatever becomes of it.
func (r *Reader) ReadsAll() bool { return r.Own.All && r.Scope.All }

// CanRead reports whether a note in this state is readable.
func (r *Reader) CanRead(state *note.State) bool {
	return r.Own.reads(state) && r.Scope.reads(state) || r.Public.reads(state)
}

// CanWrite reports whether an edit may name this path.
func (r *Reader) CanWrite(path string) bool {
	return r.Class != Peer && r.Own.writes(path) && r.Scope.writes(path)
}

// CanShare reports whether the caller may add this subgraph to a note.
func (r *Reader) CanShare(subgraph string) bool {
	return r.Own.holds(subgraph) && r.Scope.holds(subgraph)
}

// CanUse reports whether the caller may read from the kb with this Label.
func (r *Reader) CanUse(kb string) bool {
	return r.Class != Peer && r.Own.uses(kb) && r.Scope.uses(kb)
}

// CanManage reports whether the caller may manage the hub.
func (r *Reader) CanManage() bool { return r.Class == APIKey || r.Class == Admin }

// CanMint reports whether the caller may make scoped tokens.
func (r *Reader) CanMint() bool { return r.CanManage() || r.Class == User }

// SeesActors reports whether the caller may learn who wrote something.
func (r *Reader) SeesActors() bool { return r.Class != Anonymous && r.Class != Peer }

// Access returns what to tell the caller of its own access.
func (r *Reader) Access() *Access {
	switch {
	case r.ReadsAll():
		return Everything
	case r.Class == ScopedToken:
		return Compile(r.Scope.Union(r.Public.Rules))
	}
	return Compile(r.Own.Union(r.Public.Rules))
}

// Reach bounds what the reader can read.
func (r *Reader) Reach() note.Reach {
	return append(r.Own.reach().Narrower(r.Scope.reach()), r.Public.reach()...)
}

// Fingerprint is equal for readers to whom every read gives the same answer.
func (r *Reader) Fingerprint() string {
	return string(r.Class) + " " + r.Own.digest + " " + r.Scope.digest + " " + r.Public.digest
}
