package _grade;

import java.util.List;

/**
 * A collection that a step wrote out. It has no Java type until it is first given to the submission. From then on it
 * stands for the object that was given, so that every name for it sees what is done to that.
 */
final class Literal {
    /** `list`, `tuple`, `set` or `dict`. */
    final String kind;
    /** A dict's keys and values come in turn. */
    List<Object> items;
    Object adopted;

    Literal(String kind, List<Object> items) {
        this.kind = kind;
        this.items = items;
    }

    void adopt(Object object) {
        adopted = object;
        items = null;
    }

    static Object current(Object value) {
        return value instanceof Literal literal && literal.adopted != null ? literal.adopted : value;
    }
}
