package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.TestProject;
import dev.sluice.project.ProjectOptions;
import dev.sluice.project.TableName;
import dev.sluice.run.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Changes a table through Iceberg alone. */
public final class OtherTool {
  private OtherTool() {}

  public static void change(Path warehouse, String table, Consumer<Table> change)
      throws IOException {
    try (JdbcCatalog catalog =
        (JdbcCatalog) EmbeddedCatalog.open(warehouse.toString(), new Configuration())) {
      change.accept(catalog.loadTable(TableIdentifier.parse(table)));
    }
  }

  /** Deletes every file of a table that no version uses, however new. */
  public static void deleteOrphans(TestProject project, String table) {
    try (Workspace workspace = new Workspace(ProjectOptions.of(project.path("")));
        Warehouse warehouse = new Warehouse(workspace.project().settings(), workspace.hadoop())) {
      int deleted =
          warehouse
              .housekeeping(
                  warehouse.find(TableName.parse(table).orElseThrow()).orElseThrow(), false)
              .deleteOrphans(project::spark, Instant.now(), "other");
      assertThat(deleted).isPositive();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
