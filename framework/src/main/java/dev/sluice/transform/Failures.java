package dev.sluice.transform;

import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;

/** Finds the sentence that matters in what Spark throws. */
public final class Failures {
  private Failures() {}

  /** The first line of the cause that says most, with no stack trace. */
  public static String describe(Throwable error) {
    Throwable cause = error;
    // An error with a class of Spark's is worded for users; wrappers only repeat their cause.
    while (cause.getCause() != null
        && !(cause instanceof UncheckedIOException)
        && !isWordedForUsers(cause)) {
      cause = cause.getCause();
    }
    String line = firstLine(cause);
    // Iceberg says what it could not do, and leaves out why.
    Throwable why = cause.getCause();
    return cause instanceof UncheckedIOException
            && cause.getClass() != UncheckedIOException.class
            && why != null
            && !line.contains(describe(why))
        ? line + ": " + describe(why)
        : line;
  }

  static String firstLine(Throwable error) {
    String message = error.getMessage();
    if (message == null || message.isBlank()) {
      return error.toString();
    }
    // ANSI mode is part of the contract, so Spark's advice to switch it off would mislead.
    String line =
        message
            .strip()
            .lines()
            .findFirst()
            .orElse("")
            .replaceFirst("^\\[[A-Z_.0-9]+] ", "")
            .replaceFirst(" If necessary set .*", "");
    return error instanceof Error
            || error instanceof FileSystemException
            || error instanceof ClassNotFoundException
            || error instanceof NotSerializableException
        ? error.getClass().getSimpleName() + ": " + line
        : line;
  }

  private static boolean isWordedForUsers(Throwable error) {
    return error instanceof SparkThrowable spark
        && !(error instanceof SparkException)
        && spark.getErrorClass() != null;
  }
}
