package unoref.sdk;

import io.grpc.stub.StreamObserver;
import java.util.concurrent.Executor;
import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.DecideResponse;
import unoref.agent.v1.ObserveRequest;
import unoref.agent.v1.PlayRequest;
import unoref.agent.v1.Rules;

/** One call of Play, which hands its batches to the bots' thread. */
final class PlayCall implements StreamObserver<PlayRequest> {
  private final Roster roster;
  private final Outbox outbox;
  private final Executor botThread;
  private Rules rules = Rules.getDefaultInstance();
  private volatile boolean broken;

  PlayCall(Roster roster, Outbox outbox, Executor botThread) {
    this.roster = roster;
    this.outbox = outbox;
    this.botThread = botThread;
  }

  @Override
  public void onNext(PlayRequest batch) {
    botThread.execute(() -> answer(batch));
  }

  @Override
  public void onCompleted() {
    botThread.execute(outbox::close);
  }

  @Override
  public void onError(Throwable cause) {
    abandon();
  }

  /** Skips the decisions that are queued, since nobody waits for them. */
  void abandon() {
    broken = true;
  }

  private void answer(PlayRequest batch) {
    if (broken) {
      return;
    }
    if (batch.hasRules()) {
      rules = batch.getRules();
    }
    for (ObserveRequest ending : batch.getEndingsList()) {
      roster.observe(ending);
    }
    for (DecideRequest decision : batch.getDecisionsList()) {
      DecideResponse response = roster.decide(decision.toBuilder().setRules(rules).build());
      if (broken) {
        return;
      }
      outbox.add(response, rules);
    }
    outbox.flush();
  }
}
