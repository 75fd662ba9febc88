package unoref

import (
	"strings"
	"sync"
	"unicode/utf8"

	agentv1 "unoref/agent/v1"
)

// author is the author's code: one of the two functions is set.
type author struct {
	decide func(*Decision) Answer
	newBot func() Bot
	mutex  sync.Mutex // Held during each call, and to use any roster.
}

// roster holds the bots of the matches in progress. No panic gets past it.
type roster struct {
	author *author
	bots   map[uint64]Bot
}

func newRoster(author *author) *roster {
	return &roster{author: author, bots: map[uint64]Bot{}}
}

func (r *roster) decide(decision *Decision) *agentv1.DecideResponse {
	r.author.mutex.Lock()
	defer r.author.mutex.Unlock()
	response := &agentv1.DecideResponse{Id: decision.Id}
	var answer Answer
	if failure := guard("decide", func() { answer = r.ask(decision) }); failure != "" {
		answer = Answer{Action: &Action{}, Note: failure}
	}
	// A copy, since the bot may change its action before this one is sent.
	response.Action = &Action{
		Kind:   answer.Action.Kind,
		Cards:  append([]agentv1.Card(nil), answer.Action.Cards...),
		Colour: answer.Action.Colour,
		Uno:    answer.Action.Uno,
	}
	response.Note = fitNote(answer.Note)
	return response
}

func (r *roster) observe(ending *Ending) {
	if r.author.newBot == nil {
		return
	}
	r.author.mutex.Lock()
	defer r.author.mutex.Unlock()
	if ending.MatchOver {
		defer delete(r.bots, ending.MatchId)
	}
	guard("observe", func() {
		if observer, ok := r.botFor(ending.MatchId).(Observer); ok {
			observer.Observe(ending)
		}
	})
}

// ask panics rather than return no action.
func (r *roster) ask(decision *Decision) Answer {
	if r.author.newBot == nil {
		answer := r.author.decide(decision)
		if answer.Action == nil {
			panic(describe(r.author.decide) + " returned no action")
		}
		return answer
	}
	bot := r.botFor(decision.MatchId)
	answer := bot.Decide(decision)
	if answer.Action == nil {
		panic(describe(decideMethod(bot)) + " returned no action")
	}
	return answer
}

func (r *roster) botFor(matchID uint64) Bot {
	bot := r.bots[matchID]
	if bot == nil {
		if bot = r.author.newBot(); bot == nil {
			panic(describe(r.author.newBot) + " returned no bot")
		}
		r.bots[matchID] = bot
	}
	return bot
}

// fitNote cuts a note to what the log keeps, and makes it valid UTF-8, without
// which the whole message could not be encoded.
func fitNote(note string) string {
	size := 256
	if note = strings.ToValidUTF8(note, "?"); len(note) <= size {
		return note
	}
	for !utf8.RuneStart(note[size]) {
		size--
	}
	return note[:size]
}
