package unoref.sdk;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.After;
import org.junit.Test;
import unoref.agent.v1.Action;
import unoref.agent.v1.Card;
import unoref.agent.v1.Colour;
import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.DecideResponse;
import unoref.agent.v1.GreetResponse;
import unoref.agent.v1.ObserveRequest;
import unoref.agent.v1.PlayRequest;

/** What a tournament with the probe bot cannot show. */
public class SdkTest {
  private static final Action DRAW = Action.newBuilder().setKind(Action.Kind.KIND_DRAW).build();

  private Listener listener;
  private ManagedChannel channel;

  /** Its note counts its decisions, and it cannot bear an ending. */
  private static final class Counter implements Bot {
    private int count;

    @Override
    public Answer decide(DecideRequest decision) {
      return new Answer(DRAW, String.valueOf(++count));
    }

    @Override
    public void observe(ObserveRequest ending) {
      throw new IllegalStateException("thrown on purpose");
    }
  }

  @After
  public void stop() throws InterruptedException {
    if (listener == null) {
      return;
    }
    channel.shutdownNow().awaitTermination(30, TimeUnit.SECONDS);
    listener.close();
  }

  @Test
  public void aBotLivesUntilItsMatchIsOverEvenIfItThrowsAtEndings() throws IOException {
    serve(Counter::new);
    assertEquals("1", decide(1).getNote());
    assertEquals("1", decide(2).getNote());
    observe(1, false);
    assertEquals("2", decide(1).getNote());
    observe(1, true);
    assertEquals("1", decide(1).getNote());
    assertEquals("2", decide(2).getNote());
  }

  @Test
  public void eachStreamHasItsOwnBots() throws IOException {
    serve(Counter::new);
    PlayRequest batch = PlayRequest.newBuilder().addDecisions(decision(1)).build();
    assertEquals("1", decide(1).getNote());
    for (int stream = 0; stream < 2; stream++) {
      var answers = ClientCalls.blockingServerStreamingCall(call(Service.PLAY), batch);
      assertEquals("1", answers.next().getAnswers(0).getNote());
      assertFalse(answers.hasNext());
    }
  }

  @Test
  public void anErrorInTheFactoryCostsOneDecision() throws IOException {
    serve(() -> { throw new AssertionError("thrown on purpose"); });
    DecideResponse response = decide(1);
    assertEquals(Action.getDefaultInstance(), response.getAction());
    assertEquals("decide threw an exception: java.lang.AssertionError: thrown on purpose",
        response.getNote());
  }

  @Test
  public void aNoteKeepsOnlyWholeCharacters() throws IOException {
    serve(()
              -> decision
        -> new Answer(DRAW,
            "\ud83c"
                + "x"
                + "🃏".repeat(100)));
    assertEquals("?x"
            + "🃏".repeat(63),
        decide(1).getNote());
  }

  @Test
  public void builtActionsReadAsInReplays() {
    Action.Builder play = Action.newBuilder()
                              .setKind(Action.Kind.KIND_PLAY)
                              .addAllCards(List.of(Card.CARD_RED_5, Card.CARD_GREEN_5));
    assertEquals("play R5 G5", Actions.text(play.build()));
    play.clearCards().addCards(Card.CARD_WILD).setColour(Colour.COLOUR_GREEN);
    assertEquals("play W:G uno", Actions.text(play.setUno(true).build()));
    assertEquals(
        "illegal ?", Actions.text(Action.newBuilder().setKindValue(99).addCardsValue(1).build()));
  }

  private void serve(Supplier<Bot> factory) throws IOException {
    listener = new Listener(
        new InetSocketAddress("127.0.0.1", 0), GreetResponse.getDefaultInstance(), factory);
    channel = NettyChannelBuilder.forAddress(new InetSocketAddress("127.0.0.1", listener.port()))
                  .usePlaintext()
                  .build();
  }

  private static DecideRequest decision(long matchId) {
    return DecideRequest.newBuilder().setMatchId(matchId).build();
  }

  private DecideResponse decide(long matchId) {
    return ClientCalls.blockingUnaryCall(call(Service.DECIDE), decision(matchId));
  }

  private void observe(long matchId, boolean over) {
    ClientCalls.blockingUnaryCall(call(Service.OBSERVE),
        ObserveRequest.newBuilder().setMatchId(matchId).setMatchOver(over).build());
  }

  private <I, O> ClientCall<I, O> call(MethodDescriptor<I, O> method) {
    return channel.newCall(method, CallOptions.DEFAULT.withDeadlineAfter(30, TimeUnit.SECONDS));
  }
}
