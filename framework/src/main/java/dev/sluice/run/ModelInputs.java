package dev.sluice.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.typesafe.config.ConfigRenderOptions;
import dev.sluice.plan.Consumed;
import dev.sluice.plan.Fingerprint;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.Partition;
import dev.sluice.plan.RawFile;
import dev.sluice.plan.RunClock;
import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Model;
import dev.sluice.project.Project;
import dev.sluice.project.Source;
import dev.sluice.project.Sql;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.store.Expiry;
import dev.sluice.store.StoredFile;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.Layout;
import dev.sluice.transform.PartitionProof;
import dev.sluice.transform.Placeholders;
import dev.sluice.transform.Queries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The tables and files that one attempt of an SQL or Java job reads, and how they have changed. */
final class ModelInputs {
  /** Spark's settings that change what a query means, rather than how fast it is. */
  private static final Pattern MEANINGFUL =
      Pattern.compile(
          "spark\\.sql\\.(legacy|ansi|decimalOperations|mapKeyDedupPolicy|function|parser|groupBy|orderBy|jsonGenerator).*");

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)\\b(current_date|current_timestamp|localtimestamp|curdate|now\\s*\\(|unix_timestamp\\s*\\(\\s*\\))");

  private final Run run;
  private final Job job;
  private final Optional<Consumed> before;
  private final String definition;
  private final SortedMap<TableName, StoredTable> tables = new TreeMap<>();
  private final SortedMap<TableName, RawInput> sources = new TreeMap<>();
  private final SortedMap<TableName, Change> changes = new TreeMap<>();
  private String seen;
  private Set<String> volatileColumns = Set.of();

  /**
   * What happened to an input.
   *
   * @param partitions those that changed, if that is all that did
   */
  record Change(String news, Optional<Set<Partition>> partitions) {}

  private record RawInput(Source source, List<RawFile> files, Intake intake) {}

  /** The inputs as they are now, compared with what the job's table has consumed. */
  ModelInputs(Run run, Job job, Optional<Consumed> before, Optional<StoredTable> live) {
    Map<String, Ledger> ledgers = live.map(StoredTable::ledgers).orElse(Map.of());
    this.run = run;
    this.job = job;
    this.before = before;
    this.seen = before.map(Consumed::clock).orElse("");
    Project project = run.workspace().project();
    List<String> parts =
        new ArrayList<>(
            List.of(
                run.clock().zone().getId(),
                String.join(",", Located.texts(job.partitionBy())),
                job.inlined() ? "" : Materializations.of(job).definition()));
    project.settings().spark(job.spark()).entrySet().stream()
        .filter(setting -> MEANINGFUL.matcher(setting.getKey()).matches())
        .forEach(setting -> parts.add(setting.toString()));
    parts.add(logic(run, job));
    for (TableName name : run.workspace().graph().reads(job.name())) {
      if (name.zone() == Zone.RAW) {
        parts.add(project.source(name).format().definition());
        addSource(project.source(name), ledgers.getOrDefault(name.toString(), Ledger.EMPTY));
      } else if (project.job(name).inlined()) {
        parts.add(name + " " + logic(run, project.job(name)));
      } else {
        addTable(name);
      }
    }
    this.definition = Fingerprint.of(parts);
  }

  SortedMap<TableName, Change> changes() {
    return changes;
  }

  /** Why the same inputs would not give the same rows as last time, if they would not. */
  Optional<String> redefinition() {
    if (!run.clock().stillShows(seen)) {
      return Optional.of(
          seen.startsWith("run_date") ? "it reads the run's date" : "it reads the clock");
    }
    return Optional.of("its definition changed").filter(change -> isRedefined());
  }

  boolean isRedefined() {
    return before.filter(old -> old.definition().equals(definition)).isEmpty();
  }

  /** For the input tables that retention has removed days from, those days. */
  SortedMap<TableName, List<Expiry.Loss>> losses() {
    SortedMap<TableName, List<Expiry.Loss>> losses = new TreeMap<>();
    tables.forEach((name, table) -> losses.put(name, table.expiry().losses()));
    losses.values().removeIf(List::isEmpty);
    return losses;
  }

  /** Why the rows can differ from last time, if they can. */
  Optional<String> change() {
    return redefinition().or(this::news);
  }

  Optional<String> news() {
    return changes.values().stream()
        .map(Change::news)
        .reduce((one, other) -> one + " and " + other);
  }

  /** What the job saw of the clock: last time, or this time once its rows have been described. */
  String seen() {
    return seen;
  }

  /** The variables that the rows can depend on. */
  String variables() {
    return models()
        .map(logic -> logic instanceof Model.Select select ? select.variables() : allVariables(run))
        .collect(joining());
  }

  /** The files that an earlier build read, that are gone, and that the user has not given up. */
  List<String> missingFiles() {
    return sources.values().stream()
        .flatMap(source -> source.intake().keptMissing().stream())
        .toList();
  }

  /** An input table's layout; in a plan, the one that it will have. */
  Optional<Layout> layout(TableName name) {
    return run.willChange(name)
        ? Optional.of(run.compilation().job(name).layout())
        : Optional.ofNullable(tables.get(name)).map(StoredTable::layout);
  }

  Set<Partition> partitions(TableName name) {
    return requireNonNull(tables.get(name)).files().stream()
        .map(StoredFile::partition)
        .collect(toSet());
  }

  /**
   * The job's rows, not yet computed.
   *
   * @param own the job's table, if the rows are added to it
   * @param filters for an input table, the rows that are needed
   */
  Dataset<Row> rows(
      SparkSession spark,
      RunClock clock,
      Optional<Dataset<Row>> own,
      Function<TableName, Optional<Column>> filters) {
    Relations relations =
        new Relations(
            run,
            spark,
            clock.date(),
            name ->
                name.equals(job.name())
                    ? own.map(Dataset::logicalPlan)
                    : read(spark, name)
                        .map(rows ->
                            filters.apply(name).map(rows::where).orElse(rows).logicalPlan()));
    Dataset<Row> rows = relations.of(job, own.isPresent());
    seen =
        (run.clock().seenBy(rows.queryExecution().analyzed())
                + (relations.readDate() ? " " + run.clock().dateSeen() : ""))
            .strip();
    volatileColumns = RunClock.volatileColumns(rows.queryExecution().analyzed());
    return Queries.pinned(rows, clock);
  }

  /** The columns of the rows last described that hold the time of the run, or something random. */
  Set<String> volatileColumns() {
    return volatileColumns;
  }

  /** What the input tables go back to. */
  List<String> origins() {
    return tables.values().stream()
        .map(table -> table.state().map(state -> state.stamp().origin()).orElse(""))
        .toList();
  }

  /** Whether a build from scratch would give the same rows on any day and with any variables. */
  boolean isTimeless() {
    return models()
        .allMatch(logic ->
            logic instanceof Model.Select select
                ? !select.parameterised() && !CLOCK.matcher(select.whole().text()).find()
                : seen.isEmpty());
  }

  private Stream<Model.Logic> models() {
    return Stream.concat(
            Stream.of(job.name()),
            run.workspace().graph().reads(job.name()).stream()
                .filter(run.workspace().graph()::isInlined))
        .map(name -> ((Model) run.workspace().project().job(name).body()).logic());
  }

  /** Probes the job without reading anything. */
  PartitionProof proof(SparkSession spark, Layout output) {
    Placeholders placeholders = new Placeholders(spark);
    Dataset<Row> rows =
        new Relations(
                run,
                spark,
                run.clock().date(),
                name ->
                    layout(name)
                        .map(Layout::visible)
                        .or(() ->
                            Optional.ofNullable(sources.get(name))
                                .map(source -> columns(spark, source)))
                        .map(columns -> placeholders.of(name, columns)))
            .of(job, false);
    return new PartitionProof(
        Queries.pinned(rows, run.clock()), placeholders, output, this::layout);
  }

  Map<Source, Collection<RawFile>> rawFiles() {
    return sources.values().stream().collect(Collectors.toMap(RawInput::source, RawInput::files));
  }

  Consumed consumed(List<String> batches) {
    Map<String, Long> versions = new TreeMap<>();
    tables.forEach((name, table) -> versions.put(name.toString(), table.version()));
    return new Consumed(definition, "", versions, seen, batches);
  }

  Map<String, Ledger> ledgers() {
    Map<String, Ledger> ledgers = new TreeMap<>();
    // Records are not counted here. Bytes serve as well to tell which files matter.
    sources.forEach((name, source) ->
        ledgers.put(
            name.toString(),
            source
                .intake()
                .after(
                    source.files().stream().collect(Collectors.toMap(RawFile::path, RawFile::size)),
                    Ledger.EMPTY.fields())));
    return ledgers;
  }

  private Optional<Dataset<Row>> read(SparkSession spark, TableName name) {
    if (run.workspace().graph().isInlined(name)) {
      return Optional.empty();
    }
    RawInput source = sources.get(name);
    return Optional.of(
        source == null
            ? requireNonNull(tables.get(name), () -> name + " has not been built yet")
                .readVisible(spark)
            : run.workspace()
                .sources()
                .rows(spark, source.source(), source.files(), columns(spark, source)));
  }

  private StructType columns(SparkSession spark, RawInput source) {
    return run.workspace().sources().columns(spark, source.source(), source.files());
  }

  private void addSource(Source source, Ledger ledger) {
    List<RawFile> files = run.listings().of(source, ledger);
    Intake intake =
        new Intake(source, ledger, file -> false, files, run.options().missing(), false, false);
    sources.put(source.name(), new RawInput(source, files, intake));
    intake.news().ifPresent(news -> changes.put(source.name(), new Change(news, Optional.empty())));
  }

  private void addTable(TableName name) {
    Optional<StoredTable> table = run.workspace().warehouse().find(name);
    table.ifPresent(found -> tables.put(name, found));
    if (run.willChange(name)) {
      changes.put(name, new Change(name + " will change", Optional.of(Set.of())));
      return;
    }
    Optional<Set<Partition>> changed =
        before
            .map(old -> old.inputs().get(name.toString()))
            .flatMap(version -> table.flatMap(found -> found.changedSince(version)));
    if (!changed.equals(Optional.of(Set.of()))) {
      changes.put(name, new Change(name + " changed", changed));
    }
  }

  /** The job's SQL, or what stands for its Java code. */
  static String logic(Run run, Job model) {
    Model.Logic logic = ((Model) model.body()).logic();
    if (logic instanceof Model.Select select) {
      return select.whole().text() + select.incremental().map(Sql::text).orElse("");
    }
    Model.Code code = (Model.Code) logic;
    return String.join(
        " ",
        code.className().text(),
        run.code().fingerprint(code.className()),
        String.join(",", Located.texts(code.inputs())),
        allVariables(run));
  }

  private static String allVariables(Run run) {
    return run.workspace().project().settings().vars().root().render(ConfigRenderOptions.concise());
  }
}
