package unoref

import (
	"sync"
	"time"

	"google.golang.org/grpc"

	agentv1 "unoref/agent/v1"
)

// patience is how long an answer may wait for company.
func patience(rules *agentv1.Rules) time.Duration {
	const least, most = 50 * time.Microsecond, 5 * time.Millisecond
	switch share := time.Duration(rules.MoveTimeMicros) * time.Microsecond / 20; {
	case rules.MoveTimeMicros == 0 || share > most:
		return most
	case share < least:
		return least
	default:
		return share
	}
}

// outbox groups answers into few messages, which is what makes the stream fast.
// Their clock runs while they wait, so a timer sends any that are kept waiting
// behind a slow decision.
type outbox struct {
	stream grpc.ServerStream

	mutex sync.Mutex
	ready []*agentv1.DecideResponse
	timer *time.Timer // Set while any answer is ready.
}

func (o *outbox) add(response *agentv1.DecideResponse, patience time.Duration) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.ready) == 0 {
		o.timer = time.AfterFunc(patience, o.flush)
	}
	o.ready = append(o.ready, response)
}

func (o *outbox) flush() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.ready) == 0 {
		return
	}
	o.timer.Stop()
	// A failure ends the stream, which its reader then finds out.
	_ = o.stream.SendMsg(&agentv1.PlayResponse{Answers: o.ready})
	o.ready = nil
}
