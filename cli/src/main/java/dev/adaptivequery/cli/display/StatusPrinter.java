package dev.adaptivequery.cli.display;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.ResultStatus;
import dev.adaptivequery.planner.text.Units;
import java.util.List;

/** Prints a query's result rows, decisions and plans in human-readable form. */
public final class StatusPrinter {
    private StatusPrinter() {}

    public static void printStatus(Terminal terminal, String name, AdaptiveQueryStatus status) {
        if (status.phase() != Phase.Succeeded) {
            return;
        }
        ResultStatus result = status.result();
        if (result == null) {
            printSection(terminal, "Initial plan of " + name, status.initialPlan());
            return;
        }
        printResult(terminal, name, result);
        // If both streams are a terminal, the progress output has already shown the decisions.
        if (!(terminal.outIsTerminal() && terminal.errIsTerminal())) {
            printDecisions(terminal, status);
        }
        printSection(terminal, "Final plan", status.finalPlan());
    }

    public static void printDecisions(Terminal terminal, AdaptiveQueryStatus status) {
        printSection(
                terminal,
                "Decisions",
                status.decisions().stream()
                        .map(decision -> formatHeading(decision) + " " + decision.message())
                        .toList());
    }

    public static void printPlanDiff(Terminal terminal, AdaptiveQueryStatus status) {
        PlanDiff diff = PlanDiff.of(status);
        printMarkedPlan(terminal, "Initial plan", diff.before(), "- ", Terminal.Style.RED);
        printMarkedPlan(
                terminal,
                status.finalPlan().isEmpty() ? "Plan so far" : "Final plan",
                diff.after(),
                "+ ",
                Terminal.Style.GREEN);
        printDecisions(terminal, status);
    }

    private static void printMarkedPlan(
            Terminal terminal, String title, List<PlanDiff.Line> plan, String marker, Terminal.Style style) {
        printBlock(
                terminal,
                title,
                plan.stream()
                        .map(line -> line.changed()
                                ? terminal.styleOut(style, marker + line.text())
                                : "  " + Terminal.escapeControlCharacters(line.text()))
                        .toList());
    }

    static String formatHeading(DecisionStatus decision) {
        return decision.rule() + (decision.stage() == 0 ? "" : " (stage " + decision.stage() + ")") + ":";
    }

    private static void printResult(Terminal terminal, String name, ResultStatus result) {
        terminal.out().println(terminal.styleOut(Terminal.Style.BOLD, "Result of " + name));
        int previewRowCount = result.preview().size();
        if (previewRowCount > 0) {
            RowPrinter table = RowPrinter.of(RowPrinter.Format.table, result.columns(), terminal.out());
            result.preview().forEach(table::printRow);
            table.finish();
        }
        String rowCountText =
                (previewRowCount > 0 && previewRowCount < result.rows() ? "The first " + previewRowCount + " of " : "")
                        + Units.formatCount(result.rows(), "row");
        String locationText = result.path() == null
                ? ""
                : ", in " + Units.formatCount(result.files(), "file") + " under " + result.path();
        terminal.out().println(Terminal.escapeControlCharacters(rowCountText + locationText));
        terminal.out().println();
    }

    private static void printSection(Terminal terminal, String title, List<String> lines) {
        printBlock(
                terminal,
                title,
                lines.stream().map(Terminal::escapeControlCharacters).toList());
    }

    private static void printBlock(Terminal terminal, String title, List<String> lines) {
        if (!lines.isEmpty()) {
            terminal.out().println(terminal.styleOut(Terminal.Style.BOLD, title));
            lines.forEach(terminal.out()::println);
            terminal.out().println();
        }
    }
}
