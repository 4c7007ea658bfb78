package bench;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Calls leadshot's JSON route on loopback, and waits for the answer. It uses a bare socket because
 * Java's HTTP clients start threads, which Robocode polices.
 */
final class Connection {
  private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

  private final Socket socket;
  private final InputStream in;

  Connection() {
    try {
      socket = new Socket("127.0.0.1", Integer.getInteger("bench.port"));
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Single quotes in `json` are sent as double ones, which spares the callers from escaping. */
  String post(String method, String json) {
    String request =
        ("POST /leadshot.v1.AimService/" + method + " HTTP/1.1\r\n")
            + "host: 127.0.0.1\r\n"
            + "content-type: application/json\r\n"
            + ("content-length: " + json.length() + "\r\n\r\n")
            + json.replace('\'', '"');
    try {
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      String head = readHead();
      Matcher length = LENGTH.matcher(head);
      if (!length.find()) throw new IOException(head);
      String body =
          new String(in.readNBytes(Integer.parseInt(length.group(1))), StandardCharsets.UTF_8);
      if (!head.startsWith("HTTP/1.1 200")) throw new IOException(body);
      return body;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String readHead() throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
      int next = in.read();
      if (next < 0) throw new EOFException();
      head.append((char) next);
    }
    return head.toString();
  }
}
