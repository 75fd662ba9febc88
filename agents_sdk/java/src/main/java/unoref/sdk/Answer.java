package unoref.sdk;

import java.util.Objects;
import unoref.agent.v1.Action;

/**
 * What a bot decides.
 *
 * @param action one of the decision's legal actions, or one that the bot built
 * @param note for whoever reads the replay; the log keeps 256 bytes of it
 */
public record Answer(Action action, String note) {
  /** Takes a null note as none. */
  public Answer {
    Objects.requireNonNull(action, "an answer needs an action");
    note = Objects.requireNonNullElse(note, "");
  }

  /** An answer with no note. */
  public Answer(Action action) {
    this(action, "");
  }
}
