package dev.sluice.transform;

import java.io.Serializable;
import java.util.HashMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's settings on their way to tasks. Hadoop's own way to write them compresses each of a
 * thousand entries by itself, which takes longer than a small job's rows.
 */
final class HadoopParcel implements Serializable {
  private static final long serialVersionUID = 1;

  private final HashMap<String, String> entries = new HashMap<>();
  private transient @Nullable Configuration settings;

  HadoopParcel(Configuration hadoop) {
    hadoop.forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    this.settings = hadoop;
  }

  synchronized Configuration settings() {
    if (settings == null) {
      settings = new Configuration(false);
      entries.forEach(settings::set);
    }
    return settings;
  }
}
