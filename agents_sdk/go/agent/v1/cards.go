// Package agentv1 has the messages of agent.proto, and methods to read cards
// and actions.
package agentv1

import "strings"

// Rank is a card's number, 0 to 9, or one of the constants above those.
type Rank int

// The ranks that are not numbers.
const (
	RankSkip Rank = iota + 10
	RankReverse
	RankDrawTwo
	RankWild
	RankWildDrawFour
)

var (
	rankTexts   = strings.Fields("0 1 2 3 4 5 6 7 8 9 S R +2 W W+4")
	colourTexts = map[Colour]string{
		Colour_COLOUR_RED:    "R",
		Colour_COLOUR_GREEN:  "G",
		Colour_COLOUR_BLUE:   "B",
		Colour_COLOUR_YELLOW: "Y",
	}
	kindTexts = map[Action_Kind]string{
		Action_KIND_PLAY:          "play",
		Action_KIND_DRAW:          "draw",
		Action_KIND_PASS:          "pass",
		Action_KIND_COLOUR:        "colour",
		Action_KIND_ACCEPT:        "accept",
		Action_KIND_CHALLENGE:     "challenge",
		Action_KIND_CATCH:         "catch",
		Action_KIND_CUT:           "cut",
		Action_KIND_CATCH_AND_CUT: "catch cut",
	}
)

// Rank returns the card's number or symbol.
func (card Card) Rank() Rank { return Rank(card % 16) }

// IsBlack reports whether the card is a Wild or a Wild Draw Four.
func (card Card) IsBlack() bool { return card.Rank() >= RankWild }

// Colour returns the card's colour, or Colour_COLOUR_UNSPECIFIED if it is black.
func (card Card) Colour() Colour {
	if card.IsBlack() {
		return Colour_COLOUR_UNSPECIFIED
	}
	return Colour(card / 16)
}

// Points returns what the card scores when it is left in a hand.
func (card Card) Points() int {
	switch {
	case card.Rank() < RankSkip:
		return int(card.Rank())
	case card.IsBlack():
		return 50
	default:
		return 20
	}
}

// Text returns the card as in replays, such as "R5", "GS", "B+2" or "W+4", or
// "?" if it is not a card.
func (card Card) Text() string {
	if _, known := Card_name[int32(card)]; !known || card == Card_CARD_UNSPECIFIED {
		return "?"
	}
	return colourTexts[card.Colour()] + rankTexts[card.Rank()]
}

// Text returns the action as in replays, such as "draw" or "play W:G uno", or
// "illegal" if it is of no known kind.
func (action *Action) Text() string {
	text, known := kindTexts[action.GetKind()]
	if !known {
		return "illegal"
	}
	separator := " "
	for _, card := range action.Cards {
		text += " " + card.Text()
		separator = ":"
	}
	if colour, named := colourTexts[action.Colour]; named {
		text += separator + colour
	}
	if action.Uno {
		text += " uno"
	}
	return text
}
