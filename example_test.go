package pagelens_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/pagelens/pagelens"
)

const cart = `data:text/html,<title>Cart</title><table>
<tr><th>Item<th>Price<th>
<tr><td>Desk lamp<td>39<td><button onclick="this.closest('tr').remove()">Remove</button>
<tr><td>Oak desk<td>240<td><button onclick="this.closest('tr').remove()">Remove</button>
</table><button disabled>Pay</button>`

func openCart(ctx context.Context) (*pagelens.Browser, *pagelens.Page) {
	browser, err := pagelens.Launch(ctx)
	if err != nil {
		log.Fatal(err)
	}
	page, err := browser.Open(ctx, cart)
	if err != nil {
		log.Fatal(err)
	}
	return browser, page
}

func Example() {
	ctx := context.Background()
	browser, err := pagelens.Launch(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()

	page, err := browser.Open(ctx, cart)
	if err != nil {
		log.Print(err)
		return
	}
	change, err := page.Click(ctx, pagelens.Name("Remove").In("Desk lamp"))
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(change)
	// Output:
	// clicked @1 [button] "Remove" in "Desk lamp"
	// - "Desk lamp" and its row
}

func ExamplePage_Snapshot() {
	ctx := context.Background()
	browser, page := openCart(ctx)
	defer browser.Close()

	if view, err := page.Snapshot(ctx, pagelens.Within(pagelens.CSS("table"))); err == nil {
		fmt.Println(view)
	}
	// Output:
	// @1 [table]
	//   "Item" | "Price" | ""
	//   "Desk lamp" | "39" | @2 [button] "Remove"
	//   "Oak desk" | "240" | @3 [button] "Remove"
}

func ExamplePage_Click_errors() {
	ctx := context.Background()
	browser, page := openCart(ctx)
	defer browser.Close()

	_, err := page.Click(ctx, pagelens.Name("Remove"))
	if several, ok := errors.AsType[*pagelens.AmbiguousError](err); ok {
		fmt.Println(several.Candidates[0].Context, "or", several.Candidates[1].Context)
	}
	// An action waits for its target until the deadline.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, err = page.Click(ctx, pagelens.Name("Pay"))
	if blocked, ok := errors.AsType[*pagelens.NotActionableError](err); ok {
		fmt.Println(blocked.Element.Name, "is", blocked.Reason)
	}
	// Output:
	// Desk lamp or Oak desk
	// Pay is disabled
}

func ExamplePage_Table() {
	ctx := context.Background()
	browser, page := openCart(ctx)
	defer browser.Close()

	if table, err := page.Table(ctx); err == nil {
		fmt.Println(table.Rows[2][:2])
	}
	// Output: [Oak desk 240]
}

// Each job gets cookies and storage of its own, and all share one browser.
func ExampleBrowser_Isolate() {
	ctx := context.Background()
	browser, err := pagelens.Launch(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()

	remove := func(item string) (*pagelens.Change, error) {
		own, err := browser.Isolate(ctx)
		if err != nil {
			return nil, err
		}
		defer own.Close()
		page, err := own.Open(ctx, cart)
		if err != nil {
			return nil, err
		}
		return page.Click(ctx, pagelens.Name("Remove").In(item))
	}
	var jobs sync.WaitGroup
	for _, item := range []string{"Desk lamp", "Oak desk"} {
		jobs.Go(func() {
			if change, err := remove(item); err == nil {
				fmt.Println("removed", change.Element.Context)
			}
		})
	}
	jobs.Wait()
	// Unordered output:
	// removed Desk lamp
	// removed Oak desk
}
