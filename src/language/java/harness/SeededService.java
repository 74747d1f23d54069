package _grade;

import java.lang.reflect.Method;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Stands in for one of the JDK's sources of secure numbers, and draws them from `Random`. */
final class SeededService extends Provider.Service {
    /** The only one whose numbers come from its seed alone, if it is given one. */
    private static final String REPEATABLE = "SHA1PRNG";

    private static boolean hasReplaced;

    private SeededService(Provider.Service original) {
        super(original.getProvider(), original.getType(), original.getAlgorithm(), Engine.class.getName(), List.of(), Map.of());
    }

    static void replaceAll() {
        if (hasReplaced) return;
        hasReplaced = true;
        try {
            Provider provider = Security.getProvider("SUN");
            Method put = Internals.opened(Provider.class.getDeclaredMethod("putService", Provider.Service.class));
            for (Provider.Service service : List.copyOf(provider.getServices())) {
                if (service.getType().equals("SecureRandom")) put.invoke(provider, new SeededService(service));
            }
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    @Override
    public Object newInstance(Object parameters) {
        return new Engine(getAlgorithm().equals(REPEATABLE));
    }

    /** Unless it is seeded it has no state, so one that the JDK keeps carries nothing from one case to the next. */
    private static final class Engine extends SecureRandomSpi {
        private static final long serialVersionUID = 1;

        private final boolean heedsSeeds;
        private SecureRandom seeded;

        Engine(boolean heedsSeeds) {
            this.heedsSeeds = heedsSeeds;
        }

        @Override
        protected void engineSetSeed(byte[] seed) {
            if (!heedsSeeds) return;
            if (seeded == null) seeded = original();
            seeded.setSeed(seed);
        }

        @Override
        protected void engineNextBytes(byte[] bytes) {
            (seeded == null ? new Random() : seeded).nextBytes(bytes);
        }

        @Override
        protected byte[] engineGenerateSeed(int length) {
            byte[] seed = new byte[length];
            new Random().nextBytes(seed);
            return seed;
        }

        private static SecureRandom original() {
            try {
                Object engine = Internals.opened(Class.forName("sun.security.provider.SecureRandom").getConstructor()).newInstance();
                return new SecureRandom((SecureRandomSpi) engine, null) {};
            } catch (ReflectiveOperationException error) {
                throw new IllegalStateException(error);
            }
        }
    }
}
