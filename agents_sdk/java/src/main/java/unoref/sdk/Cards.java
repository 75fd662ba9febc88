package unoref.sdk;

import java.util.List;
import java.util.StringJoiner;
import unoref.agent.v1.Card;
import unoref.agent.v1.Colour;

/** Reading cards. */
public final class Cards {
  // The ranks above the numbers 0 to 9.
  public static final int SKIP = 10;
  public static final int REVERSE = 11;
  public static final int DRAW_TWO = 12;
  public static final int WILD = 13;
  public static final int WILD_DRAW_FOUR = 14;

  private static final String[] COLOURS = {"", "R", "G", "B", "Y"};
  private static final String[] RANKS = "0 1 2 3 4 5 6 7 8 9 S R +2 W W+4".split(" ");

  private Cards() {}

  /** 0 to 9, or one of this class's constants. */
  public static int rank(Card card) {
    return card.getNumber() % 16;
  }

  /** Whether it is a Wild or a Wild Draw Four. */
  public static boolean isBlack(Card card) {
    return rank(card) >= WILD;
  }

  /** COLOUR_UNSPECIFIED for a black card. */
  public static Colour colour(Card card) {
    return Colour.forNumber(isBlack(card) ? 0 : card.getNumber() / 16);
  }

  /** What it scores when it is left in a hand. */
  public static int points(Card card) {
    if (rank(card) < SKIP) {
      return rank(card);
    }
    return isBlack(card) ? 50 : 20;
  }

  /** As in replays: "R5", "GS", "B+2", "W+4". */
  public static String text(Card card) {
    if (card == Card.CARD_UNSPECIFIED || card == Card.UNRECOGNIZED) {
      return "?";
    }
    return letter(colour(card)).concat(RANKS[rank(card)]);
  }

  /** The cards' names, with spaces between them. */
  public static String text(List<Card> cards) {
    StringJoiner names = new StringJoiner(" ");
    for (Card card : cards) {
      names.add(text(card));
    }
    return names.toString();
  }

  static String letter(Colour colour) {
    return colour == Colour.UNRECOGNIZED ? "?" : COLOURS[colour.getNumber()];
  }
}
