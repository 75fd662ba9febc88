package unoref.sdk;

import com.google.protobuf.Message;
import io.grpc.BindableService;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.DecideResponse;
import unoref.agent.v1.GreetRequest;
import unoref.agent.v1.GreetResponse;
import unoref.agent.v1.ObserveRequest;
import unoref.agent.v1.ObserveResponse;
import unoref.agent.v1.PlayRequest;
import unoref.agent.v1.PlayResponse;

/**
 * AgentService. No handler blocks, so they may run on the network's thread. The methods are
 * declared here, so that building needs no plugin for protoc.
 */
final class Service implements BindableService {
  private static final String NAME = "unoref.agent.v1.AgentService";

  static final MethodDescriptor<GreetRequest, GreetResponse> GREET = method("Greet",
      MethodType.UNARY, GreetRequest.getDefaultInstance(), GreetResponse.getDefaultInstance());
  static final MethodDescriptor<DecideRequest, DecideResponse> DECIDE = method("Decide",
      MethodType.UNARY, DecideRequest.getDefaultInstance(), DecideResponse.getDefaultInstance());
  static final MethodDescriptor<ObserveRequest, ObserveResponse> OBSERVE = method("Observe",
      MethodType.UNARY, ObserveRequest.getDefaultInstance(), ObserveResponse.getDefaultInstance());
  static final MethodDescriptor<PlayRequest, PlayResponse> PLAY =
      method("Play", MethodType.BIDI_STREAMING, PlayRequest.getDefaultInstance(),
          PlayResponse.getDefaultInstance());

  private final GreetResponse greeting;
  private final Supplier<? extends Bot> factory;
  private final Executor botThread;
  private final ScheduledExecutorService timer;
  private final Roster unaryRoster;

  Service(GreetResponse greeting, Supplier<? extends Bot> factory, Executor botThread,
      ScheduledExecutorService timer) {
    this.greeting = greeting;
    this.factory = factory;
    this.botThread = botThread;
    this.timer = timer;
    unaryRoster = new Roster(factory);
  }

  @Override
  public ServerServiceDefinition bindService() {
    return ServerServiceDefinition.builder(NAME)
        .addMethod(GREET, ServerCalls.asyncUnaryCall(this::greet))
        .addMethod(DECIDE, ServerCalls.asyncUnaryCall(this::decide))
        .addMethod(OBSERVE, ServerCalls.asyncUnaryCall(this::observe))
        .addMethod(PLAY, ServerCalls.asyncBidiStreamingCall(this::play))
        .build();
  }

  private void greet(GreetRequest request, StreamObserver<GreetResponse> out) {
    reply(out, greeting);
  }

  private void decide(DecideRequest decision, StreamObserver<DecideResponse> out) {
    botThread.execute(() -> reply(out, unaryRoster.decide(decision)));
  }

  private void observe(ObserveRequest ending, StreamObserver<ObserveResponse> out) {
    botThread.execute(() -> {
      unaryRoster.observe(ending);
      reply(out, ObserveResponse.getDefaultInstance());
    });
  }

  private StreamObserver<PlayRequest> play(StreamObserver<PlayResponse> out) {
    PlayCall call = new PlayCall(new Roster(factory), new Outbox(out, timer), botThread);
    // With a handler, writing to a cancelled call does not throw.
    ((ServerCallStreamObserver<?>) out).setOnCancelHandler(call::abandon);
    return call;
  }

  private static <T> void reply(StreamObserver<T> out, T response) {
    out.onNext(response);
    out.onCompleted();
  }

  private static <I extends Message, O extends Message> MethodDescriptor<I, O> method(
      String name, MethodType type, I request, O response) {
    return MethodDescriptor
        .newBuilder(ProtoUtils.marshaller(request), ProtoUtils.marshaller(response))
        .setFullMethodName(MethodDescriptor.generateFullMethodName(NAME, name))
        .setType(type)
        .build();
  }
}
