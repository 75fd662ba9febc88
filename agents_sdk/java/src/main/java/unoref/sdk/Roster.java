package unoref.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import unoref.agent.v1.Action;
import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.DecideResponse;
import unoref.agent.v1.ObserveRequest;

/** The bot objects of the matches in progress. No exception gets past it. */
final class Roster {
  private static final int MAX_NOTE_BYTES = 256;

  private final Supplier<? extends Bot> factory;
  private final Map<Long, Bot> bots = new HashMap<>();

  Roster(Supplier<? extends Bot> factory) {
    this.factory = factory;
  }

  DecideResponse decide(DecideRequest decision) {
    Answer answer;
    try {
      Bot bot = botFor(decision.getMatchId());
      answer = bot.decide(decision);
      if (answer == null) {
        throw new NullPointerException(bot.getClass().getName() + ".decide returned no answer");
      }
    } catch (Throwable thrown) {
      answer = new Answer(Action.getDefaultInstance(), report("decide", thrown));
    }
    return DecideResponse.newBuilder()
        .setId(decision.getId())
        .setAction(answer.action())
        .setNote(cut(answer.note()))
        .build();
  }

  void observe(ObserveRequest ending) {
    try {
      botFor(ending.getMatchId()).observe(ending);
    } catch (Throwable thrown) {
      report("observe", thrown);
    }
    if (ending.getMatchOver()) {
      bots.remove(ending.getMatchId());
    }
  }

  private Bot botFor(long matchId) {
    Bot bot = bots.get(matchId);
    if (bot == null) {
      bot = Objects.requireNonNull(factory.get(), "the bot factory returned null");
      bots.put(matchId, bot);
    }
    return bot;
  }

  /** Prints the exception with its trace, and returns a note about it. */
  private static String report(String method, Throwable thrown) {
    String heading = method + " threw an exception: ";
    System.err.print(heading);
    thrown.printStackTrace();
    return heading + thrown;
  }

  /** The whole characters that the log keeps, with "?" for half of one. */
  private static String cut(String note) {
    if (note.isEmpty()) {
      return note;
    }
    ByteBuffer bytes = ByteBuffer.allocate(MAX_NOTE_BYTES);
    UTF_8.newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(CharBuffer.wrap(note), bytes, true);
    return new String(bytes.array(), 0, bytes.position(), UTF_8);
  }
}
