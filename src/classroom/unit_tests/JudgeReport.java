import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells the judge about each test, as report.rs describes. */
final class JudgeReport {
    private final String key;
    private final Set<String> leftOut;
    private final PrintStream file;
    private String failure;

    JudgeReport() throws IOException {
        BufferedReader order = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        key = order.readLine();
        leftOut = order.lines().collect(Collectors.toSet());
        file = new PrintStream(new FileOutputStream(System.getenv("JUDGE_REPORT")), true, "UTF-8");
    }

    boolean isWanted(String test) {
        return !leftOut.contains(test);
    }

    void started(String test) {
        failure = null;
        tell("started", test, "");
    }

    /** A test with parameters runs several times, and its first failure is kept. */
    void fail(String message) {
        if (failure == null) {
            failure = message;
        }
    }

    void finished(String test) {
        tell(failure == null ? "passed" : "failed", test, failure == null ? "" : failure);
    }

    void broken(String className, Throwable cause) {
        tell("broken", className, describe(cause));
    }

    static String describe(Throwable cause) {
        if (cause instanceof AssertionError && cause.getMessage() != null) {
            return cause.getMessage();
        }
        for (StackTraceElement frame : cause.getStackTrace()) {
            if (!frame.getClassName().matches("(java|jdk|sun|org\\.junit|junit)\\..*")) {
                return cause + " (" + frame.getFileName() + ", line " + frame.getLineNumber() + ")";
            }
        }
        return cause.toString();
    }

    private void tell(String event, String test, String message) {
        file.println(key + " [" + quote(event) + "," + quote(test) + "," + quote(message) + "]");
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char character : text.toCharArray()) {
            if (character < ' ' || character == '"' || character == '\\') {
                quoted.append(String.format("\\u%04x", (int) character));
            } else {
                quoted.append(character);
            }
        }
        return quoted.append('"').toString();
    }
}
