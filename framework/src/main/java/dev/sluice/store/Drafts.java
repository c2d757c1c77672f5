package dev.sluice.store;

import dev.sluice.transform.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Changes to the shape and the comments of a table's private copy. */
final class Drafts {
  private Drafts() {}

  /**
   * Gives a table the columns of a layout that only adds some at its end, and says if it is one.
   */
  static boolean extend(Table table, Layout old, Layout layout) {
    StructField[] columns = layout.schema().fields();
    int kept = old.schema().size();
    if (columns.length <= kept
        || !old.sameAs(
            new Layout(new StructType(Arrays.copyOf(columns, kept)), layout.partitionBy()))) {
      return false;
    }
    UpdateSchema update = table.updateSchema();
    Arrays.stream(columns)
        .skip(kept)
        .forEach(column ->
            update.addColumn(null, column.name(), SparkSchemaUtil.convert(column.dataType())));
    update.commit();
    return true;
  }

  /** The table with another layout and no current snapshot. */
  static TableMetadata replaced(TableMetadata table, Layout layout) {
    Schema schema = SparkSchemaUtil.convert(layout.schema());
    return table.buildReplacement(
        schema, Layouts.spec(schema, layout), SortOrder.unsorted(), table.location(), Map.of());
  }

  /** Makes a snapshot the current one again, after the table has taken another layout. */
  static void resume(Table table, long snapshot) {
    TableOperations draft = ((HasTableOperations) table).operations();
    draft.commit(
        draft.current(),
        TableMetadata.buildFrom(draft.current())
            .setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH)
            .build());
  }

  static void describe(Table table, Descriptions descriptions) {
    if (!descriptions.table().equals(table.properties().getOrDefault(Descriptions.PROPERTY, ""))) {
      table.updateProperties().set(Descriptions.PROPERTY, descriptions.table()).commit();
    }
    List<Types.NestedField> stale =
        table.schema().columns().stream()
            .filter(column -> !Objects.equals(column.doc(), descriptions.column(column.name())))
            .toList();
    if (!stale.isEmpty()) {
      UpdateSchema update = table.updateSchema();
      stale.forEach(
          column -> update.updateColumnDoc(column.name(), descriptions.column(column.name())));
      update.commit();
    }
  }

  /** Makes a branch point to a snapshot, or takes it away if there is none. */
  static void point(Table table, String branch, @Nullable Long snapshot) {
    boolean exists = table.refs().containsKey(branch);
    if (snapshot == null && exists) {
      table.manageSnapshots().removeBranch(branch).commit();
    } else if (snapshot != null && !exists) {
      table.manageSnapshots().createBranch(branch, snapshot).commit();
    } else if (snapshot != null && table.snapshot(branch).snapshotId() != snapshot) {
      table.manageSnapshots().replaceBranch(branch, snapshot).commit();
    }
  }
}
