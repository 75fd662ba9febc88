// An UNO bot that plays a random card when it can. Make it cleverer.
package main

import (
	"unoref"
	agentv1 "unoref/agent/v1"
)

// decide picks one of decision.Legal. decision.View has the hand and the table,
// and each card has a Colour(), a Rank(), Points() and a Text().
func decide(decision *unoref.Decision) unoref.Answer {
	var honest, plays []*unoref.Action
	for _, action := range decision.Legal {
		if action.Bluff {
			continue // This Wild Draw Four would lose a challenge.
		}
		honest = append(honest, action)
		if action.Kind == agentv1.Action_KIND_PLAY {
			plays = append(plays, action)
		}
	}
	if len(plays) == 0 {
		return unoref.Answer{Action: honest[0]}
	}
	// Take any randomness from the seed, and a run can be repeated exactly.
	return unoref.Answer{Action: plays[decision.Seed%uint32(len(plays))]}
}

func main() {
	unoref.Serve(decide, unoref.ServeOptions{})
}
