package _grade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;

/**
 * Has a class from a jar call `Hooks.someTime` where it hands the time straight to a generator or to a seed. The
 * grader's `redirect.rs` does the same for sources. The numbers are those of the JVM specification, chapters 4 and 6.
 */
final class JarSeeds {
    private static final int POOL_SIZE_AT = 8, MAX_POOL_SIZE = 0xffff, ADDED_CONSTANTS = 6;
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11, NAME_AND_TYPE = 12;
    /** Of a constant that is not text, by its tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int PUT_STATIC = 0xb3, INVOKE_STATIC = 0xb8, INVOKE_INTERFACE = 0xb9;

    private final ByteBuffer file;
    /** Where each constant starts, by its number. */
    private final int[] constants;
    private int poolEnd = POOL_SIZE_AT + 2;

    private JarSeeds(byte[] bytes) {
        file = ByteBuffer.wrap(bytes.clone());
        constants = new int[file.getChar(POOL_SIZE_AT)];
        for (int number = 1; number < constants.length; number++) {
            int tag = file.get(poolEnd);
            constants[number] = poolEnd;
            poolEnd += 1 + (tag == UTF8 ? 2 + file.getChar(poolEnd + 1) : SIZES[tag]);
            if (tag == LONG || tag == DOUBLE) number++;
        }
    }

    /** Null if it takes no seed from a clock. */
    static byte[] redirected(byte[] bytes) throws IOException {
        String text = new String(bytes, ISO_8859_1);
        return text.contains("currentTimeMillis") || text.contains("nanoTime") ? new JarSeeds(bytes).redirected() : null;
    }

    private byte[] redirected() throws IOException {
        int hook = constants.length + ADDED_CONSTANTS - 1;
        boolean isChanged = false;
        for (int at = poolEnd; at + 6 <= file.limit() && hook < MAX_POOL_SIZE; at++) {
            int next = file.get(at + 3) & 0xff;
            if ((file.get(at) & 0xff) != INVOKE_STATIC || next < PUT_STATIC || next > INVOKE_INTERFACE) continue;
            if (isClock(member(file.getChar(at + 1))) && takesSeed(member(file.getChar(at + 4)))) {
                file.putChar(at + 1, (char) hook);
                isChanged = true;
            }
        }
        return isChanged ? withHook() : null;
    }

    private static boolean isClock(String member) {
        return member.equals("java/lang/System.currentTimeMillis") || member.equals("java/lang/System.nanoTime");
    }

    private static boolean takesSeed(String member) {
        return member.endsWith("Random.<init>") || member.toLowerCase(Locale.ROOT).endsWith("seed");
    }

    /** As `java/lang/System.nanoTime`. Empty if that constant is neither a field nor a method. */
    private String member(int number) throws IOException {
        int tag = number < constants.length ? file.get(constants[number]) : 0;
        if (tag != FIELD && tag != METHOD && tag != INTERFACE_METHOD) return "";
        return nameIn(file.getChar(constants[number] + 1)) + "." + nameIn(file.getChar(constants[number] + 3));
    }

    /** Of a class, or of a name and a type. */
    private String nameIn(int number) throws IOException {
        int text = constants[file.getChar(constants[number] + 1)] + 1;
        return new DataInputStream(new ByteArrayInputStream(file.array(), text, poolEnd - text)).readUTF();
    }

    private byte[] withHook() throws IOException {
        int first = constants.length;
        file.putChar(POOL_SIZE_AT, (char) (first + ADDED_CONSTANTS));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(file.array(), 0, poolEnd);
        for (String text : new String[] {"_grade/Hooks", "someTime", "()J"}) {
            out.write(UTF8);
            out.writeUTF(text);
        }
        writeConstant(out, CLASS, first);
        writeConstant(out, NAME_AND_TYPE, first + 1, first + 2);
        writeConstant(out, METHOD, first + 3, first + 4);
        out.write(file.array(), poolEnd, file.limit() - poolEnd);
        return bytes.toByteArray();
    }

    private static void writeConstant(DataOutputStream out, int tag, int... parts) throws IOException {
        out.write(tag);
        for (int part : parts) out.writeShort(part);
    }
}
