package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StringType;

/**
 * One step along a cursor. It asks again for the rows at and just before the highest cursor value
 * so far, and lands only those that are not there yet. So no key is needed for each to arrive once.
 */
final class Increment {
  private static final String DIGEST = "_sluice_digest";
  private static final String COPY = "_sluice_copy";
  private static final String KNOWN = "_sluice_known";

  private final Landing landing;
  private final String definition;
  private final JdbcColumn cursor;
  private final Axis axis;
  private final List<Landing.Part> settled;
  private final Optional<Landing.Part> unsettled;
  private final String name;
  private final Optional<BigDecimal> start;

  /** Until a table has taken in the last part, the cursor has not moved: it is extracted again. */
  Increment(Landing landing, String definition, JdbcColumn cursor, BigDecimal overlap)
      throws IOException {
    this.landing = landing;
    this.definition = definition;
    this.cursor = cursor;
    this.axis = requireNonNull(cursor.axis());
    List<Landing.Part> all = landing.manifest().parts();
    boolean continues = landing.manifest().definition().equals(definition);
    this.unsettled =
        continues && !landing.settle() ? Optional.of(all.get(all.size() - 1)) : Optional.empty();
    this.settled =
        continues ? all.subList(0, all.size() - (unsettled.isPresent() ? 1 : 0)) : List.of();
    this.name =
        Landing.name(
            settled.isEmpty() && unsettled.isEmpty()
                ? landing.manifest().number() + 1
                : unsettled
                    .map(part -> Long.parseLong(part.name()))
                    .orElseGet(() -> Long.parseLong(all.get(all.size() - 1).name()) + 1));
    this.start = highest(settled).map(highest -> highest.subtract(overlap));
  }

  /** The position from which rows must be asked for, unless all must. */
  Optional<BigDecimal> start() {
    return start;
  }

  /** Lands what is new among the rows from {@link #start} on and those without a cursor. */
  void land(Dataset<Row> fetched) throws IOException {
    String folder = landing.write(news(fetched).write());
    Dataset<Row> landed = landing.read(fetched.sparkSession(), folder);
    Row facts =
        landed
            .agg(
                RowDigest.sum(), functions.max(position()), functions.count_if(position().isNull()))
            .first();
    Landing.Part part =
        new Landing.Part(
            name,
            folder,
            landing.written(folder).size(),
            RowDigest.version(landed, facts.get(0)),
            facts.isNullAt(1) ? null : axis.position(facts.get(1)),
            facts.getLong(2) > 0);
    // An empty first part is kept, since it tells jobs the columns.
    boolean nothingNew = facts.isNullAt(0) && !settled.isEmpty();
    if (nothingNew || unsettled.filter(last -> last.version().equals(part.version())).isPresent()) {
      landing.discard(folder);
      if (nothingNew && unsettled.isPresent()) {
        landing.commit(definition, settled);
      }
    } else {
      landing.commit(definition, Stream.concat(settled.stream(), Stream.of(part)).toList());
    }
  }

  private Dataset<Row> news(Dataset<Row> fetched) {
    Map<Boolean, List<Landing.Part>> overlapping =
        settled.stream()
            .filter(this::overlaps)
            .collect(Collectors.partitioningBy(landing::isIntact));
    Dataset<Row> rows = fetched;
    // Rows cannot be compared with a part that has expired, so what it covered counts as known.
    for (Landing.Part gone : requireNonNull(overlapping.get(false))) {
      Column later =
          gone.cursor() == null ? functions.lit(true) : position().gt(literal(gone.cursor()));
      rows = rows.where(functions.when(position().isNull(), !gone.lacksCursor()).otherwise(later));
    }
    List<Dataset<Row>> known =
        requireNonNull(overlapping.get(true)).stream()
            .map(part -> landing.read(fetched.sparkSession(), part.folder()))
            .map(part ->
                start
                    .map(from -> part.where(position().geq(literal(from)).or(position().isNull())))
                    .orElse(part))
            .toList();
    return known.isEmpty() ? rows : without(rows, known);
  }

  private boolean overlaps(Landing.Part part) {
    BigDecimal highest = part.cursor();
    return part.lacksCursor()
        || (highest != null
            && highest.compareTo(axis.position(axis.value(start.orElseThrow()))) >= 0);
  }

  /** Takes one row away for each equal one that is known, judged by the columns that all have. */
  private static Dataset<Row> without(Dataset<Row> rows, List<Dataset<Row>> known) {
    Column digest =
        functions.sha2(
            RowDigest.text(
                functions.struct(
                    Arrays.stream(rows.schema().fields())
                        .filter(field ->
                            known.stream()
                                .allMatch(
                                    part -> part.schema().getFieldIndex(field.name()).isDefined()))
                        .map(field ->
                            RowDigest.column(field.name()).cast(field.dataType()).as(field.name()))
                        .toArray(Column[]::new))),
            256);
    Dataset<Row> counts =
        known.stream()
            .map(part -> part.select(digest.as(DIGEST)))
            .reduce(Dataset::union)
            .orElseThrow()
            .groupBy(DIGEST)
            .agg(functions.count("*").as(KNOWN));
    return rows.withColumn(DIGEST, digest)
        .withColumn(COPY, functions.row_number().over(Window.partitionBy(DIGEST).orderBy(DIGEST)))
        .join(counts, DIGEST, "left")
        .where(functions.col(KNOWN).isNull().or(functions.col(COPY).gt(functions.col(KNOWN))))
        .drop(DIGEST, COPY, KNOWN);
  }

  private Column position() {
    Column column = RowDigest.column(cursor.name());
    return cursor.type() instanceof StringType ? column.cast(axis.type()) : column;
  }

  private Column literal(BigDecimal position) {
    return functions.lit(axis.value(position));
  }

  private static Optional<BigDecimal> highest(List<Landing.Part> parts) {
    return parts.stream()
        .flatMap(part -> Stream.ofNullable(part.cursor()))
        .max(Comparator.naturalOrder());
  }
}
