package _grade;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Carries out one request after another, on the JVM's first thread, whose identity hashes repeat from run to run. */
final class Server implements Hooks.ExitWatcher {
    /** The grader's `crash.rs` reads what follows this. */
    private static final String STOPPED_AT = "\n<grade: stopped at>";

    private final Bundle bundle;
    private final Faults faults;
    private final Channel channel = new Channel();
    private final Streams streams = new Streams(channel);
    private final Thread thread = Thread.currentThread();

    Server(Bundle bundle) throws IOException {
        this.bundle = bundle;
        faults = new Faults(bundle);
        Scalars.channel = channel;
    }

    void serve() throws IOException, ReflectiveOperationException, InterruptedException {
        Internals.fixOrderOfImmutables();
        Internals.onInterrupt(new Runnable() {
            @Override
            public void run() {
                sayWhereAndDie();
            }
        });
        Hooks.watcher = this;
        Chance.takeOver();
        Map<?, ?> header = channel.answer(true);
        // Until the first request, the classes may still be in the making.
        bundle.take();
        while (true) {
            Bundle.Loader loader = bundle.new Loader((String) header.get("entry"));
            thread.setContextClassLoader(loader);
            streams.renew((Boolean) header.get("marks_prompts"));
            Chance.startFrom((Long) header.get("seed"));
            if (header.get("task").equals("program")) {
                Throwable failure = new Program(faults, channel).run(loader.all(), header);
                if (failure != null) channel.reply(faults.describe(failure));
                System.exit(failure == null ? 0 : 1);
            }
            // As under a test runner.
            loader.setDefaultAssertionStatus(true);
            boolean isReusable = runSteps(loader.all(), header) && Thread.activeCount() == 1;
            header = channel.answer(isReusable);
        }
    }

    /** Tells whether the JVM came through unharmed. */
    private boolean runSteps(List<Class<?>> classes, Map<?, ?> header) throws IOException {
        Steps steps = new Steps(classes, header);
        Culprits culprits = header.get("task").equals("culprits") ? new Culprits(bundle, classes) : null;
        boolean isUnharmed = true;
        channel.reply("\"loaded\"");
        for (String line = channel.nextLine(); !line.isEmpty(); line = channel.nextLine()) {
            String reply;
            try {
                reply = steps.act((List<?>) Json.parse(line));
            } catch (Throwable thrown) {
                isUnharmed &= !(Faults.unwrapped(thrown) instanceof VirtualMachineError);
                reply = culprits == null ? faults.describe(thrown) : Steps.DONE;
            }
            channel.reply(reply);
        }
        if (culprits != null) {
            for (String culprit : culprits.changed()) channel.reply("{\"found\":" + culprit + "}");
        }
        return isUnharmed;
    }

    @Override
    public void exiting(int status) {
        try {
            channel.reply(faults.describeExit(status));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private void sayWhereAndDie() {
        StackTraceElement[] stack = thread.getStackTrace();
        if (faults.own(stack).isEmpty()) {
            for (StackTraceElement[] other : Thread.getAllStackTraces().values()) {
                if (!faults.own(other).isEmpty()) stack = other;
            }
        }
        new PrintStream(new FileOutputStream(FileDescriptor.err), true).print(STOPPED_AT + faults.frames(stack));
        // Halting would wait for the compiler's threads. The grader ends the process once it hears the bell.
        channel.hangUp();
    }
}
