package graph

import (
	"context"

	"github.com/notewire/notewire/acl"
	"github.com/notewire/notewire/graph/model"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/note"
)

func (r queryResolver) Viewer(ctx context.Context) (*model.Viewer, error) {
	reader, err := auth.FromContext(ctx).Reader(ctx)
	if err != nil {
		return nil, err
	}
	return &model.Viewer{Class: reader.Class, Name: orNil(reader.Name), Access: reader.Access(), ID: reader.ID, HubID: r.Auth.HubID()}, nil
}

func (r queryResolver) Users(ctx context.Context) ([]*auth.Principal, error) {
	return r.Auth.Users(ctx, auth.FromContext(ctx))
}

func (r queryResolver) Credentials(ctx context.Context) ([]*model.CredentialInfo, error) {
	stored, err := r.Auth.Credentials(ctx, auth.FromContext(ctx))
	credentials := make([]*model.CredentialInfo, len(stored))
	for i, c := range stored {
		credentials[i] = &model.CredentialInfo{ID: c.ID, Name: c.Name, Kind: model.CredentialKind(c.Kind), CreatedAt: c.CreatedAt, ExpiresAt: orNil(c.ExpiresAt)}
	}
	return credentials, err
}

func (r queryResolver) PublicAccess(ctx context.Context) (*acl.Access, error) {
	return r.Auth.PublicAccess(ctx, auth.FromContext(ctx))
}

func (r queryResolver) Readers(ctx context.Context, path string) ([]*auth.NoteReader, error) {
	session := auth.FromContext(ctx)
	if _, err := session.Manager(ctx); err != nil {
		return nil, err
	}
	entry, err := r.Hub.Note(ctx, session, path)
	if err != nil {
		return nil, err
	}
	if entry == nil {
		return nil, note.Missing(path)
	}
	return pointers(r.Auth.Readers(ctx, session, &entry.State))
}

func (r mutationResolver) CreateAPIKey(ctx context.Context, name string) (*auth.Issued, error) {
	return r.Auth.CreateAPIKey(ctx, auth.FromContext(ctx), name)
}

func (r mutationResolver) CreateUser(ctx context.Context, name string, access *acl.Rules, admin bool) (*auth.Principal, error) {
	return r.Auth.CreateUser(ctx, auth.FromContext(ctx), name, orZero(access), admin)
}

func (r mutationResolver) SetUserAccess(ctx context.Context, name string, access acl.Rules) (*auth.Principal, error) {
	return r.Auth.SetUserAccess(ctx, auth.FromContext(ctx), name, access)
}

func (r mutationResolver) SetUserAdmin(ctx context.Context, name string, admin bool) (*auth.Principal, error) {
	return r.Auth.SetUserAdmin(ctx, auth.FromContext(ctx), name, admin)
}

func (r mutationResolver) RemoveUser(ctx context.Context, name string) (bool, error) {
	return r.Auth.RemoveUser(ctx, auth.FromContext(ctx), name)
}

func (r mutationResolver) CreatePersonalToken(ctx context.Context, user string) (*auth.Issued, error) {
	return r.Auth.CreatePersonalToken(ctx, auth.FromContext(ctx), user)
}

func (r mutationResolver) CreateSignInLink(ctx context.Context, user string) (string, error) {
	code, err := r.Auth.CreateSignInCode(ctx, auth.FromContext(ctx), user)
	return auth.SignInLink(r.PublicURL, code), err
}

func (r mutationResolver) CreateScopedToken(ctx context.Context, access acl.Rules, ttlSeconds int) (string, error) {
	return r.Auth.CreateScopedToken(ctx, auth.FromContext(ctx), access, ttlSeconds)
}

func (r mutationResolver) SetPublicAccess(ctx context.Context, access acl.Rules) (*acl.Access, error) {
	return r.Auth.SetPublicAccess(ctx, auth.FromContext(ctx), access)
}

func (r mutationResolver) RevokeCredential(ctx context.Context, id string) (bool, error) {
	return r.Auth.Revoke(ctx, auth.FromContext(ctx), id)
}
