package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.ParsedQuery;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.Project;
import dev.sluice.project.Source;
import dev.sluice.project.Spelling;
import dev.sluice.project.Sql;
import dev.sluice.project.Staging;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.report.History;
import dev.sluice.store.FailuresTable;
import dev.sluice.store.RejectsTable;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Queries;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads what is committed: tables, views, sources, and Sluice's own records. */
final class LiveTables {
  private final Workspace workspace;
  private final Optional<Moment> moment;
  private final Function<Source, List<RawFile>> listings;
  private final Map<TableName, Optional<StoredTable>> tables = new HashMap<>();
  private final Deque<TableName> openViews = new ArrayDeque<>();

  LiveTables(Workspace workspace, Function<Source, List<RawFile>> listings) {
    this(workspace, listings, Optional.empty());
  }

  /** Reads tables and views as they were at a moment. Sources and the history have no past. */
  LiveTables(
      Workspace workspace, Function<Source, List<RawFile>> listings, Optional<Moment> moment) {
    this.moment = moment;
    this.workspace = workspace;
    this.listings = listings;
  }

  /**
   * A query's rows, not yet computed.
   *
   * @throws Mistake if the SQL is wrong
   */
  Dataset<Row> query(Sql sql) {
    ParsedQuery query = Queries.parse(sql, workspace.project().settings().spark(Map.of()));
    // Names are looked up first, so that a wrong one is reported without starting Spark.
    Map<ParsedQuery.Reference, Function<SparkSession, Dataset<Row>>> readers = new HashMap<>();
    query
        .references()
        .forEach(reference ->
            readers.put(
                reference,
                reference.table().flatMap(this::reader).orElseThrow(() -> absence(reference))));
    SparkSession spark = workspace.engine().session();
    return Engine.within(
        spark,
        () ->
            Queries.analyse(
                spark,
                query,
                reference ->
                    Queries.forQuery(
                        spark,
                        requireNonNull(readers.get(reference)).apply(spark).logicalPlan(),
                        query,
                        reference.table().orElseThrow())));
  }

  /** The table at the version that was first found. */
  Optional<StoredTable> table(TableName name) {
    return tables.computeIfAbsent(
        name,
        absent ->
            moment.isEmpty()
                ? workspace.warehouse().find(name)
                : workspace.warehouse().load(name).flatMap(moment.get()::of));
  }

  /** How to read something, if it exists. */
  Optional<Function<SparkSession, Dataset<Row>>> reader(TableName name) {
    if (name.zone() == Zone.RAW) {
      return Optional.ofNullable(workspace.project().sources().get(name))
          .map(source ->
              spark -> {
                List<RawFile> files = listings.apply(source);
                return workspace
                    .sources()
                    .rows(spark, source, files, workspace.sources().columns(spark, source, files));
              });
    }
    if (name.zone() == Zone.SLUICE && History.TABLES.containsKey(name.name())) {
      return Optional.of(spark -> workspace.history().read(spark, name.name()));
    }
    // A table that the job had before it became ephemeral is stale.
    if (workspace.project().jobs().containsKey(name)
        && workspace.project().job(name).isEphemeral()) {
      return Optional.empty();
    }
    if (table(name).isPresent()) {
      return Optional.of(table(name).orElseThrow()::readVisible);
    }
    // Tables of rejects and failures exist once they have had a row.
    if (sideTables().anyMatch(name::equals)) {
      return Optional.of(spark ->
          spark.createDataFrame(
              List.<Row>of(),
              (name.zone() == Zone.REJECTS ? RejectsTable.LAYOUT : FailuresTable.LAYOUT).schema()));
    }
    return workspace
        .warehouse()
        .views()
        .find(name)
        .flatMap(view -> moment.isEmpty() ? Optional.of(view.sql()) : moment.get().of(name, view))
        .map(sql -> spark -> view(name, sql));
  }

  /** The stored SQL counts, since the project's may not have passed its gate. */
  private Dataset<Row> view(TableName name, String sql) {
    Origin origin = new Origin("the view " + name, 0);
    if (openViews.contains(name)) {
      throw new Mistake(origin, "it reads itself. Run the project to store its views again.");
    }
    openViews.push(name);
    try {
      return query(new Sql(sql, origin));
    } finally {
      openViews.pop();
    }
  }

  private Mistake absence(ParsedQuery.Reference reference) {
    Project project = workspace.project();
    String name = reference.name().text();
    if (reference.table().filter(project.names()::contains).isEmpty()) {
      Stream<TableName> history =
          History.TABLES.keySet().stream().map(table -> new TableName(Zone.SLUICE, table));
      return new Mistake(
          reference.origin(),
          Spelling.unknown(
              "table",
              name,
              Stream.of(project.names().stream(), sideTables(), history)
                  .flatMap(names -> names)
                  .map(TableName::toString)
                  .toList()));
    }
    return new Mistake(
        reference.origin(),
        name
            + (reference
                    .table()
                    .map(project.jobs()::get)
                    .filter(job -> job.isEphemeral())
                    .isPresent()
                ? " is ephemeral, so only jobs can read it."
                : moment
                    .map(past -> " had not been built after the run " + past.runId() + ".")
                    .orElse(" has not been built yet. sluice run builds it.")));
  }

  /** The tables of rejects and of failures. */
  Stream<TableName> sideTables() {
    return Stream.concat(
        workspace.project().jobs().values().stream()
            .filter(job -> job.body() instanceof Staging)
            .map(job -> job.name().rejects()),
        workspace.project().names().stream().map(TableName::failures));
  }
}
