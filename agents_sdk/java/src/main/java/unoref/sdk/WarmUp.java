package unoref.sdk;

import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.util.concurrent.ScheduledExecutorService;
import unoref.agent.v1.Action;
import unoref.agent.v1.Card;
import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.Event;
import unoref.agent.v1.ObserveRequest;
import unoref.agent.v1.PlayRequest;
import unoref.agent.v1.PlayResponse;
import unoref.agent.v1.Rules;
import unoref.agent.v1.View;

/**
 * Takes a made-up batch through the SDK, so that the first real decision does not pay for loading
 * its classes. The author's code is not called.
 */
final class WarmUp implements StreamObserver<PlayResponse> {
  private WarmUp() {}

  static void run(ScheduledExecutorService timer) {
    Outbox outbox = new Outbox(new WarmUp(), timer);
    PlayCall call = new PlayCall(new Roster(() -> WarmUp::decide), outbox, Runnable::run);
    call.onNext(Service.PLAY.parseRequest(new ByteArrayInputStream(batch().toByteArray())));
  }

  private static PlayRequest batch() {
    Card card = Card.CARD_RED_5;
    Event event = Event.newBuilder().setKind(Event.Kind.KIND_PLAYED).addCards(card).build();
    return PlayRequest.newBuilder()
        .setRules(Rules.newBuilder().setHandSize(7))
        .addEndings(ObserveRequest.newBuilder().addEvents(event).addScores(1))
        .addDecisions(DecideRequest.newBuilder()
                .setView(View.newBuilder().addHand(card).addHandSizes(1))
                .addLegal(Action.newBuilder().setKind(Action.Kind.KIND_PLAY).addCards(card))
                .addEvents(event))
        .build();
  }

  /** Uses a stream and joins strings, whose first use is slow in any bot. */
  private static Answer decide(DecideRequest decision) {
    Action action = decision.getLegalList().stream().filter(a -> !a.getBluff()).toList().get(0);
    return new Answer(action, decision.getPrompt() + " " + Actions.text(action));
  }

  @Override
  public void onNext(PlayResponse answers) {
    answers.toByteArray();
  }

  @Override
  public void onError(Throwable cause) {}

  @Override
  public void onCompleted() {}
}
