package unoref.sdk;

import io.grpc.stub.StreamObserver;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import unoref.agent.v1.DecideResponse;
import unoref.agent.v1.PlayResponse;
import unoref.agent.v1.Rules;

/**
 * Groups answers into few messages, which is what makes the stream fast. Their clock runs while
 * they wait, so a timer on another thread sends any that are kept waiting behind a slow decision.
 */
final class Outbox {
  private final StreamObserver<PlayResponse> stream;
  private final ScheduledExecutorService timer;
  private final PlayResponse.Builder ready = PlayResponse.newBuilder();
  private boolean timerSet;

  Outbox(StreamObserver<PlayResponse> stream, ScheduledExecutorService timer) {
    this.stream = stream;
    this.timer = timer;
  }

  /** Keeps the answer until the next flush, or as long as the rules allow. */
  synchronized void add(DecideResponse answer, Rules rules) {
    ready.addAnswers(answer);
    if (timerSet) {
      return;
    }
    timerSet = true;
    timer.schedule(this::ring, patienceMicros(rules), TimeUnit.MICROSECONDS);
  }

  synchronized void flush() {
    if (ready.getAnswersCount() == 0) {
      return;
    }
    stream.onNext(ready.build());
    ready.clear();
  }

  synchronized void close() {
    flush();
    stream.onCompleted();
  }

  private synchronized void ring() {
    timerSet = false;
    flush();
  }

  private static long patienceMicros(Rules rules) {
    long moveTime = rules.getMoveTimeMicros();
    return moveTime == 0 ? 5000 : Math.max(50, Math.min(moveTime / 20, 5000));
  }
}
