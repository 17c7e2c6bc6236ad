import java.util.Optional;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the JUnit 5 classes that its arguments name. */
final class JudgeRunner implements TestExecutionListener {
    private final JudgeReport report;
    /** The method that is running. One with parameters has a test beneath it for each set. */
    private TestIdentifier method;

    private JudgeRunner(JudgeReport report) {
        this.report = report;
    }

    public static void main(String[] classNames) throws Exception {
        JudgeReport report = new JudgeReport();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (String name : classNames) {
            request.selectors(DiscoverySelectors.selectClass(name));
        }
        PostDiscoveryFilter wanted =
            test -> FilterResult.includedIf(report.isWanted(idOf(test.getSource())));
        LauncherFactory.create().execute(request.filters(wanted).build(), new JudgeRunner(report));
        // A thread that the student's code left behind must not keep the run alive.
        Runtime.getRuntime().halt(0);
    }

    /** Empty for anything but a method. */
    private static String idOf(Optional<TestSource> source) {
        if (!(source.orElse(null) instanceof MethodSource)) {
            return "";
        }
        MethodSource method = (MethodSource) source.get();
        return method.getClassName() + "::" + method.getMethodName();
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (method == null && !idOf(test.getSource()).isEmpty()) {
            method = test;
            report.started(idOf(test.getSource()));
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable cause = result.getThrowable().orElse(null);
        TestSource source = test.getSource().orElse(null);
        if (cause != null && source instanceof ClassSource) {
            report.broken(((ClassSource) source).getClassName(), cause);
        } else if (cause != null) {
            String which = test.equals(method) ? "" : test.getDisplayName() + ": ";
            report.fail(which + JudgeReport.describe(cause));
        }
        if (test.equals(method)) {
            report.finished(idOf(test.getSource()));
            method = null;
        }
    }
}
