package unoref.sdk;

import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import unoref.agent.v1.GreetResponse;

/**
 * A running server. It has two threads on any machine: one for the author's code, and one for the
 * network and the timers.
 */
final class Listener implements AutoCloseable {
  private final EventLoopGroup network = new NioEventLoopGroup(1);
  private final ExecutorService botThread =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "bot"));
  private final Server server;

  Listener(InetSocketAddress address, GreetResponse greeting, Supplier<? extends Bot> factory)
      throws IOException {
    WarmUp.run(network);
    server = NettyServerBuilder.forAddress(address)
                 .channelType(NioServerSocketChannel.class)
                 .bossEventLoopGroup(network)
                 .workerEventLoopGroup(network)
                 .directExecutor()
                 .addService(new Service(greeting, factory, botThread, network))
                 .build()
                 .start();
  }

  int port() {
    return server.getPort();
  }

  void awaitClose() {
    network.terminationFuture().awaitUninterruptibly();
  }

  @Override
  public void close() {
    server.shutdownNow();
    network.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    awaitClose();
    botThread.shutdown();
  }
}
