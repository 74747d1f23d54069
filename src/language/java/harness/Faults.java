package _grade;

import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;

/** Turns what was thrown into the protocol's `Raised`. The grader's `exceptions.rs` then works out what it means. */
final class Faults {
    private static final int MAX_MESSAGE = 10_000;

    private final Bundle bundle;
    /** Given up when the heap is full, so that there is room to say so. */
    private byte[] reserve = new byte[512 << 10];

    Faults(Bundle bundle) {
        this.bundle = bundle;
    }

    /** Without the wrappers that come of how we call. */
    static Throwable unwrapped(Throwable thrown) {
        if (thrown instanceof ExecutionException && thrown.getCause() != null) thrown = thrown.getCause();
        while ((thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError) && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        return thrown;
    }

    String describe(Throwable wrapped) {
        Throwable thrown = unwrapped(wrapped);
        if (thrown instanceof OutOfMemoryError && reserve != null) reserve = null;
        if (thrown instanceof Missing missing) return describeMissing(missing);
        StackTraceElement[] stack = thrown.getStackTrace();
        List<String> types = new ArrayList<>();
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) types.add(type.getName());
        boolean isOwn = stack.length == 0 || bundle.pathOf(stack[0].getClassName()) != null || bundle.pathOf(types.get(0)) != null;
        String thrower = isOwn ? "" : stack[0].getClassName() + "." + stack[0].getMethodName();
        return raised("raised", messageOf(thrown), frames(stack), ",\"kind\":" + Json.quoted(thrown.getClass().getSimpleName())
                + ",\"types\":" + Json.quoted(types) + ",\"trace\":" + Json.quoted(thrower));
    }

    String describeExit(int status) {
        return raised("exit", String.valueOf(status), frames(new Throwable().getStackTrace()), "");
    }

    private String describeMissing(Missing missing) {
        Executable nearest = missing.nearest;
        String frames = "[]";
        if (nearest != null) {
            Class<?> owner = nearest.getDeclaringClass();
            String name = Pattern.quote(nearest instanceof Method ? nearest.getName() : owner.getSimpleName());
            String before = nearest instanceof Method ? "(?<!\\breturn)(?<=[\\w>\\]])\\s+" : "(?<!new )\\b";
            String opening = before + name + "\\s*\\(";
            int line = bundle.lineOf(owner, opening + parametersOf(nearest));
            // They may go on over several lines.
            if (line == 0) line = bundle.lineOf(owner, opening);
            if (line > 0) frames = "[" + frame(bundle.pathOf(owner.getName()), line, "") + "]";
        }
        return raised("missing", missing.getMessage(), frames, ",\"trace\":" + Json.quoted(missing.wanted)
                + ",\"unknown\":" + Json.quoted(missing.unknown) + ",\"known\":" + Json.quoted(missing.known));
    }

    /** A regex that tells it from its overloads. */
    private static String parametersOf(Executable callee) {
        StringBuilder regex = new StringBuilder();
        for (Parameter each : callee.getParameters()) {
            String type = Types.name(each.getParameterizedType()).split("[<\\[]")[0];
            regex.append("[^)]*?\\b" + Pattern.quote(type) + "\\b[^)]*?\\b" + Pattern.quote(each.getName()) + "\\b");
        }
        return regex + "[\\s\\[\\]]*\\)";
    }

    private static String raised(String cause, String message, String frames, String more) {
        return "{\"raised\":{\"cause\":\"" + cause + "\",\"message\":" + Json.quoted(message) + ",\"frames\":" + frames + more + "}}";
    }

    /** The method may be the submission's own. */
    private static String messageOf(Throwable thrown) {
        try {
            String message = thrown.getMessage();
            return message == null ? "" : message.substring(0, Math.min(message.length(), MAX_MESSAGE));
        } catch (RuntimeException | StackOverflowError another) {
            return "";
        }
    }

    /** The submission's frames, innermost first. */
    List<StackTraceElement> own(StackTraceElement[] stack) {
        List<StackTraceElement> own = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            if (bundle.pathOf(frame.getClassName()) != null && frame.getLineNumber() > 0) own.add(frame);
        }
        return own;
    }

    String place(StackTraceElement frame) {
        return bundle.pathOf(frame.getClassName()) + ":" + frame.getLineNumber();
    }

    /** The submission's frames as JSON, outermost first. */
    String frames(StackTraceElement[] stack) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement each : own(stack)) {
            String method = each.getMethodName();
            boolean isNamed = !method.startsWith("<") && !method.startsWith("lambda$");
            frames.add(0, frame(bundle.pathOf(each.getClassName()), each.getLineNumber(), isNamed ? method : ""));
        }
        return frames.toString();
    }

    private static String frame(String file, int line, String function) {
        return "{\"file\":" + Json.quoted(file) + ",\"line\":" + line + ",\"function\":" + Json.quoted(function) + "}";
    }
}
