package _grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.util.Map;

/** Reads requests and sends replies, as the grader's `language/protocol.rs` describes them. */
final class Channel {
    private static final int STDOUT = 1, BELL = 3, REPLIES = 4, REQUESTS = 5;

    private final FileInputStream bellIn = new FileInputStream(inherited(BELL));
    private final FileOutputStream bellOut = new FileOutputStream(inherited(BELL));
    private final FileOutputStream replies = new FileOutputStream(inherited(REPLIES));
    private final BufferedReader requests = new BufferedReader(new InputStreamReader(new FileInputStream(inherited(REQUESTS)), UTF_8));
    /** Only this class tells a file's length without a channel, which an interrupted thread would close. */
    private final RandomAccessFile stdout = new RandomAccessFile("/dev/null", "r");
    private long reportedLength;

    Channel() throws IOException {
        Internals.point(stdout.getFD(), STDOUT);
    }

    private static FileDescriptor inherited(int number) {
        return Internals.point(new FileDescriptor(), number);
    }

    /** Says that the last request is finished, and waits for the header of the next. */
    Map<?, ?> answer(boolean isReusable) throws IOException {
        bellOut.write(isReusable ? '+' : '-');
        if (bellIn.read() < 0) Runtime.getRuntime().halt(1);
        return (Map<?, ?>) Json.parse(nextLine());
    }

    void hangUp() {
        try {
            bellOut.close();
        } catch (IOException closed) {
            // The grader waits only a moment for it.
        }
    }

    String nextLine() throws IOException {
        return requests.readLine();
    }

    long printedLength() throws IOException {
        return stdout.length();
    }

    synchronized void reply(String reply) throws IOException {
        long length = printedLength();
        send(length == reportedLength ? reply : "{\"printed\":" + length + "}\n" + reply);
        reportedLength = length;
    }

    void send(String line) throws IOException {
        replies.write(line.concat("\n").getBytes(UTF_8));
    }
}
