// Package unoref is the Go SDK for unoref agents. The messages are those of
// package unoref/agent/v1, which documents every field.
//
//	func main() {
//		unoref.Serve(func(decision *unoref.Decision) unoref.Answer {
//			return unoref.Answer{Action: decision.Legal[0]}
//		}, unoref.ServeOptions{})
//	}
//
// A bot's code gets one call at a time, in order of arrival. A panic is printed
// with its stack, and costs that one decision.
package unoref

import agentv1 "unoref/agent/v1"

type (
	// Decision is one question for one seat. Its Rules are always set, and are
	// shared with other decisions, so do not change them.
	Decision = agentv1.DecideRequest

	// Action is what a seat does: an entry of Decision.Legal, or one built anew.
	Action = agentv1.Action

	// Ending tells how a round ended, and perhaps the match.
	Ending = agentv1.ObserveRequest
)

// Answer is a bot's reply to a Decision.
type Answer struct {
	Action *Action
	Note   string // For the replay; the log keeps 256 bytes.
}

// Bot is a bot with memory. A process plays many matches at once, so ServeBots
// makes one for each match and seat, and drops it when the match is over. After
// a restart or a resume, a new one joins in at the current round.
type Bot interface {
	Decide(decision *Decision) Answer
}

// Observer is a Bot that also hears how each round ends, and the match.
type Observer interface {
	Bot
	Observe(ending *Ending)
}

// ServeOptions says how to serve. A field that is left out takes its default.
type ServeOptions struct {
	// Name is what the bot calls itself. The default is "bot".
	Name string
	// Address is HOST:PORT or unix:PATH. The default is the referee's
	// $UNOREF_ADDRESS.
	Address string
	// Capacity is how many decisions the referee may have open at once. The
	// default is 1024.
	Capacity int
}

// Serve answers every decision with decide, and never returns. It prints why
// and exits if it has no address (status 2) or cannot listen there (status 3).
// Do slow set-up, such as loading a model, first: no clock runs until the call.
func Serve(decide func(*Decision) Answer, options ServeOptions) {
	serve(&author{decide: decide}, options)
}

// ServeBots is like Serve, but calls newBot for each match and seat.
func ServeBots(newBot func() Bot, options ServeOptions) {
	serve(&author{newBot: newBot}, options)
}
