import java.util.ArrayList;
import java.util.List;
import unoref.agent.v1.Action;
import unoref.agent.v1.DecideRequest;
import unoref.sdk.Answer;
import unoref.sdk.Bot;
import unoref.sdk.BotServer;

/** Each match gets a MyBot of its own, so fields can be its memory. */
public class MyBot implements Bot {
  @Override
  public Answer decide(DecideRequest decision) {
    List<Action> honest = new ArrayList<>();
    List<Action> plays = new ArrayList<>();
    for (Action action : decision.getLegalList()) {
      if (action.getBluff()) {
        continue;
      }
      honest.add(action);
      if (action.getKind() == Action.Kind.KIND_PLAY) {
        plays.add(action);
      }
    }
    if (plays.isEmpty()) {
      return new Answer(honest.get(0));
    }

    // This plays at random. Do better: decision.getView() has your hand and the
    // table. Take any randomness from the seed, so that a run can be repeated.
    int choice = Integer.remainderUnsigned(decision.getSeed(), plays.size());
    return new Answer(plays.get(choice));
  }

  public static void main(String[] args) {
    new BotServer().name("mybot").serveBots(MyBot::new);
  }
}
