package unoref.sdk;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import unoref.agent.v1.DecideRequest;
import unoref.agent.v1.GreetResponse;

/**
 * Serves a bot to the referee: {@code new BotServer().serveBots(MyBot::new)}.
 *
 * <p>Do slow set-up, such as loading a model, before serving: no clock runs until then.
 */
public final class BotServer {
  private final GreetResponse.Builder greeting =
      GreetResponse.newBuilder().setName("bot").setStreams(true).setCapacity(1024);
  private String address = addressFromReferee();

  /** What the bot calls itself; by default, "bot". */
  public BotServer name(String name) {
    greeting.setName(name);
    return this;
  }

  /** HOST:PORT; by default, where the referee says. Port 0 picks a free one. */
  public BotServer address(String address) {
    this.address = Objects.requireNonNull(address);
    return this;
  }

  /** How many decisions the referee may have open at once; by default, 1024. */
  public BotServer capacity(int capacity) {
    greeting.setCapacity(capacity);
    return this;
  }

  /** Serves a bot that has no memory, as {@link #serveBots} does. */
  public void serve(Function<DecideRequest, Answer> decide) {
    Bot bot = decide::apply;
    serveBots(() -> bot);
  }

  /**
   * Serves until the process is stopped, with one object from the factory for each match and seat.
   * If it cannot listen, it prints why and ends the process: with status 2 for want of an address,
   * or else 3.
   */
  public void serveBots(Supplier<? extends Bot> factory) {
    if (address.isEmpty()) {
      exit(2,
          "no address to listen on; let `unoref run` start this program, or set UNOREF_ADDRESS, "
              + "such as 127.0.0.1:50051");
    }
    try {
      int colon = address.lastIndexOf(':');
      if (colon < 1 || address.startsWith("unix:")) {
        throw new IOException("not HOST:PORT");
      }
      String host = address.substring(0, colon);
      int port = Integer.parseInt(address.substring(colon + 1));
      InetSocketAddress socket = new InetSocketAddress(InetAddress.getByName(host), port);
      Listener listener = new Listener(socket, greeting.build(), factory);
      // The JVM would wait 300 ms for the network's thread before it exits.
      Runtime.getRuntime().addShutdownHook(new Thread(listener::close));
      System.err.println(greeting.getName() + " is listening on " + host + ":" + listener.port());
      listener.awaitClose();
    } catch (IOException | IllegalArgumentException e) {
      exit(3, "cannot listen on " + address + "; it must be a free HOST:PORT");
    }
  }

  private void exit(int status, String message) {
    System.err.println(greeting.getName() + ": " + message);
    System.exit(status);
  }

  /** Netty needs a native library for Unix sockets, and Debian has none. */
  private static String addressFromReferee() {
    String address = System.getenv().getOrDefault("UNOREF_ADDRESS", "");
    String port = System.getenv().getOrDefault("UNOREF_PORT", "");
    boolean usable = !address.isEmpty() && !address.startsWith("unix:");
    return usable || port.isEmpty() ? address : "127.0.0.1:" + port;
  }
}
