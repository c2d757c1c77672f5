package dev.sluice.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import io.openlineage.client.transports.Transport;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Appends each event to a file in one write, so that runs can share it. The client's own transport
 * for files keeps quiet when it cannot write.
 */
final class LineageFile extends Transport {
  private final Path file;

  LineageFile(Path file) {
    this.file = file;
  }

  @Override
  public void emit(OpenLineage.RunEvent event) {
    append(event);
  }

  @Override
  public void emit(OpenLineage.DatasetEvent event) {
    append(event);
  }

  @Override
  public void emit(OpenLineage.JobEvent event) {
    append(event);
  }

  private void append(OpenLineage.BaseEvent event) {
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
        out.write((OpenLineageClientUtils.toJson(event) + "\n").getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
