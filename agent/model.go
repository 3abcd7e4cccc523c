package agent

import (
	"context"
	"encoding/json"
)

// Model is a language model. [OpenAI] is one for any chat-completions server.
type Model interface {
	Complete(context.Context, Request) (Reply, error)
}

// Request is all that a model is shown. It has no earlier turns: what they did is told in the prompt.
type Request struct {
	System, Prompt string
	Tools          []Tool
	// JSON asks for a reply that is a JSON object, of this Schema if there is one. The prompt asks for that too,
	// so a model may ignore both.
	JSON   bool
	Schema json.RawMessage
}

// Tool is a function that a model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Reply is what a model answers.
type Reply struct {
	Text  string
	Calls []ToolCall
	// CutOff says that it did not end by itself. Nothing of such a reply is used.
	CutOff bool
	// Usage is counted by pagelens if it is left zero.
	Usage Usage
}

// ToolCall is a call of a [Tool], with a JSON object of arguments.
type ToolCall struct{ Name, Arguments string }

// Usage is a count of tokens.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

func (u Usage) plus(other Usage) Usage { return Usage{u.Input + other.Input, u.Output + other.Output} }

// ModelError says that a model could not be reached, refused, gave up, or gave no reply that can be used.
type ModelError struct{ Reason, Advice string }

func (e *ModelError) Error() string { return e.Reason }

// Code is "not_applied".
func (e *ModelError) Code() string { return "not_applied" }

// Hint says what to try.
func (e *ModelError) Hint() string { return e.Advice }
