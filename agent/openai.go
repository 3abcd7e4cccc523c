package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/sashabaranov/go-openai"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// OpenAI is a model behind a chat-completions server: OpenAI's, Anthropic's, Gemini's, Ollama, vLLM or llama.cpp.
// It sends no temperature, token limit or tool choice, as each is refused or ignored by some of them.
type OpenAI struct {
	Model string
	// BaseURL is OpenAI's own if it is empty.
	BaseURL string
	Key     string
}

// FromEnvironment returns the model that PAGELENS_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY name. Pass os.Getenv.
func FromEnvironment(getenv func(name string) string) (*OpenAI, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	m := &OpenAI{get("PAGELENS_MODEL"), get("OPENAI_BASE_URL"), get("OPENAI_API_KEY")}
	base, err := url.Parse(m.base())
	switch {
	case m.Model == "":
		return nil, &pagelens.UsageError{Reason: "no model is configured", Advice: "set PAGELENS_MODEL to its name, and OPENAI_API_KEY; for a server other than OpenAI's, OPENAI_BASE_URL too"}
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, &pagelens.UsageError{Reason: "OPENAI_BASE_URL is not an http or https address", Advice: "write it like http://localhost:11434/v1"}
	case m.BaseURL == "" && m.Key == "":
		return nil, &pagelens.UsageError{Reason: "OPENAI_API_KEY is not set", Advice: "set it, or set OPENAI_BASE_URL to a server that needs no key"}
	}
	return m, nil
}

func (m *OpenAI) base() string {
	return strings.TrimSuffix(strings.TrimRight(cmp.Or(m.BaseURL, "https://api.openai.com/v1"), "/"), "/chat/completions")
}

// Complete implements [Model].
func (m *OpenAI) Complete(ctx context.Context, r Request) (Reply, error) {
	retrying := retryablehttp.NewClient()
	defer retrying.HTTPClient.CloseIdleConnections()
	retrying.Logger, retrying.RetryMax, retrying.RetryWaitMin = nil, 3, 500*time.Millisecond
	retrying.CheckRetry, retrying.ErrorHandler = worthRetrying, retryablehttp.PassthroughErrorHandler
	config := openai.DefaultConfig(m.Key)
	config.BaseURL, config.HTTPClient = m.base(), retrying.StandardClient()

	response, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, m.request(r))
	if status, _ := refusal(err); r.JSON && (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) {
		r.JSON = false // servers differ in the formats and schemas that they take
		return m.Complete(ctx, r)
	}
	if err != nil {
		return Reply{}, m.explain(ctx, err)
	}
	reply := Reply{Usage: Usage{response.Usage.PromptTokens, response.Usage.CompletionTokens}}
	if len(response.Choices) == 0 {
		return reply, nil
	}
	choice := response.Choices[0]
	if choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter {
		return reply, &ModelError{"the model refused: " + m.quote(cmp.Or(choice.Message.Refusal, "content filter")), "reword the instruction, or use another model"}
	}
	reply.Text, reply.CutOff = choice.Message.Content, choice.FinishReason == openai.FinishReasonLength
	for _, part := range choice.Message.MultiContent {
		reply.Text += part.Text
	}
	// Some servers give "stop" as the reason although there are calls.
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, ToolCall{call.Function.Name, call.Function.Arguments})
	}
	return reply, nil
}

func (m *OpenAI) request(r Request) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{Model: m.Model, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: r.System}, {Role: openai.ChatMessageRoleUser, Content: r.Prompt},
	}}
	for _, tool := range r.Tools {
		function := &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters}
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: function})
	}
	if r.JSON && r.Schema != nil {
		// It is not strict, as that takes only schemas in which every property is required.
		schema := &openai.ChatCompletionResponseFormatJSONSchema{Name: "result", Schema: r.Schema}
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONSchema, JSONSchema: schema}
	} else if r.JSON {
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	return request
}

// worthRetrying also refuses to wait for a quota that is used up, or for longer than a minute or the deadline.
func worthRetrying(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err != nil {
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	if response.StatusCode == http.StatusTooManyRequests {
		body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16)) // a part will do
		_ = response.Body.Close()
		if response.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("insufficient_quota")) {
			return false, nil
		}
	}
	wait := retryablehttp.DefaultBackoff(0, 0, 0, response)
	if deadline, ok := ctx.Deadline(); wait > time.Minute || ok && wait > time.Until(deadline) {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, nil)
}

// refusal returns the status and the words of a server's error.
func refusal(err error) (status int, message string) {
	if other, ok := errors.AsType[*openai.RequestError](err); ok {
		return other.HTTPStatusCode, string(other.Body) // Gemini puts its error in a list
	}
	if known, ok := errors.AsType[*openai.APIError](err); ok {
		return known.HTTPStatusCode, known.Message
	}
	return 0, ""
}

// quote is for a server's words, which may repeat the key.
func (m *OpenAI) quote(text string) string {
	if len(m.Key) >= 4 {
		text = strings.ReplaceAll(text, m.Key, "(the key)")
	}
	return snapshot.Quote(snapshot.Shorten(strings.Join(strings.Fields(text), " "), 300))
}

func (m *OpenAI) explain(ctx context.Context, err error) error {
	status, message := refusal(err)
	said := fmt.Sprintf("(%d) %s", status, m.quote(message))
	unreached, isNetwork := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return &pagelens.TimeoutError{Waiting: "the model", Advice: "allow longer with --timeout"}
	case ctx.Err() != nil:
		return ctx.Err()
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return &pagelens.DeniedError{Reason: "the model's server refused the key " + said, Advice: "check OPENAI_API_KEY, and that it is for the server at OPENAI_BASE_URL"}
	case status == http.StatusTooManyRequests:
		return &pagelens.LimitError{Reason: "the model's rate limit or quota is reached " + said, Advice: "try again later, or check the account's limits and credit"}
	case status >= http.StatusInternalServerError:
		return &ModelError{"the model's server keeps failing " + said, "try again later"}
	case status != 0:
		return &ModelError{"the model's server refused the request " + said, "check PAGELENS_MODEL, OPENAI_API_KEY and OPENAI_BASE_URL, which usually ends in /v1; a model without tool calls needs --tools json"}
	case isNetwork:
		return &ModelError{"cannot reach the model's server: " + m.quote(unreached.Err.Error()), "check OPENAI_BASE_URL, and that the server is up"}
	}
	return fmt.Errorf("%w: %s", errGarbled, m.quote(err.Error()))
}

// errGarbled is a reply that broke off, or is of another protocol. Asking again may help.
var errGarbled = errors.New("it is not a chat completion")
