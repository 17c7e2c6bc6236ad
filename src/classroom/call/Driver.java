/** Follows the student's source, so it can import nothing. */
final class JudgeCall {
    public static void main(String[] arguments) throws Throwable {
        if (arguments.length != 2 || !arguments[0].equals("#")) {
            System.err.println("this program has no main method");
            System.exit(1);
        }
        String json = json(STUDENT.judgeCall(Integer.parseInt(arguments[1])));
        java.nio.file.Files.write(java.nio.file.Paths.get(".judge-returned"), json.getBytes("UTF-8"));
        System.exit(0);
    }

    private static String json(Object value) {
        if (value == null || value instanceof Boolean) {
            return String.valueOf(value);
        }
        if (value instanceof java.math.BigInteger && ((java.math.BigInteger) value).bitLength() > 63) {
            return quote(value.toString());
        }
        if (value instanceof Number && Double.isFinite(((Number) value).doubleValue())) {
            return value.toString();
        }
        if (value instanceof java.util.Map) {
            java.util.StringJoiner entries = new java.util.StringJoiner(",", "{", "}");
            ((java.util.Map<?, ?>) value)
                .forEach((key, item) -> entries.add(quote(String.valueOf(key)) + ":" + json(item)));
            return entries.toString();
        }
        java.util.StringJoiner items = new java.util.StringJoiner(",", "[", "]");
        if (value instanceof java.util.Collection) {
            ((java.util.Collection<?>) value).forEach(item -> items.add(json(item)));
        } else if (value.getClass().isArray()) {
            for (int index = 0; index < java.lang.reflect.Array.getLength(value); index++) {
                items.add(json(java.lang.reflect.Array.get(value, index)));
            }
        } else {
            return quote(value.toString());
        }
        return items.toString();
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char character : text.toCharArray()) {
            boolean isSpecial = character < ' ' || character == '"' || character == '\\';
            quoted.append(isSpecial ? String.format("\\u%04x", (int) character) : character);
        }
        return quoted.append('"').toString();
    }
}
