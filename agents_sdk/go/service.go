package unoref

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	agentv1 "unoref/agent/v1"
)

// service implements AgentService.
type service struct {
	author      *author
	options     ServeOptions
	unaryRoster *roster
}

func newService(author *author, options ServeOptions) *service {
	return &service{author: author, options: options, unaryRoster: newRoster(author)}
}

// register stands in for generated stubs, which would tie the SDK to the range
// of gRPC versions that their generator supports.
func (s *service) register(server *grpc.Server) {
	server.RegisterService(&grpc.ServiceDesc{
		ServiceName: "unoref.agent.v1.AgentService",
		HandlerType: (*any)(nil),
		Methods: []grpc.MethodDesc{
			unary("Greet", s.greet),
			unary("Decide", s.decide),
			unary("Observe", s.observe),
		},
		Streams: []grpc.StreamDesc{
			{StreamName: "Play", Handler: s.play, ClientStreams: true, ServerStreams: true},
		},
	}, s)
}

func unary[Request, Response any](name string, handle func(*Request) *Response) grpc.MethodDesc {
	handler := func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		request := new(Request)
		if err := decode(request); err != nil {
			return nil, err
		}
		return handle(request), nil
	}
	return grpc.MethodDesc{MethodName: name, Handler: handler}
}

func (s *service) greet(*agentv1.GreetRequest) *agentv1.GreetResponse {
	return &agentv1.GreetResponse{Name: s.options.Name, Streams: true, Capacity: int32(s.options.Capacity)}
}

func (s *service) decide(decision *Decision) *agentv1.DecideResponse {
	return s.unaryRoster.decide(decision)
}

func (s *service) observe(ending *Ending) *agentv1.ObserveResponse {
	s.unaryRoster.observe(ending)
	return &agentv1.ObserveResponse{}
}

func (s *service) play(_ any, stream grpc.ServerStream) error {
	roster := newRoster(s.author)
	outbox := &outbox{stream: stream}
	defer outbox.flush()
	rules := &agentv1.Rules{}
	for {
		var batch agentv1.PlayRequest
		if err := stream.RecvMsg(&batch); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if batch.Rules != nil {
			rules = batch.Rules
		}
		for _, ending := range batch.Endings {
			roster.observe(ending)
		}
		for _, decision := range batch.Decisions {
			if err := stream.Context().Err(); err != nil {
				return err
			}
			decision.Rules = rules
			outbox.add(roster.decide(decision), patience(rules))
		}
		outbox.flush()
	}
}
