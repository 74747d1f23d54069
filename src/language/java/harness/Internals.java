package _grade;

import java.io.FileDescriptor;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import jdk.internal.misc.Signal;
import jdk.internal.misc.Unsafe;

/** All that the JDK has no public way to do. */
final class Internals {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private Internals() {}

    /** Makes `descriptor` stand for one that the process was started with. */
    static FileDescriptor point(FileDescriptor descriptor, int number) {
        UNSAFE.putInt(descriptor, UNSAFE.objectFieldOffset(FileDescriptor.class, "fd"), number);
        return descriptor;
    }

    /** The JVM would exit with a status, which the grader would take for the submission's doing. */
    static void dieOfOutsideSignals() {
        Signal.handle(new Signal("TERM"), Signal.Handler.SIG_DFL);
        Signal.handle(new Signal("HUP"), Signal.Handler.SIG_DFL);
    }

    static void onInterrupt(Runnable action) {
        Signal.handle(new Signal("INT"), new Signal.Handler() {
            @Override
            public void handle(Signal signal) {
                action.run();
            }
        });
    }

    /** The order of `Set.of` and `Map.of` otherwise comes from the clock. */
    static void fixOrderOfImmutables() throws ReflectiveOperationException {
        Class<?> holder = Class.forName("java.util.ImmutableCollections");
        Field salt = holder.getDeclaredField("SALT32L");
        Field reverse = holder.getDeclaredField("REVERSE");
        UNSAFE.putLong(UNSAFE.staticFieldBase(salt), UNSAFE.staticFieldOffset(salt), 0);
        UNSAFE.putBoolean(UNSAFE.staticFieldBase(reverse), UNSAFE.staticFieldOffset(reverse), false);
    }

    /** Its class must have been initialised. */
    static Object readStatic(Field field) {
        return UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
    }

    static void clearStatic(Field field) {
        UNSAFE.putReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), null);
    }

    /** Has `ThreadLocalRandom` take this thread for one that it has yet to seed. */
    static void unseedThisThread() {
        UNSAFE.putInt(Thread.currentThread(), UNSAFE.objectFieldOffset(Thread.class, "threadLocalRandomProbe"), 0);
    }

    /** Takes the place of one of the JDK's classes, which must not have been loaded yet. */
    static void defineForJdk(byte[] compiled) {
        UNSAFE.defineClass(null, compiled, 0, compiled.length, null, null);
    }

    /** As `setAccessible`, without opening the JDK to the submission too. */
    static <T extends AccessibleObject> T opened(T member) {
        UNSAFE.putBoolean(member, UNSAFE.objectFieldOffset(AccessibleObject.class, "override"), true);
        return member;
    }
}
