package auth

import (
	"context"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/note"
)

// NoteReader is someone who can read a note, and the rule that allows it.
type NoteReader struct {
	Class  acl.Class
	Name   *string
	Reason string
}

// Readers lists the public, users and peers whose own access allows a state.
func (s *Service) Readers(ctx context.Context, by *Session, state *note.State) ([]NoteReader, error) {
	public, err := s.PublicAccess(ctx, by)
	if err != nil {
		return nil, err
	}
	var readers []NoteReader
	add := func(class acl.Class, name *string, access *acl.Access) {
		if reason := access.Reason(state); reason != "" {
			readers = append(readers, NoteReader{Class: class, Name: name, Reason: reason})
		}
	}
	add(acl.Anonymous, nil, public)
	users, err := s.Users(ctx, by)
	if err != nil {
		return nil, err
	}
	for _, user := range users {
		if user.Admin {
			add(acl.Admin, &user.Name, acl.Everything)
		} else {
			add(acl.User, &user.Name, user.Access)
		}
	}
	peers, err := s.Peers(ctx, by)
	for _, peer := range peers {
		add(acl.Peer, &peer.Name, peer.Access)
	}
	return readers, err
}
