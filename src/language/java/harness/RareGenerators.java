package _grade;

import java.lang.reflect.Method;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGeneratorFactory;

/** Makes the generators that are slow to load follow the seed. The grader's `program.rs` says which are wanted. */
final class RareGenerators {
    private static final boolean HAS_SPLITTABLE = Boolean.getBoolean("grade.splittable");
    private static final boolean HAS_FACTORIES = Boolean.getBoolean("grade.factories");
    private static final boolean HAS_SECURE = Boolean.getBoolean("grade.secure");
    /** The only secure one whose numbers come from its seed alone. */
    private static final String REPEATABLE = "SHA1PRNG";

    private static List<Class<?>> withCounters = List.of();

    private RareGenerators() {}

    /** Done before the first case, which is not to be charged for it. */
    static void load() throws ReflectiveOperationException {
        if (HAS_FACTORIES) withCounters = RandomGeneratorFactory.all().<Class<?>>map(each -> each.create().getClass()).toList();
        else if (HAS_SPLITTABLE) withCounters = List.of(new SplittableRandom().getClass());
        if (HAS_SECURE) SeededService.replaceAll();
    }

    static void startFrom(long seed) {
        for (Class<?> type : withCounters) Internals.setCounters(type, seed ^ type.getSimpleName().hashCode());
    }

    /** Stands in for one of the JDK's sources of secure numbers, however that is asked for. */
    private static final class SeededService extends Provider.Service {
        SeededService(Provider.Service original) {
            super(original.getProvider(), original.getType(), original.getAlgorithm(), Engine.class.getName(), List.of(), Map.of());
        }

        static void replaceAll() throws ReflectiveOperationException {
            Provider provider = Security.getProvider("SUN");
            Method put = Internals.opened(Provider.class.getDeclaredMethod("putService", Provider.Service.class));
            for (Provider.Service service : List.copyOf(provider.getServices())) {
                if (service.getType().equals("SecureRandom")) put.invoke(provider, new SeededService(service));
            }
        }

        @Override
        public Object newInstance(Object parameters) {
            Engine engine = new Engine();
            // To any other, a seed of the submission's only adds.
            if (!getAlgorithm().equals(REPEATABLE)) engine.engineSetSeed(engine.engineGenerateSeed(Long.BYTES));
            return engine;
        }
    }

    private static final class Engine extends SecureRandomSpi {
        private static final long serialVersionUID = 1;

        private final SecureRandom repeatable;
        private boolean isSeeded;

        Engine() {
            try {
                Object original = Internals.opened(Class.forName("sun.security.provider.SecureRandom").getConstructor()).newInstance();
                repeatable = new SecureRandom((SecureRandomSpi) original, null) {};
            } catch (ReflectiveOperationException error) {
                throw new IllegalStateException(error);
            }
        }

        @Override
        protected void engineSetSeed(byte[] seed) {
            repeatable.setSeed(seed);
            isSeeded = true;
        }

        @Override
        protected void engineNextBytes(byte[] bytes) {
            if (!isSeeded) engineSetSeed(engineGenerateSeed(Long.BYTES));
            repeatable.nextBytes(bytes);
        }

        @Override
        protected byte[] engineGenerateSeed(int length) {
            byte[] seed = new byte[length];
            Hooks.newRandom().nextBytes(seed);
            return seed;
        }
    }
}
