// The template's strategy as a bot with memory, which misbehaves as $PROBE says.
package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"unoref"
	agentv1 "unoref/agent/v1"
)

var (
	mode         = os.Getenv("PROBE")
	allDecisions int
	stalled      bool
)

type probe struct{ decisions int }

func (p *probe) Decide(decision *unoref.Decision) unoref.Answer {
	p.decisions++
	allDecisions++
	action := choose(decision)
	hand, points := readHand(decision.View.Hand)
	switch {
	case mode == "throw" && decision.Seed%8 == 0:
		explode()
	case mode == "nothing" && decision.Seed%8 == 0:
		return unoref.Answer{}
	case mode == "note":
		return unoref.Answer{Action: action, Note: "x" + strings.Repeat("é", 1000)}
	case mode == "stall" && !stalled && allDecisions > 2000 && decision.Seed%64 == 0:
		stalled = true
		fmt.Println("stalling on", hand)
		for start := time.Now(); time.Since(start) < 600*time.Millisecond; {
		}
	}
	note := fmt.Sprintf("%d|%s|%s|%d|%d", p.decisions, action.Text(), hand, points, decision.Rules.HandSize)
	return unoref.Answer{Action: action, Note: note}
}

func (p *probe) Observe(ending *unoref.Ending) {
	if mode == "" && ending.MatchOver {
		fmt.Println("match over")
	}
}

func explode() {
	panic("probe failed on purpose")
}

func choose(decision *unoref.Decision) *unoref.Action {
	var honest, plays []*unoref.Action
	for _, action := range decision.Legal {
		if !action.Bluff {
			honest = append(honest, action)
			if action.Kind == agentv1.Action_KIND_PLAY {
				plays = append(plays, action)
			}
		}
	}
	if len(plays) > 0 {
		return plays[decision.Seed%uint32(len(plays))]
	}
	return honest[0]
}

func readHand(hand []agentv1.Card) (text string, points int) {
	var names []string
	for _, card := range hand {
		names = append(names, card.Text())
		points += card.Points()
	}
	return strings.Join(names, " "), points
}

func main() {
	unoref.ServeBots(func() unoref.Bot { return &probe{} }, unoref.ServeOptions{Name: "probe"})
}
