package dev.sluice.read;

import dev.sluice.plan.RawFile;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;

/** What a file shows of itself before its format is known. */
public final class Peek {
  private static final int BYTES = 256 << 10;

  private Peek() {}

  /** The file's name without the ending that says how it is packed. */
  public static String name(RawFile file) {
    String name = file.path().substring(file.path().lastIndexOf('/') + 1);
    return Compression.of(file).isPresent() ? name.substring(0, name.lastIndexOf('.')) : name;
  }

  /** The first bytes, unpacked. */
  public static byte[] start(RawFile file, Configuration hadoop) throws IOException {
    try (InputStream bytes = RawText.bytes(Split.whole(file), hadoop)) {
      return bytes.readNBytes(BYTES);
    }
  }
}
