package dev.adaptivequery.cli.display;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.planner.text.Units;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Prints a query's progress to standard error, one line for each event. On a terminal, progress bars for the running
 * stages are redrawn below those lines.
 */
public final class ProgressDisplay implements AutoCloseable {
    private static final int BAR_WIDTH = 24;
    private static final int MAX_BAR_COUNT = 10;
    private static final Duration NON_TERMINAL_UPDATE_INTERVAL = Duration.ofSeconds(10);

    private final Terminal terminal;
    private final String name;
    private final Set<Object> printedEvents = new HashSet<>();
    private int barCount;
    private long lastLineNanos = System.nanoTime();

    public ProgressDisplay(Terminal terminal, String name) {
        this.terminal = terminal;
        this.name = name;
        printedEvents.add(Phase.Pending);
    }

    public synchronized void update(AdaptiveQueryStatus status) {
        eraseBars();
        if (status.phase() == Phase.Suspended) {
            printedEvents.remove(Phase.Running);
        } else {
            printedEvents.remove(Phase.Suspended);
        }
        if (!status.phase().isFinished() && printedEvents.add(status.phase())) {
            printLine(status.phase().name());
        }
        status.stages().stream()
                .filter(stage -> stage.phase() != StageStatus.State.Running)
                .forEach(this::printStage);
        for (DecisionStatus decision : status.decisions()) {
            if (printedEvents.add(decision)) {
                printLine(terminal.styleErr(Terminal.Style.CYAN, StatusPrinter.formatHeading(decision)) + " "
                        + Terminal.escapeControlCharacters(decision.message()));
            }
        }
        List<StageStatus> runningStages = status.stages().stream()
                .filter(stage -> stage.phase() == StageStatus.State.Running)
                .toList();
        runningStages.forEach(this::printStage);
        if (status.phase().isFinished()) {
            printFinalPhase(status);
        } else {
            status.conditions().forEach(this::printCondition);
            printRunningStages(runningStages);
        }
        terminal.err().flush();
    }

    @Override
    public synchronized void close() {
        eraseBars();
        terminal.err().flush();
    }

    private void printStage(StageStatus stage) {
        String prefix = "stage " + stage.id() + " ";
        if (stage.lastError() != null && stage.phase() != StageStatus.State.Failed) {
            printOnce(prefix + "retried a task: " + Terminal.escapeControlCharacters(stage.lastError()));
        }
        switch (stage.phase()) {
            case Pending -> {}
            case Running -> {
                if (!terminal.errIsTerminal()) {
                    printOnce(prefix + "started: " + Units.formatCount(stage.tasks(), "task"));
                }
            }
            case Succeeded -> {
                if (printedEvents.add(stage.id())) {
                    printLine(prefix + "done: " + Units.formatCount(stage.tasks(), "task") + " wrote "
                            + formatOutputSize(stage));
                }
            }
            case Failed -> printOnce(prefix + "failed");
            case Cancelled -> printOnce(prefix + "cancelled");
        }
    }

    /** Every condition of an unfinished query describes what blocks its progress. */
    private void printCondition(QueryCondition condition) {
        if (condition.message() != null && !condition.message().isEmpty()) {
            printOnce(Terminal.escapeControlCharacters(
                    Objects.requireNonNullElse(condition.reason(), condition.type()) + ": " + condition.message()));
        }
    }

    private void printRunningStages(List<StageStatus> runningStages) {
        if (!terminal.errIsTerminal()) {
            if (System.nanoTime() - lastLineNanos > NON_TERMINAL_UPDATE_INTERVAL.toNanos()) {
                runningStages.forEach(stage -> printLine("stage " + stage.id() + " at " + formatTaskProgress(stage)));
            }
            return;
        }
        for (StageStatus stage : runningStages.subList(0, Math.min(runningStages.size(), MAX_BAR_COUNT))) {
            int filledWidth = Math.min(BAR_WIDTH, BAR_WIDTH * stage.completedTasks() / Math.max(stage.tasks(), 1));
            // With line wrapping disabled, a bar occupies one row at any window width, so it can be erased.
            terminal.err()
                    .println("\033[?7l  stage " + stage.id() + " [" + "#".repeat(filledWidth)
                            + ".".repeat(BAR_WIDTH - filledWidth) + "] " + formatTaskProgress(stage) + ", "
                            + formatOutputSize(stage) + "\033[?7h");
            barCount++;
        }
    }

    private void printFinalPhase(AdaptiveQueryStatus status) {
        boolean failed = status.phase() == Phase.Failed;
        String phaseText = status.phase() + (failed && status.reason() != null ? " (" + status.reason() + ")" : "");
        printOnce(terminal.styleErr(failed ? Terminal.Style.RED : Terminal.Style.GREEN, phaseText)
                + (status.message() == null ? "" : ": " + Terminal.escapeControlCharacters(status.message())));
    }

    private static String formatTaskProgress(StageStatus stage) {
        return stage.completedTasks() + "/" + stage.tasks() + " tasks"
                + (stage.retries() == 0 ? "" : " (" + stage.retries() + " retried)");
    }

    private static String formatOutputSize(StageStatus stage) {
        return Units.formatCount(stage.rows(), "row") + ", " + Units.formatByteSize(stage.bytes());
    }

    private void printOnce(String text) {
        if (printedEvents.add(text)) {
            printLine(text);
        }
    }

    private void printLine(String text) {
        terminal.err().println(name + ": " + text);
        lastLineNanos = System.nanoTime();
    }

    private void eraseBars() {
        if (barCount > 0) {
            terminal.err().print("\033[" + barCount + "A\r\033[J");
            barCount = 0;
        }
    }
}
