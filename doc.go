// Package pagelens is the eyes and hands of an AI agent in a web browser. It turns a live page into a small,
// true, numbered snapshot, acts on those numbers with real input, and says what happened.
//
// [Launch] starts Chromium and [Browser.Open] gives a [Page]. [Page.Snapshot] shows it within a token budget.
// An action such as [Page.Click] takes a [Target], waits for the page to settle, and returns the [Change] it made.
//
// Every method has a deadline: its context's, or else [DefaultTimeout] ([LoadTimeout] for loading a page).
// A failure is an [Error], whose type tells what to do next.
package pagelens
