package _grade;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Calls the overload that fits a step's arguments best, and reads and sets attributes. */
final class Calls {
    /** More than any conversions cost: a private overload is most often a helper. */
    private static final long COST_OF_PRIVATE = 1L << 40;

    private Calls() {}

    private record Fit(Executable callee, Object[] arguments, Conversion conversion) {}

    static Object construct(Class<?> type, List<Object> arguments) throws ReflectiveOperationException {
        if (Modifier.isAbstract(type.getModifiers())) throw new Missing(type.getSimpleName() + " is abstract, so none can be made");
        if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
            arguments = new ArrayList<>(arguments);
            arguments.add(0, construct(type.getEnclosingClass(), List.of()));
        }
        return call(Members.of(type).constructors, null, arguments, type.getSimpleName());
    }

    /** `owner` is an object, or a class. A method that needs an object is then called on a new one. */
    static Object method(Object owner, String name, List<Object> arguments) throws ReflectiveOperationException {
        Class<?> type = classOf(owner, name);
        Members members = Members.of(type);
        List<Method> methods = members.methods(name);
        if (methods.isEmpty() && arguments.isEmpty()) methods = members.methods("get_" + name);
        if (methods.isEmpty()) throw Missing.name(type, name, members.names());
        return call(methods, owner, arguments, type.getSimpleName() + "." + name);
    }

    private static Object call(List<? extends Executable> overloads, Object owner, List<Object> arguments, String wanted)
            throws ReflectiveOperationException {
        Fit fit = choose(overloads, arguments, wanted);
        fit.conversion.adopt();
        try {
            if (fit.callee instanceof Method method) return method.invoke(receiver(owner, method.getModifiers()), fit.arguments);
            return ((Constructor<?>) fit.callee).newInstance(fit.arguments);
        } finally {
            fit.conversion.copyBack();
        }
    }

    private static Fit choose(List<? extends Executable> overloads, List<Object> arguments, String wanted)
            throws ReflectiveOperationException {
        Fit best = null;
        Executable nearest = null;
        String reason = "";
        for (Executable callee : overloads) {
            Conversion conversion = new Conversion();
            try {
                Fit fit = new Fit(callee, convert(callee, arguments, conversion), conversion);
                if (Modifier.isPrivate(callee.getModifiers())) conversion.cost += COST_OF_PRIVATE;
                if (best == null || conversion.cost < best.conversion.cost) best = fit;
            } catch (Missing misfit) {
                if (nearest != null && callee.getParameterCount() != arguments.size()) continue;
                nearest = callee;
                reason = misfit.getMessage();
            }
        }
        if (best != null) return best;
        Missing missing = new Missing("Your `" + signature(nearest) + "` does not fit: " + reason);
        missing.wanted = wanted;
        missing.nearest = nearest;
        throw missing;
    }

    private static Object[] convert(Executable callee, List<Object> arguments, Conversion conversion) throws ReflectiveOperationException {
        Parameter[] parameters = callee.getParameters();
        int last = parameters.length - 1;
        boolean isPacked = arguments.size() == parameters.length && last >= 0 && Containers.isSequence(arguments.get(last));
        if (callee.isVarArgs() && arguments.size() >= last && !isPacked) {
            Literal rest = new Literal("list", new ArrayList<>(arguments.subList(last, arguments.size())));
            arguments = new ArrayList<>(arguments.subList(0, last));
            arguments.add(rest);
            conversion.cost += Conversion.FAR;
        }
        if (arguments.size() != parameters.length) {
            throw new Missing("it is called with " + arguments.size() + (arguments.size() == 1 ? " argument" : " arguments"));
        }
        Object[] converted = new Object[parameters.length];
        for (int at = 0; at <= last; at++) converted[at] = conversion.to(parameters[at].getParameterizedType(), arguments.get(at));
        return converted;
    }

    private static String signature(Executable callee) {
        List<String> parameters = new ArrayList<>();
        for (Parameter each : callee.getParameters()) parameters.add(Types.name(each.getParameterizedType()) + " " + each.getName());
        String start = callee instanceof Method method
                ? Types.name(method.getGenericReturnType()) + " " + method.getName()
                : callee.getDeclaringClass().getSimpleName();
        return start + "(" + String.join(", ", parameters) + ")";
    }

    static boolean hasAttribute(Object owner, String name) {
        Members members = Members.of(classOf(owner, name));
        return members.field(name) != null || members.getter(name) != null;
    }

    /** A field that is not private, or else a getter, or else a private field. */
    static Object attribute(Object owner, String name) throws ReflectiveOperationException {
        Class<?> type = classOf(owner, name);
        Members members = Members.of(type);
        Field field = members.field(name);
        Method getter = field == null || Modifier.isPrivate(field.getModifiers()) ? members.getter(name) : null;
        if (getter != null) return Containers.plain(getter.invoke(receiver(owner, getter.getModifiers())));
        if (field == null) throw Missing.name(type, name, members.names());
        return Containers.plain(field.get(receiver(owner, field.getModifiers())));
    }

    static void setAttribute(Object owner, String name, Object value) throws ReflectiveOperationException {
        Class<?> type = classOf(owner, name);
        Members members = Members.of(type);
        Field field = members.field(name);
        if ((field == null || Modifier.isPrivate(field.getModifiers())) && !members.methods("set_" + name).isEmpty()) {
            method(owner, "set_" + name, Collections.singletonList(value));
        } else if (field == null) {
            throw Missing.name(type, name, members.names());
        } else if (Modifier.isFinal(field.getModifiers())) {
            throw new Missing("`" + field.getName() + "` of " + type.getSimpleName() + " is final, so it cannot be set");
        } else {
            field.set(receiver(owner, field.getModifiers()), stored(field.getGenericType(), value));
        }
    }

    /** `value` as it is put into a place of this type. */
    static Object stored(Type type, Object value) throws ReflectiveOperationException {
        Conversion conversion = new Conversion();
        Object converted = conversion.to(type, value);
        conversion.adopt();
        return converted;
    }

    private static Class<?> classOf(Object owner, String name) {
        if (owner == null) throw new Missing("This is null, so it has no `" + Members.camelCase(name) + "`");
        return owner instanceof Class<?> type ? type : owner.getClass();
    }

    private static Object receiver(Object owner, int modifiers) throws ReflectiveOperationException {
        return owner instanceof Class<?> type && !Modifier.isStatic(modifiers) ? construct(type, List.of()) : owner;
    }
}
