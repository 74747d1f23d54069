package _grade;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;

/** Runs a submission as a whole program. */
final class Program implements Thread.UncaughtExceptionHandler {
    private final Faults faults;
    private final Channel channel;
    private volatile Throwable ofAnotherThread;

    Program(Faults faults, Channel channel) {
        this.faults = faults;
        this.channel = channel;
    }

    /** Gives what it died of, or null. */
    Throwable run(List<Class<?>> classes, Map<?, ?> header) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler(this);
        try {
            Method main = findMain(classes);
            Object owner = Modifier.isStatic(main.getModifiers()) ? null : Calls.construct(main.getDeclaringClass(), List.of());
            Object[] arguments = {((List<?>) header.get("args")).toArray(new String[0])};
            main.invoke(owner, main.getParameterCount() == 0 ? null : arguments);
            awaitOtherThreads();
        } catch (Throwable thrown) {
            return thrown;
        }
        // Java ends with status 0 even so. But contest code does all its work in a thread, for the sake of its stack.
        return ofAnotherThread instanceof VirtualMachineError || channel.printedLength() == 0 ? ofAnotherThread : null;
    }

    /** The first that takes the arguments, or else the first that takes none. */
    private static Method findMain(List<Class<?>> classes) {
        for (List<?> parameters : List.of(List.of(String[].class), List.of())) {
            for (Class<?> type : classes) {
                for (Method method : Members.of(type).methods("main")) {
                    if (method.getName().equals("main") && List.of(method.getParameterTypes()).equals(parameters)) return method;
                }
            }
        }
        throw new Missing("There is no `public static void main(String[] args)` to run");
    }

    private static void awaitOtherThreads() throws InterruptedException {
        Thread.interrupted();
        for (boolean hasWaited = true; hasWaited; ) {
            hasWaited = false;
            Thread[] threads = new Thread[Thread.activeCount() * 2];
            for (int at = Thread.enumerate(threads) - 1; at >= 0; at--) {
                if (threads[at] == Thread.currentThread() || threads[at].isDaemon()) continue;
                threads[at].join();
                hasWaited = true;
            }
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (ofAnotherThread == null) ofAnotherThread = thrown;
        List<StackTraceElement> frames = faults.own(thrown.getStackTrace());
        String place = frames.isEmpty() ? "" : " at " + faults.place(frames.get(0));
        System.err.println("Exception in thread \"" + thread.getName() + "\" " + thrown + place);
    }
}
