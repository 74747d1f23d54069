package _grade;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the grader's JSON, which is well formed and has no white space, and writes strings. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        return new Json(text).value();
    }

    private Object value() {
        return switch (text.charAt(at)) {
            case '[' -> list();
            case '{' -> map();
            case '"' -> string();
            case 't' -> word("true", true);
            case 'f' -> word("false", false);
            case 'n' -> word("null", null);
            default -> number();
        };
    }

    private Object word(String word, Object meaning) {
        at += word.length();
        return meaning;
    }

    /** Passes an opening bracket, a comma or a closing bracket, and tells whether an item follows. */
    private boolean hasItem(char closing) {
        if (text.charAt(at++) == closing) return false;
        if (text.charAt(at) != closing) return true;
        at++;
        return false;
    }

    private List<Object> list() {
        List<Object> items = new ArrayList<>();
        while (hasItem(']')) items.add(value());
        return items;
    }

    private Map<String, Object> map() {
        Map<String, Object> entries = new HashMap<>();
        while (hasItem('}')) {
            String key = string();
            at++;
            entries.put(key, value());
        }
        return entries;
    }

    private Object number() {
        int start = at;
        boolean isWhole = true;
        for (char c; (c = text.charAt(at)) != ',' && c != ']' && c != '}'; at++) isWhole &= c != '.' && c != 'e';
        if (isWhole) return Long.parseLong(text, start, at, 10);
        return Double.valueOf(text.substring(start, at));
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        at++;
        for (char c; (c = text.charAt(at++)) != '"'; ) out.append(c == '\\' ? escaped() : c);
        return out.toString();
    }

    private char escaped() {
        char c = text.charAt(at++);
        if (c != 'u') return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c));
        at += 4;
        return (char) Integer.parseInt(text, at - 4, at, 16);
    }

    static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') out.append('\\').append(c);
            else if (c < ' ') out.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            else out.append(c);
        }
        return out.append('"').toString();
    }

    static String quoted(Iterable<String> texts) {
        List<String> items = new ArrayList<>();
        for (String text : texts) items.add(quoted(text));
        return items.toString();
    }
}
