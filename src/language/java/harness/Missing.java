package _grade;

import java.lang.reflect.Executable;
import java.util.List;

/** A step names something that the submission lacks, or has in a form that does not fit. */
final class Missing extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** As the interface would name it: `name`, or `Class.name`. */
    String wanted = "";
    /** The name that was not found, and those that there were. */
    String unknown = "";
    transient List<String> known = List.of();
    /** The submission's own that came nearest. */
    transient Executable nearest;

    Missing(String message) {
        super(message, null, false, false);
    }

    /** `owner` is null for what lies at the top of the interface. */
    static Missing name(Class<?> owner, String name, List<String> known) {
        String spelt = Members.camelCase(name);
        Missing missing = new Missing(owner == null ? "`" + spelt + "` is not defined" : owner.getSimpleName() + " has no `" + spelt + "`");
        missing.wanted = owner == null ? name : owner.getSimpleName() + "." + name;
        missing.unknown = spelt;
        missing.known = known;
        return missing;
    }
}
