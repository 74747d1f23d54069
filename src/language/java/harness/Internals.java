package _grade;

import java.io.FileDescriptor;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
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

    /** Those behind `Math.random`, `Collections.shuffle` and `ThreadLocalRandom`. */
    static void seedSharedGenerators(Random seeds) throws ReflectiveOperationException {
        Field ofMath = Class.forName("java.lang.Math$RandomNumberGeneratorHolder").getDeclaredField("randomNumberGenerator");
        ((Random) UNSAFE.getReference(UNSAFE.staticFieldBase(ofMath), UNSAFE.staticFieldOffset(ofMath))).setSeed(seeds.nextLong());
        Field ofShuffle = Collections.class.getDeclaredField("r");
        UNSAFE.putReference(UNSAFE.staticFieldBase(ofShuffle), UNSAFE.staticFieldOffset(ofShuffle), new Random(seeds.nextLong()));
        ThreadLocalRandom.current();
        long ofThreads = seeds.nextLong();
        UNSAFE.putLong(Thread.currentThread(), UNSAFE.objectFieldOffset(Thread.class, "threadLocalRandomSeed"), ofThreads);
        setCounters(ThreadLocalRandom.class, ofThreads);
    }

    /** Sets what a class of generators, which has been initialised, counts its next seeds from. */
    static void setCounters(Class<?> generator, long start) {
        for (Field field : generator.getDeclaredFields()) {
            if (field.getType() != AtomicLong.class || !Modifier.isStatic(field.getModifiers())) continue;
            ((AtomicLong) UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field))).set(start);
        }
    }

    /** As `setAccessible`, without opening the JDK to the submission too. */
    static <T extends AccessibleObject> T opened(T member) {
        UNSAFE.putBoolean(member, UNSAFE.objectFieldOffset(AccessibleObject.class, "override"), true);
        return member;
    }
}
