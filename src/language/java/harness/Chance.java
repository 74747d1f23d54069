package _grade;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGeneratorFactory;

/**
 * Makes the JDK's generators follow the seed, whoever asks for one, and however. Each class of them takes its seeds from
 * a static counter, which is set here. `Random` alone would add the clock, and the secure ones are made to draw on it.
 */
final class Chance {
    /** Of the classes that have been loaded, by their names. */
    private static final Map<String, AtomicLong> COUNTERS = new LinkedHashMap<>();
    /** The two that the JDK keeps for all to share. */
    private static Random ofMath;
    private static Field ofShuffle;
    private static boolean hasFactories;
    private static long seed;

    private Chance() {}

    /** Done before anything has loaded `Random`. */
    static void takeOver() throws IOException, ReflectiveOperationException {
        Internals.defineForJdk(Survey.clocklessRandom());
        Class<?> holder = Class.forName("java.lang.Math$RandomNumberGeneratorHolder");
        ofMath = (Random) Internals.readStatic(holder.getDeclaredField("randomNumberGenerator"));
        ofShuffle = Collections.class.getDeclaredField("r");
        follow(ofMath);
        follow(ThreadLocalRandom.current());
    }

    static synchronized void startFrom(long newSeed) {
        seed = newSeed;
        for (String name : COUNTERS.keySet()) rewind(name);
        ofMath.setSeed(new Random().nextLong());
        Internals.clearStatic(ofShuffle);
        Internals.unseedThisThread();
        Hooks.noteClocks();
    }

    /** Told of each class that a submission or a jar is about to use, as the other generators are slow to load. */
    static synchronized void prepareFor(String name) {
        if (name.equals("java.util.SplittableRandom")) {
            follow(new SplittableRandom(0));
        } else if (name.startsWith("java.util.random.") && !hasFactories) {
            hasFactories = true;
            SeededService.replaceAll();
            for (RandomGeneratorFactory<?> each : RandomGeneratorFactory.all().toList()) {
                if (!each.isStochastic()) follow(each.create(0));
            }
        } else if (name.startsWith("java.security.") || name.startsWith("javax.crypto.") || name.equals("java.util.UUID")) {
            SeededService.replaceAll();
        }
    }

    private static void follow(Object generator) {
        String name = generator.getClass().getSimpleName();
        if (COUNTERS.containsKey(name)) return;
        for (Field field : generator.getClass().getDeclaredFields()) {
            if (field.getType() != AtomicLong.class || !Modifier.isStatic(field.getModifiers())) continue;
            COUNTERS.put(name, (AtomicLong) Internals.readStatic(field));
            rewind(name);
        }
    }

    private static void rewind(String name) {
        // That of `Random` is only ever multiplied, so it must be odd.
        COUNTERS.get(name).set(new Random(seed ^ name.hashCode()).nextLong() | 1);
    }
}
