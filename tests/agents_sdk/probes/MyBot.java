import java.util.List;
import unoref.agent.v1.Action;
import unoref.agent.v1.Card;
import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.ObserveRequest;
import unoref.sdk.Actions;
import unoref.sdk.Answer;
import unoref.sdk.Bot;
import unoref.sdk.BotServer;
import unoref.sdk.Cards;

/** The template's strategy, reporting or misbehaving as $PROBE says. */
public class MyBot implements Bot {
  private static final String PROBE = System.getenv().getOrDefault("PROBE", "");
  private static int decisionsInProcess;
  private static boolean stalled;

  private int decisions;

  @Override
  public Answer decide(DecideRequest decision) throws InterruptedException {
    long seed = Integer.toUnsignedLong(decision.getSeed());
    List<Card> hand = decision.getView().getHandList();
    Action action = choose(decision.getLegalList(), seed);
    if (PROBE.equals("throw") && seed % 8 == 0) {
      explode();
    }
    if (PROBE.equals("nothing") && seed % 8 == 0) {
      return null;
    }
    if (PROBE.equals("note")) {
      String accents = "é".repeat(1000);
      return new Answer(action, "x" + accents);
    }
    if (PROBE.equals("stall") && decisionsInProcess++ >= 2000 && seed % 64 == 0 && !stalled) {
      stalled = true;
      System.out.println("stalling on " + Cards.text(hand));
      Thread.sleep(600);
    }
    if (!PROBE.isEmpty()) {
      return new Answer(action);
    }
    int points = hand.stream().mapToInt(Cards::points).sum();
    return new Answer(action,
        "%d|%s|%s|%d|%d".formatted(++decisions, Actions.text(action), Cards.text(hand), points,
            decision.getRules().getHandSize()));
  }

  @Override
  public void observe(ObserveRequest ending) {
    if (PROBE.isEmpty() && ending.getMatchOver()) {
      System.out.println("match over");
    }
  }

  private static Action choose(List<Action> legal, long seed) {
    List<Action> honest = legal.stream().filter(a -> !a.getBluff()).toList();
    List<Action> plays = honest.stream().filter(a -> a.getKind() == Action.Kind.KIND_PLAY).toList();
    return plays.isEmpty() ? honest.get(0) : plays.get((int) (seed % plays.size()));
  }

  private static void explode() {
    throw new IllegalStateException("probe failed on purpose");
  }

  public static void main(String[] args) {
    new BotServer().name("probe").serveBots(MyBot::new);
  }
}
