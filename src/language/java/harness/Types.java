package _grade;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;

/** Reads declared types. */
final class Types {
    private Types() {}

    /** What a variable or a wildcard is known to be. */
    static Type bound(Type type) {
        if (type instanceof TypeVariable<?> variable) return erased(variable.getBounds()[0]);
        if (!(type instanceof WildcardType wildcard)) return type;
        return bound(wildcard.getLowerBounds().length > 0 ? wildcard.getLowerBounds()[0] : wildcard.getUpperBounds()[0]);
    }

    static Class<?> erased(Type type) {
        if (type instanceof Class<?> plain) return plain;
        if (type instanceof ParameterizedType generic) return (Class<?>) generic.getRawType();
        if (type instanceof GenericArrayType array) return erased(array.getGenericComponentType()).arrayType();
        return erased(bound(type));
    }

    /** An array's component, or a generic type's argument at this position. */
    static Type part(Type type, int position) {
        if (type instanceof GenericArrayType array) return array.getGenericComponentType();
        if (type instanceof Class<?> plain && plain.isArray()) return plain.getComponentType();
        Type[] arguments = type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : new Type[0];
        return position < arguments.length ? arguments[position] : Object.class;
    }

    /** As a person would write it. */
    static String name(Type type) {
        StringBuilder out = new StringBuilder();
        int wordStart = 0;
        for (char c : type.getTypeName().toCharArray()) {
            if (c == '.' || c == '$') out.setLength(wordStart);
            else out.append(c);
            if (c != '.' && !Character.isJavaIdentifierPart(c)) wordStart = out.length();
        }
        return out.toString();
    }
}
