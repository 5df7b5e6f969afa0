package dev.adaptivequery.cli.exit;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** An error that the user can correct. Its message is printed without a stack trace. */
public final class CliException extends RuntimeException {
    private final int exitCode;

    public CliException(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    public CliException(String message) {
        this(ExitCode.INVALID_ARGUMENT, message);
    }

    /** Adds the cause, because the JDK's message for a missing or inaccessible file is only the file name. */
    public static CliException ofFileError(String action, Object file, IOException cause) {
        String detail = switch (cause) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            default -> cause.getMessage();
        };
        return new CliException("cannot " + action + " " + file + ": " + detail);
    }

    public int getExitCode() {
        return exitCode;
    }
}
