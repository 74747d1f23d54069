package _grade;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Runs the steps of a case, as the grader's `call/json.rs` describes them. */
final class Steps {
    static final String DONE = "\"done\"";

    private final List<Class<?>> classes;
    private final Encoder encoder;
    private final long seed;
    private final Map<Object, Object> slots = new HashMap<>();
    /** Those of the current step's operations so far. */
    private final List<Object> results = new ArrayList<>();
    private final Map<String, Object> globals = new HashMap<>();

    /** A function of the interface, which is a method of one of these classes. */
    private record Function(List<Class<?>> owners, String name) {
        /** The first that could take this many arguments, as a class of the interface may have a method of that name too. */
        Class<?> ownerFor(int count) {
            for (Class<?> owner : owners) {
                boolean canBeMade = false;
                for (Constructor<?> each : Members.of(owner).constructors) canBeMade |= each.getParameterCount() == 0;
                for (Method method : Members.of(owner).methods(name)) {
                    boolean fits = method.getParameterCount() == count || method.isVarArgs();
                    if (fits && (canBeMade || Modifier.isStatic(method.getModifiers()))) return owner;
                }
            }
            return owners.get(0);
        }
    }

    /** A variable of the interface, which is a field of this class. */
    private record Variable(Class<?> owner) {}

    Steps(List<Class<?>> classes, Map<?, ?> header) {
        this.classes = classes;
        encoder = new Encoder((List<?>) header.get("classes"));
        seed = (Long) header.get("seed");
    }

    /** Gives the reply. */
    String act(List<?> action) throws ReflectiveOperationException, ExecutionException, InterruptedException {
        Object fate = action.get(0);
        results.clear();
        if (fate.equals("weigh")) return "{\"value\":" + liveBytes() + "}";
        if (fate.equals("again")) {
            slots.clear();
            Chance.startFrom(seed);
            return DONE;
        }
        Object result = null;
        for (int at = 1; at < action.size(); at++) {
            result = run((List<?>) action.get(at));
            result = Containers.plain(result instanceof Future<?> future ? future.get() : result);
            results.add(result);
        }
        if (fate.equals("show")) return "{\"value\":" + encoder.encode(result) + "}";
        if (!fate.equals("drop")) slots.put(fate, result);
        return DONE;
    }

    private static long liveBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private Object run(List<?> operation) throws ReflectiveOperationException {
        String name = (String) operation.get(0);
        if (name.equals("global")) return global((String) operation.get(1));
        Object given = operand(operation.get(1));
        Object subject = Literal.current(given);
        Object second = operation.size() > 2 ? operation.get(2) : null;
        switch (name) {
            case "set-attribute" -> Calls.setAttribute(subject, (String) second, operand(operation.get(3)));
            case "set-item" -> Items.set(subject, operand(second), operand(operation.get(3)));
            default -> {
                return switch (name) {
                    case "call" -> call(subject, operands((List<?>) second, 0));
                    case "method" -> Calls.method(subject, (String) second, operands((List<?>) operation.get(3), 0));
                    case "attribute" -> Calls.attribute(subject, (String) second);
                    case "item" -> Items.get(subject, operand(second));
                    case "len" -> Items.length(subject);
                    case "list" -> new Literal("list", new ArrayList<>(Items.all(subject)));
                    case "str" -> String.valueOf(subject);
                    default -> given;
                };
            }
        }
        return null;
    }

    private static Object call(Object callee, List<Object> arguments) throws ReflectiveOperationException {
        if (callee instanceof Class<?> type) return Calls.construct(type, arguments);
        if (callee instanceof Function function) return Calls.method(function.ownerFor(arguments.size()), function.name, arguments);
        // A lambda, such as a function has returned.
        for (Class<?> implemented : callee == null ? new Class<?>[0] : callee.getClass().getInterfaces()) {
            for (Method method : implemented.getMethods()) {
                boolean isItsOne = Modifier.isAbstract(method.getModifiers()) && !method.getName().equals("equals");
                if (isItsOne) return Calls.method(callee, method.getName(), arguments);
            }
        }
        throw new Missing("This is not a method, so it cannot be called");
    }

    private Object global(String name) throws ReflectiveOperationException {
        if (!globals.containsKey(name)) globals.put(name, find(name));
        Object found = globals.get(name);
        return found instanceof Variable variable ? Calls.attribute(variable.owner, name) : found;
    }

    private Object find(String name) {
        for (Class<?> type : classes) {
            if (type.getSimpleName().equals(name)) return type;
        }
        List<Class<?>> owners = new ArrayList<>();
        for (Class<?> type : classes) {
            for (Method method : Members.of(type).methods(name)) {
                boolean isCallable = Modifier.isStatic(method.getModifiers()) || !Modifier.isAbstract(type.getModifiers());
                if (isCallable && method.getDeclaringClass() != Object.class) owners.add(type);
            }
        }
        if (!owners.isEmpty()) return new Function(owners, name);
        List<String> known = new ArrayList<>();
        for (Class<?> type : classes) {
            if (Members.of(type).field(name) != null) return new Variable(type);
            known.add(type.getSimpleName());
            known.addAll(Members.of(type).names());
        }
        throw Missing.name(null, name, known);
    }

    private List<Object> operands(List<?> encoded, int from) throws ReflectiveOperationException {
        List<Object> operands = new ArrayList<>(encoded.size());
        for (int at = from; at < encoded.size(); at++) operands.add(operand(encoded.get(at)));
        return operands;
    }

    private Object operand(Object encoded) throws ReflectiveOperationException {
        if (!(encoded instanceof List<?> tagged)) return encoded;
        String tag = (String) tagged.get(0);
        return switch (tag) {
            case "slot" -> slots.get(tagged.get(1));
            case "result" -> results.get(((Long) tagged.get(1)).intValue());
            case "int" -> whole(new BigInteger((String) tagged.get(1), 16));
            case "float" -> Double.valueOf(((String) tagged.get(1)).replace("inf", "Infinity").replace("nan", "NaN"));
            case "nodes" -> nodes(tagged);
            default -> new Literal(tag, operands(tagged, 1));
        };
    }

    private static Object whole(BigInteger number) {
        return number.bitLength() < Long.SIZE ? Long.valueOf(number.longValue()) : number;
    }

    private Object nodes(List<?> tagged) throws ReflectiveOperationException {
        String name = (String) tagged.get(1);
        if (!(global(name) instanceof Class<?> type)) throw new Missing("There is no class " + name);
        List<?> fields = (List<?>) tagged.get(2);
        return Nodes.build(type, fields.subList(1, fields.size()), operands(tagged, 3));
    }
}
