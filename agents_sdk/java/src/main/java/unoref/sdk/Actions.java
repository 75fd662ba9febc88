package unoref.sdk;

import java.util.List;
import unoref.agent.v1.Action;
import unoref.agent.v1.Colour;

/** Reading actions. To make or change one, use {@link Action.Builder}. */
public final class Actions {
  // By the number of the kind.
  private static final List<String> KINDS = List.of("illegal", "play", "draw", "pass", "colour",
      "accept", "challenge", "catch", "cut", "catch cut");

  private Actions() {}

  /** As in replays: "play R5", "play W:G uno", "draw", "colour R". */
  public static String text(Action action) {
    int kind = action.getKindValue();
    StringBuilder text = new StringBuilder(KINDS.get(kind > 0 && kind < KINDS.size() ? kind : 0));
    boolean hasCards = action.getCardsCount() > 0;
    if (hasCards) {
      text.append(' ').append(Cards.text(action.getCardsList()));
    }
    if (action.getColour() != Colour.COLOUR_UNSPECIFIED) {
      text.append(hasCards ? ':' : ' ').append(Cards.letter(action.getColour()));
    }
    if (action.getUno()) {
      text.append(" uno");
    }
    return text.toString();
  }
}
