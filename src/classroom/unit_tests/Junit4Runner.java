import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs the JUnit 4 classes that its arguments name. */
final class JudgeRunner extends RunListener {
    private final JudgeReport report;

    private JudgeRunner(JudgeReport report) {
        this.report = report;
    }

    public static void main(String[] classNames) throws Exception {
        JudgeReport report = new JudgeReport();
        JUnitCore core = new JUnitCore();
        core.addListener(new JudgeRunner(report));
        Filter wanted = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.getMethodName() == null || report.isWanted(idOf(test));
            }

            @Override
            public String describe() {
                return "the tests that have no result yet";
            }
        };
        for (String name : classNames) {
            Class<?> tests = Class.forName(name, false, JudgeRunner.class.getClassLoader());
            core.run(Request.aClass(tests).filterWith(wanted));
        }
        // A thread that the student's code left behind must not keep the run alive.
        Runtime.getRuntime().halt(0);
    }

    /** Each run of a test with parameters has its number in brackets. */
    private static String idOf(Description test) {
        return test.getClassName() + "::" + test.getMethodName().split("\\[")[0];
    }

    @Override
    public void testStarted(Description test) {
        report.started(idOf(test));
    }

    @Override
    public void testFailure(Failure failure) {
        Description test = failure.getDescription();
        if (test.getMethodName() == null || test.getMethodName().equals("initializationError")) {
            report.broken(test.getClassName(), failure.getException());
        }
        report.fail(JudgeReport.describe(failure.getException()));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testFailure(failure);
    }

    @Override
    public void testFinished(Description test) {
        report.finished(idOf(test));
    }
}
