package unoref.sdk;

import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.ObserveRequest;

/**
 * A bot with memory. A process plays many matches at once, so the SDK makes one object for each
 * match and seat, and drops it when the match is over. After a restart or a resume, a new object
 * joins in at the current round.
 *
 * <p>All calls come on one thread, in order of arrival. The messages are those of agent.proto,
 * which documents every field. They are immutable, and may be kept.
 */
public interface Bot {
  /**
   * Answers one decision, whose rules are always set. An exception or a null is printed, and costs
   * this decision alone.
   */
  Answer decide(DecideRequest decision) throws Exception;

  /**
   * Hears how each round ends, and the match. An exception is printed, and costs nothing.
   */
  default void observe(ObserveRequest ending) throws Exception {}
}
