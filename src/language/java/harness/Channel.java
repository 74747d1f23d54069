package _grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Reads requests and sends replies, as the grader's `language/protocol.rs` describes them. */
final class Channel {
    private static final int STDOUT = 1, BELL = 3, REPLIES = 4, REQUESTS = 5;

    private final FileInputStream bellIn = new FileInputStream(inherited(BELL));
    private final FileOutputStream bellOut = new FileOutputStream(inherited(BELL));
    private final FileOutputStream replies = new FileOutputStream(inherited(REPLIES));
    private final BufferedReader requests = reader();
    /** Only this class tells a file's length without a channel, which an interrupted thread would close. */
    private final RandomAccessFile stdout = new RandomAccessFile("/dev/null", "r");
    private long reportedLength;
    /** The same file as `requests`, and where the current request lies in it. */
    private final RandomAccessFile requestFile = new RandomAccessFile("/dev/null", "r");
    private long requestStart, requestEnd;
    /** Null until it is asked for. */
    private Boolean hasWideNumber;

    Channel() throws IOException {
        Internals.point(stdout.getFD(), STDOUT);
        Internals.point(requestFile.getFD(), REQUESTS);
    }

    private static FileDescriptor inherited(int number) {
        return Internals.point(new FileDescriptor(), number);
    }

    /** Says that the last request is finished, and waits for the header of the next. */
    Map<?, ?> answer(boolean isReusable) throws IOException {
        bellOut.write(isReusable ? '+' : '-');
        if (bellIn.read() < 0) Runtime.getRuntime().halt(1);
        requestStart = requestEnd;
        requestEnd = requestFile.length();
        hasWideNumber = null;
        return (Map<?, ?>) Json.parse(nextLine());
    }

    /** Whether any step of the current request, even one that is still to come, has a number too large for an `int`. */
    boolean hasWideNumber() {
        if (hasWideNumber != null) return hasWideNumber;
        try {
            long position = requestFile.getFilePointer();
            requestFile.seek(requestStart);
            BufferedReader lines = reader();
            boolean isFound = false;
            for (String line; !isFound && (line = lines.readLine()) != null; ) isFound = line.startsWith("[") && isWide(Json.parse(line));
            requestFile.seek(position);
            return hasWideNumber = isFound;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static boolean isWide(Object encoded) {
        if (!(encoded instanceof List<?> items)) return encoded instanceof Long whole && whole != whole.intValue();
        for (Object item : items) if (isWide(item)) return true;
        // Past what JSON holds, a number is sent as text.
        return items.size() == 2 && "int".equals(items.get(0));
    }

    private static BufferedReader reader() {
        return new BufferedReader(new InputStreamReader(new FileInputStream(inherited(REQUESTS)), UTF_8));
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
