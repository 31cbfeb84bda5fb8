package acl

import (
	"slices"
	"testing"

	"github.com/notewire/notewire/note"
)

func state(path string, subgraphs ...string) *note.State {
	return &note.State{Path: path, Subgraphs: subgraphs}
}

func reader(class Class, own, scope, public *Access) *Reader {
	return &Reader{Class: class, Own: own, Scope: scope, Public: public}
}

func TestOnlyARuleMakesANoteReadable(t *testing.T) {
	own := Compile(Rules{Subgraphs: []string{"team"}, Read: []string{"docs/**"}, Write: []string{"drafts/*.md"}})
	public := Compile(Rules{Read: []string{"blog/**"}})
	user := reader(User, own, Everything, public)
	token := reader(ScopedToken, own, Compile(Rules{Read: []string{"vault/**"}, Write: []string{"**"}}), public)
	narrowToken := reader(ScopedToken, own, Compile(Rules{Read: []string{"vault/**"}}), public)
	anonymous := reader(Anonymous, Nothing, Everything, public)
	for _, c := range []struct {
		state *note.State
		want  []*Reader
	}{
		{state("docs/a.md"), []*Reader{user, token}},
		{state("drafts/a.md"), []*Reader{user, token}},
		{state("drafts/deep/a.md"), nil},
		{state("Docs/a.md"), nil},
		{state("docs.md"), nil},
		{state("vault/a.md"), nil},
		{state("vault/a.md", "other", "team"), []*Reader{user, token, narrowToken}},
		{state("blog/a.md"), []*Reader{user, token, narrowToken, anonymous}},
	} {
		for i, r := range []*Reader{user, token, narrowToken, anonymous} {
			if got := r.CanRead(c.state); got != slices.Contains(c.want, r) {
				t.Errorf("reader %d, %v: CanRead = %v", i, c.state, got)
			}
			reached := slices.ContainsFunc(slices.Collect(c.state.Keys()), func(key note.Key) bool { return slices.Contains(r.Reach(), key) })
			if r.CanRead(c.state) && !reached {
				t.Errorf("reader %d can read %v outside its reach %v", i, c.state, r.Reach())
			}
		}
	}
}

func TestAScopedTokenNeedsItsScopeAndItsMinter(t *testing.T) {
	minter := Compile(Rules{Subgraphs: []string{"a", "b"}, Write: []string{"a/**", "b/**"}, Kbs: []string{"a", "b"}})
	scope := Compile(Rules{Subgraphs: []string{"b", "c"}, Write: []string{"b/**", "c/**"}, Kbs: []string{"b", "c"}})
	token := reader(ScopedToken, minter, scope, Compile(Rules{Subgraphs: []string{"a", "c"}}))
	for name, want := range map[string]bool{"a": false, "b": true, "c": false} {
		if token.CanWrite(name+"/x.md") != want || token.CanShare(name) != want || token.CanUse(name) != want {
			t.Errorf("%s: want %v for writing, sharing and the kb", name, want)
		}
	}
	if fromKey := reader(ScopedToken, Everything, scope, Nothing); fromKey.CanManage() || fromKey.CanMint() || fromKey.ReadsAll() {
		t.Error("a key's token has the key's powers")
	}
}

func TestRulesThatSayTheSameHaveOneDigest(t *testing.T) {
	digest := func(rules Rules) string {
		clean, err := rules.Clean(note.DefaultLimits())
		if err != nil {
			t.Fatal(err)
		}
		return Compile(clean).Digest()
	}
	base := digest(Rules{Subgraphs: []string{"a", "b"}, Read: []string{"x/**"}})
	if digest(Rules{Subgraphs: []string{"B", " a", "b"}, Read: []string{"x/**", "x/**"}, Write: []string{}}) != base {
		t.Error("order, case or repeats changed the digest")
	}
	if digest(Rules{Subgraphs: []string{"a", "b"}, Write: []string{"x/**"}}) == base {
		t.Error("a write glob has the digest of a read glob")
	}
}
