package graph

import (
	"context"

	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/graph/model"
	"github.com/notewire/notewire/internal/auth"
	"github.com/notewire/notewire/internal/sse"
	"github.com/notewire/notewire/internal/store"
	"github.com/notewire/notewire/internal/watch"
	"github.com/notewire/notewire/note"
)

func watchModel(w *store.Watch, err error) (*model.Watch, error) {
	if err != nil || w == nil {
		return nil, err
	}
	described := &model.Watch{
		Stored: w, ID: w.ID, Name: w.Name, Owner: w.Owner.Name, Status: w.Status, Reason: orNil(w.Reason),
		Filter: w.Filter, Events: w.Events, Kb: orNil(w.Kb), DebounceSeconds: w.DebounceSeconds, Cadence: w.Cadence,
		Webhook: orNil(w.Webhook), Checkpoint: w.Checkpoint,
	}
	if w.Status == note.WatchActive {
		described.DueAt = orNil(w.DueAt)
	}
	if w.Where != nil {
		described.Where = w.Where
	}
	for _, user := range w.Users {
		described.Users = append(described.Users, user.Name)
	}
	return described, nil
}

func fireModels(fires []watch.Fire, err error) ([]*model.Fire, error) {
	described := make([]*model.Fire, len(fires))
	for i, f := range fires {
		described[i] = &model.Fire{
			ID: f.ID, At: f.At, WatchID: f.WatchID, WatchName: f.Watch.Name, Owner: f.Watch.Owner.Name, Kb: orNil(f.Watch.Kb),
			Status: f.Status, Reason: orNil(f.Reason), Attempts: f.Attempts, NextAttemptAt: orNil(f.NextAttemptAt),
			Changes: f.Changes, Truncated: f.Truncated, Reset: f.Reset,
		}
	}
	return described, err
}

func (r queryResolver) Watches(ctx context.Context, all bool) ([]*model.Watch, error) {
	stored, err := r.Resolver.Watches.List(ctx, auth.FromContext(ctx), all)
	watches := make([]*model.Watch, len(stored))
	for i, w := range stored {
		watches[i], _ = watchModel(w, nil)
	}
	return watches, err
}

func (r queryResolver) Watch(ctx context.Context, id string) (*model.Watch, error) {
	return watchModel(r.Resolver.Watches.Get(ctx, auth.FromContext(ctx), id))
}

func (r queryResolver) Inbox(ctx context.Context, first int) ([]*model.Fire, error) {
	return fireModels(r.Resolver.Watches.Inbox(ctx, auth.FromContext(ctx), r.pageSize(ctx, "first", first)))
}

func (r queryResolver) MutedSenders(ctx context.Context) ([]string, error) {
	return r.Resolver.Watches.Muted(ctx, auth.FromContext(ctx))
}

func (r queryResolver) Webhooks(ctx context.Context) ([]*model.Webhook, error) {
	stored, err := r.Resolver.Watches.Webhooks(ctx, auth.FromContext(ctx))
	hooks := make([]*model.Webhook, len(stored))
	for i, hook := range stored {
		hooks[i] = &model.Webhook{Name: hook.Name, URL: orNil(hook.URL), CreatedAt: hook.CreatedAt}
	}
	return hooks, err
}

func (r mutationResolver) CreateWatch(ctx context.Context, input watch.Input) (*model.Watch, error) {
	return watchModel(r.Watches.Create(ctx, auth.FromContext(ctx), input))
}

func (r mutationResolver) EnableWatch(ctx context.Context, id string, reason *string) (*model.Watch, error) {
	return watchModel(r.Watches.Enable(ctx, auth.FromContext(ctx), id, orZero(reason)))
}

func (r mutationResolver) DisableWatch(ctx context.Context, id string, reason *string) (*model.Watch, error) {
	return watchModel(r.Watches.Disable(ctx, auth.FromContext(ctx), id, orZero(reason)))
}

func (r mutationResolver) DeleteWatch(ctx context.Context, id string) (bool, error) {
	return r.Watches.Delete(ctx, auth.FromContext(ctx), id)
}

func (r mutationResolver) MuteSender(ctx context.Context, name string) (bool, error) {
	return r.Watches.Mute(ctx, auth.FromContext(ctx), name)
}

func (r mutationResolver) UnmuteSender(ctx context.Context, name string) (bool, error) {
	return r.Watches.Unmute(ctx, auth.FromContext(ctx), name)
}

func (r mutationResolver) CreateWebhook(ctx context.Context, name, url string) (*auth.Issued, error) {
	return r.Watches.CreateWebhook(ctx, auth.FromContext(ctx), name, url)
}

func (r mutationResolver) TestWebhook(ctx context.Context, name string) (*model.WebhookTest, error) {
	whyNot, err := r.Watches.TestWebhook(ctx, auth.FromContext(ctx), name)
	return &model.WebhookTest{Delivered: whyNot == "", Reason: orNil(whyNot)}, err
}

func (r mutationResolver) DeleteWebhook(ctx context.Context, name string) (bool, error) {
	return r.Watches.DeleteWebhook(ctx, auth.FromContext(ctx), name)
}

func (r subscriptionResolver) LiveInbox(ctx context.Context, first int) (<-chan []*model.Fire, error) {
	return subscribe[[]*model.Fire](ctx, r.Resolver, func(_ string, wake func()) (sse.Source, error) {
		inbox, err := r.Watches.FollowInbox(ctx, auth.FromContext(ctx), r.pageSize(ctx, "first", first), wake)
		return inboxSource{inbox}, err
	})
}

// inboxSource makes an event of each new state of an inbox.
type inboxSource struct{ *watch.LiveInbox }

func (s inboxSource) Drain(ctx context.Context, _ bool, send func(sse.Event) error) error {
	fires, err := s.Next(ctx)
	if fires == nil {
		return err
	}
	described, _ := fireModels(fires, nil)
	return send(sse.Event{Value: described})
}

type watchResolver struct{ *Resolver }

// Watch returns the resolvers of a watch's fields.
func (r *Resolver) Watch() exec.WatchResolver { return watchResolver{r} }

func (r watchResolver) Lag(ctx context.Context, w *model.Watch) (*int, error) {
	// Counting reads the feed.
	if err := spendShare(ctx, 256); err != nil {
		return nil, err
	}
	lag, err := r.Watches.Lag(ctx, w.Stored)
	if note.CodeOf(err) != "" {
		// What stops a watch, such as a kb that is down, must not stop it being listed.
		return nil, nil //nolint:nilerr // The field is null then.
	}
	return &lag, err
}

func (r watchResolver) PendingFires(ctx context.Context, w *model.Watch) (int, error) {
	return r.Watches.PendingFires(ctx, w.Stored)
}

func (r watchResolver) Fires(ctx context.Context, w *model.Watch, first int) ([]*model.Fire, error) {
	fires, err := fireModels(r.Watches.Fires(ctx, auth.FromContext(ctx), w.Stored, r.pageSize(ctx, "first", first)))
	if err != nil {
		return nil, err
	}
	// The cost of a query cannot tell how many watches it lists.
	bytes := 0
	for _, f := range fires {
		for i := range f.Changes {
			bytes += changeBytes + len(f.Changes[i].Path)
		}
	}
	return fires, spend(ctx, bytes)
}

// changeBytes is about what a change takes in an answer, besides its path.
const changeBytes = 200

func (r watchResolver) Log(ctx context.Context, w *model.Watch) ([]*model.WatchLogEntry, error) {
	stored, err := r.Watches.Log(ctx, w.Stored)
	entries := make([]*model.WatchLogEntry, len(stored))
	for i, entry := range stored {
		entries[i] = &model.WatchLogEntry{At: entry.At, Action: entry.Action, Actor: orNil(entry.Actor), Reason: orNil(entry.Reason)}
	}
	return entries, err
}
