package agent_test

import (
	"context"
	"fmt"
	"log"
	"regexp"
	"strings"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/agent"
)

// scripted stands in for a model, such as the one that agent.FromEnvironment(os.Getenv) returns.
type scripted struct{}

func (scripted) Complete(_ context.Context, r agent.Request) (agent.Reply, error) {
	if r.Schema != nil {
		return agent.Reply{Text: `{"item": "Desk lamp", "price": 24.5}`}, nil
	}
	if strings.Contains(r.Prompt, "In the cart") {
		return agent.Reply{Text: "The lamp is in the cart."}, nil
	}
	ref := regexp.MustCompile(`(@\d+) \[button\]`).FindStringSubmatch(r.Prompt)[1]
	return agent.Reply{Calls: []agent.ToolCall{{Name: "click", Arguments: `{"target":"` + ref + `"}`}}}, nil
}

func Example() {
	ctx := context.Background()
	browser, err := pagelens.Launch(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	page, err := browser.Open(ctx, `data:text/html,Desk lamp, 24.50 <button onclick="this.after('In the cart')">Add</button>`)
	if err != nil {
		log.Fatal(err)
	}
	shopper := agent.Agent{Model: scripted{}}

	var offer struct {
		Item  string  `json:"item"`
		Price float64 `json:"price"`
	}
	if err := shopper.Extract(ctx, page, "the item and its price", &offer); err != nil {
		log.Fatal(err)
	}
	fmt.Println(offer.Item, offer.Price)

	outcome, err := shopper.Run(ctx, page, "Put the lamp in the cart")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Steps[0].Actions[0].Command)
	fmt.Println(outcome.Answer)
	// Output:
	// Desk lamp 24.5
	// click @1
	// The lamp is in the cart.
}
