package model

import "github.com/notewire/notewire/internal/ask"

// Questions and answers.
type (
	AnswerPage = ask.Page
	Answer     = ask.Answer
)
