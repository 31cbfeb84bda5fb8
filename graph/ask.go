package graph

import (
	"context"

	"github.com/notewire/notewire/graph/exec"
	"github.com/notewire/notewire/internal/ask"
	"github.com/notewire/notewire/internal/auth"
)

func (r *Resolver) asking() ask.Service { return ask.Service{Hub: r.Hub, Kbs: r.Kbs} }

func (r mutationResolver) Ask(ctx context.Context, path, question string, answer, kb *string) (string, error) {
	return r.asking().Ask(ctx, auth.FromContext(ctx), ask.Exchange{Path: path, Answer: orZero(answer), Kb: orZero(kb)}, question)
}

func (r queryResolver) Answers(ctx context.Context, path, cursor string, answer, kb *string, waitSeconds int) (*ask.Page, error) {
	exchange := ask.Exchange{Path: path, Answer: orZero(answer), Kb: orZero(kb)}
	return r.asking().Wait(ctx, auth.FromContext(ctx), exchange, cursor, assumedPageRows, waitSeconds)
}

type answerPageResolver struct{}

// AnswerPage returns the resolvers of a page of answers.
func (*Resolver) AnswerPage() exec.AnswerPageResolver { return answerPageResolver{} }

func (answerPageResolver) Answers(ctx context.Context, page *ask.Page) ([]*ask.Answer, error) {
	bytes := 0
	for _, answer := range page.Answers {
		bytes += len(answer.Text)
	}
	return pointers(page.Answers, spend(ctx, bytes))
}
