package _grade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;

/** Gives each case standard streams of its own, which it may close or replace. */
final class Streams {
    private final Channel channel;

    Streams(Channel channel) {
        this.channel = channel;
    }

    void renew(boolean marksReads) {
        System.setOut(printing(FileDescriptor.out));
        System.setErr(printing(FileDescriptor.err));
        System.setIn(marksReads ? new Typist() : reading());
    }

    private static InputStream reading() {
        FileInputStream unclosable = new FileInputStream(FileDescriptor.in) {
            @Override
            public void close() {}
        };
        return new BufferedInputStream(unclosable);
    }

    private static PrintStream printing(FileDescriptor descriptor) {
        FileOutputStream unclosable = new FileOutputStream(descriptor) {
            @Override
            public void close() {}
        };
        return new PrintStream(unclosable, true, UTF_8);
    }

    /** Gives a line at a time, as a terminal does, and tells the grader what had been printed by each read. */
    private final class Typist extends InputStream {
        private final InputStream input = reading();
        private long markedLength;
        /** A reader asks what is available straight after a read, to see whether to read ahead. */
        private boolean hasJustGivenLine;

        @Override
        public int read() throws IOException {
            long length = channel.printedLength();
            if (length != markedLength) channel.send("{\"read\":" + length + "}");
            markedLength = length;
            hasJustGivenLine = false;
            return input.read();
        }

        @Override
        public int read(byte[] buffer, int start, int most) throws IOException {
            int count = 0;
            for (int next = 0; count < most && next != '\n'; ) {
                next = count == 0 ? read() : input.read();
                if (next < 0) return count == 0 ? -1 : count;
                buffer[start + count++] = (byte) next;
            }
            hasJustGivenLine = true;
            return count;
        }

        @Override
        public int available() throws IOException {
            int count = hasJustGivenLine ? 0 : input.available();
            hasJustGivenLine = false;
            return count;
        }

        @Override
        public void close() throws IOException {
            input.close();
        }
    }
}
