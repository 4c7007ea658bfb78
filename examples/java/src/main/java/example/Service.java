package example;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.util.concurrent.TimeUnit;
import leadshot.v1.AimServiceGrpc;

/** The channel to leadshot. Open one and keep it: it reconnects by itself. */
final class Service implements AutoCloseable {
  private final double timeout = Double.parseDouble(setting("LEADSHOT_TIMEOUT", "0.25"));
  private final ManagedChannel channel =
      Grpc.newChannelBuilder(
              setting("LEADSHOT_SERVER", "127.0.0.1:50051"), InsecureChannelCredentials.create())
          .build();

  private static String setting(String name, String otherwise) {
    return System.getenv().getOrDefault(name, otherwise);
  }

  /** A stub for one call: its deadline runs from now, so a stub that is kept would expire. */
  AimServiceGrpc.AimServiceBlockingStub stub() {
    return AimServiceGrpc.newBlockingStub(channel)
        .withDeadlineAfter(Math.round(timeout * 1e6), TimeUnit.MICROSECONDS);
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
