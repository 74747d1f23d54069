package _grade;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/** Converts numbers and text. */
final class Scalars {
    /** Of several overloads, the one with the earliest of these is called. */
    private static final List<Class<?>> PREFERRED = List.of(
            String.class, int.class, long.class, Integer.class, Long.class, BigInteger.class, short.class, Short.class,
            byte.class, Byte.class, double.class, Double.class, float.class, Float.class, char.class, Character.class);

    /** Null in a rehearsal. */
    static Channel channel;

    private Scalars() {}

    static int costOf(Class<?> type) {
        int at = PREFERRED.indexOf(type);
        return at < 0 ? Conversion.FAR : at;
    }

    static boolean isWhole(Object value) {
        return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte;
    }

    /** Null if the type cannot hold it. */
    static Object number(Class<?> type, Number value) {
        if (isWhole(value)) {
            long n = value.longValue();
            if (type == long.class || type == Long.class) return n;
            if (n == (int) n && (type == int.class || type == Integer.class)) return (int) n;
            // Generic code can compare numbers only if all of a case's are of one class.
            if (n == (int) n && type.isAssignableFrom(Integer.class)) return channel != null && channel.hasWideNumber() ? (Object) n : (Object) (int) n;
            if (n == (short) n && (type == short.class || type == Short.class)) return (short) n;
            if (n == (byte) n && (type == byte.class || type == Byte.class)) return (byte) n;
            if (type == BigInteger.class) return BigInteger.valueOf(n);
        }
        if (type.isInstance(value)) return value;
        if (type == double.class || type == Double.class) return value.doubleValue();
        if (type == float.class || type == Float.class) return value.floatValue();
        if (type == BigDecimal.class && Double.isFinite(value.doubleValue())) return new BigDecimal(value.toString());
        return value instanceof BigInteger big && big.bitLength() < Long.SIZE ? number(type, big.longValue()) : null;
    }

    /** Null if the type cannot hold it. */
    static Object text(Class<?> type, String value) {
        if (type.isInstance(value)) return value;
        if ((type == char.class || type == Character.class) && value.length() == 1) return value.charAt(0);
        if (type == char[].class) return value.toCharArray();
        if (type == StringBuilder.class) return new StringBuilder(value);
        if (!type.isEnum()) return null;
        for (Object constant : type.getEnumConstants()) {
            if (Members.areAlike(((Enum<?>) constant).name(), value)) return constant;
        }
        return null;
    }

    /** One type for all of these numbers, so that generic code can compare them. Null if `Integer` will do. */
    static Class<?> common(List<Object> items) {
        Class<?> common = null;
        for (Object item : items) {
            if (!(item instanceof Long || item instanceof Double)) return null;
            if (item instanceof Double) common = Double.class;
            else if (common == null && (Long) item != ((Long) item).intValue()) common = Long.class;
        }
        return common;
    }
}
