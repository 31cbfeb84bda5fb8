package graph

import (
	"context"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/federation"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/hub"
)

func (r queryResolver) Peers(ctx context.Context) ([]*auth.Principal, error) {
	return r.Auth.Peers(ctx, auth.FromContext(ctx))
}

func (r queryResolver) PeerPreview(ctx context.Context, name string, first int, after *string) (*hub.List, error) {
	peer, err := r.Auth.AsPeer(ctx, auth.FromContext(ctx), name)
	if err != nil {
		return nil, err
	}
	return r.Hub.Notes(ctx, peer, hub.ListQuery{First: r.pageSize(ctx, "first", first), After: orZero(after)})
}

func (r mutationResolver) InvitePeer(ctx context.Context, name string, access acl.Rules) (*federation.Invite, error) {
	return r.invite(r.Auth.InvitePeer(ctx, auth.FromContext(ctx), name, access))
}

func (r mutationResolver) RotatePeer(ctx context.Context, name string) (*federation.Invite, error) {
	return r.invite(r.Auth.RotatePeer(ctx, auth.FromContext(ctx), name))
}

func (r *Resolver) invite(issued *auth.Issued, err error) (*federation.Invite, error) {
	if err != nil {
		return nil, err
	}
	return &federation.Invite{URL: r.PublicURL + "/peer/graphql", Audience: r.Auth.HubID(), Kid: issued.ID, Secret: issued.Secret}, nil
}

func (r mutationResolver) SetPeerAccess(ctx context.Context, name string, access acl.Rules) (*acl.Access, error) {
	return r.Auth.SetPeerAccess(ctx, auth.FromContext(ctx), name, access)
}

func (r mutationResolver) RevokePeer(ctx context.Context, name string) (bool, error) {
	return r.Auth.RevokePeer(ctx, auth.FromContext(ctx), name)
}
