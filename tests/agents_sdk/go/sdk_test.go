// What the referee never asks of the Go SDK, and so no end-to-end test reaches.
package sdk_test

import (
	"context"
	"net"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"unoref"
	agentv1 "unoref/agent/v1"
)

const service = "/unoref.agent.v1.AgentService/"

var pass = &unoref.Action{Kind: agentv1.Action_KIND_PASS}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// client calls a served bot.
type client struct {
	t          *testing.T
	context    context.Context
	connection *grpc.ClientConn
}

// start serves over a socket that a stopped bot has left behind.
func start(t *testing.T, newBot func() unoref.Bot) client {
	address := &net.UnixAddr{Name: filepath.Join(t.TempDir(), "s")}
	stale, err := net.ListenUnix("unix", address)
	must(t, err)
	stale.SetUnlinkOnClose(false)
	must(t, stale.Close())
	go unoref.ServeBots(newBot, unoref.ServeOptions{Address: "unix:" + address.Name})

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	dial := func(ctx context.Context, _ string) (net.Conn, error) {
		for {
			if connection, err := net.DialUnix("unix", nil, address); err == nil || ctx.Err() != nil {
				return connection, err
			}
			time.Sleep(time.Millisecond)
		}
	}
	connection, err := grpc.Dial("bot", grpc.WithInsecure(), grpc.WithContextDialer(dial))
	must(t, err)
	t.Cleanup(func() { connection.Close() })
	return client{t, ctx, connection}
}

func (c client) decide(matchID uint64) *agentv1.DecideResponse {
	response := &agentv1.DecideResponse{}
	must(c.t, c.connection.Invoke(c.context, service+"Decide", &unoref.Decision{MatchId: matchID}, response))
	return response
}

func (c client) observe(ending *unoref.Ending) {
	must(c.t, c.connection.Invoke(c.context, service+"Observe", ending, &agentv1.ObserveResponse{}))
}

// play sends one batch on a new stream, and returns its answers.
func (c client) play(batch *agentv1.PlayRequest) (answers []*agentv1.DecideResponse) {
	both := &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}
	stream, err := c.connection.NewStream(c.context, both, service+"Play")
	must(c.t, err)
	must(c.t, stream.SendMsg(batch))
	for len(answers) < len(batch.Decisions) {
		response := &agentv1.PlayResponse{}
		must(c.t, stream.RecvMsg(response))
		answers = append(answers, response.Answers...)
	}
	return answers
}

func wantNote(t *testing.T, response *agentv1.DecideResponse, pattern string) {
	t.Helper()
	if !regexp.MustCompile("^" + pattern + "$").MatchString(response.Note) {
		t.Errorf("the note is %q, want %q", response.Note, pattern)
	}
}

// diarist's note has a d for each of its decisions, and an e for each ending.
type diarist struct{ calls string }

func newDiarist() unoref.Bot { return &diarist{} }

func (d *diarist) Decide(*unoref.Decision) unoref.Answer {
	d.calls += "d"
	return unoref.Answer{Action: pass, Note: d.calls}
}

func (d *diarist) Observe(*unoref.Ending) {
	d.calls += "e"
	panic("this costs nothing")
}

type botFunc func(*unoref.Decision) unoref.Answer

func (f botFunc) Decide(decision *unoref.Decision) unoref.Answer { return f(decision) }

func (f botFunc) newBot() unoref.Bot { return f }

func TestUnaryCallsKeepABotUntilItsMatchIsOver(t *testing.T) {
	bot := start(t, newDiarist)
	wantNote(t, bot.decide(1), "d")
	wantNote(t, bot.decide(2), "d")
	bot.observe(&unoref.Ending{MatchId: 1})
	wantNote(t, bot.decide(1), "ded")
	bot.observe(&unoref.Ending{MatchId: 1, MatchOver: true})
	wantNote(t, bot.decide(1), "d")
	wantNote(t, bot.decide(2), "dd")
}

func TestEachStreamHasItsOwnBotsAndTakesEndingsFirst(t *testing.T) {
	bot := start(t, newDiarist)
	batch := &agentv1.PlayRequest{
		Endings:   []*unoref.Ending{{MatchId: 1}},
		Decisions: []*unoref.Decision{{MatchId: 1}},
	}
	wantNote(t, bot.play(batch)[0], "ed")
	wantNote(t, bot.play(batch)[0], "ed")
}

func TestAFailedFactoryCostsOneDecision(t *testing.T) {
	factories := []func() unoref.Bot{
		func() unoref.Bot { panic("no model") },
		func() unoref.Bot { panic(nil) },
		func() unoref.Bot { return nil },
		newDiarist,
	}
	bot := start(t, func() unoref.Bot {
		next := factories[0]
		factories = factories[1:]
		return next()
	})
	wantNote(t, bot.decide(1), "decide threw an exception: no model")
	wantNote(t, bot.decide(1), "decide threw an exception: .*nil.*")
	wantNote(t, bot.decide(1), `decide threw an exception: .*\(sdk_test.go:\d+\) returned no bot`)
	wantNote(t, bot.decide(1), "d")
}

func TestNoActionNamesTheMethodEvenThroughAPointer(t *testing.T) {
	silent := botFunc(func(*unoref.Decision) unoref.Answer { return unoref.Answer{} })
	bot := start(t, func() unoref.Bot { return &silent })
	wantNote(t, bot.decide(1), `decide threw .*botFunc.Decide \(sdk_test.go:\d+\) returned no action`)
}

func TestANoteIsMadeValidText(t *testing.T) {
	bot := start(t, botFunc(func(*unoref.Decision) unoref.Answer {
		return unoref.Answer{Action: pass, Note: "a\xffé"}
	}).newBot)
	wantNote(t, bot.decide(1), `a\?é`)
}

func TestABotMayBuildItsActionsInOneObject(t *testing.T) {
	playOf := func(card agentv1.Card) *unoref.Action {
		return &unoref.Action{Kind: agentv1.Action_KIND_PLAY, Cards: []agentv1.Card{card, agentv1.Card_CARD_RED_5}}
	}
	reused := playOf(agentv1.Card_CARD_UNSPECIFIED)
	bot := start(t, botFunc(func(decision *unoref.Decision) unoref.Answer {
		reused.Cards[0] = decision.View.Drawn
		return unoref.Answer{Action: reused}
	}).newBot)
	batch := &agentv1.PlayRequest{Decisions: []*unoref.Decision{
		{View: &agentv1.View{Drawn: agentv1.Card_CARD_GREEN_5}},
		{View: &agentv1.View{Drawn: agentv1.Card_CARD_BLUE_5}},
	}}
	for i, answer := range bot.play(batch) {
		if want := playOf(batch.Decisions[i].View.Drawn); !proto.Equal(answer.Action, want) {
			t.Errorf("answer %d is %s, want %s", i, answer.Action.Text(), want.Text())
		}
	}
}

func TestActionsThatNoLegalListHoldsHaveText(t *testing.T) {
	play := agentv1.Action_KIND_PLAY
	for want, action := range map[string]*unoref.Action{
		"play R5 G5": {Kind: play, Cards: []agentv1.Card{agentv1.Card_CARD_RED_5, agentv1.Card_CARD_GREEN_5}},
		"play ? ? ?": {Kind: play, Cards: []agentv1.Card{0, 31, -1}},
		"illegal":    nil,
	} {
		if got := action.Text(); got != want {
			t.Errorf("the text is %q, want %q", got, want)
		}
	}
}
