package dev.sluice.read;

import dev.sluice.project.Section;
import dev.sluice.project.Settings;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.internal.SQLConf;

/** Any other Spark data source, copied in full. */
final class SparkSource implements Extractor {
  private final String format;
  private final Optional<String> path;
  private final Map<String, String> options;

  SparkSource(String format, Section source) {
    this.format = format;
    this.path = source.text("path");
    this.options = source.settings("options");
  }

  static boolean exists(String format) {
    try {
      return DataSource.lookupDataSource(format, new SQLConf()) != null;
    } catch (Exception e) {
      return false;
    }
  }

  /** Options may be secret. If they change the rows, the next copy shows it. */
  @Override
  public String definition() {
    return format;
  }

  @Override
  public Secrets secrets() {
    return new Secrets(options);
  }

  @Override
  public void extract(SparkSession spark, Settings settings, Landing landing) throws IOException {
    DataFrameReader reader = spark.read().format(format).options(options);
    landing.replaceAll(
        path.map(found -> reader.load(Locations.qualified(settings.home().locateInput(found))))
            .orElseGet(reader::load));
  }
}
