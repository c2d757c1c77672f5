package dev.sluice.run;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalogue.Catalogue;
import dev.sluice.catalogue.Contents;
import dev.sluice.catalogue.Findings;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Job;
import dev.sluice.project.Model;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.quality.CheckResult;
import dev.sluice.quality.Profile;
import dev.sluice.store.Commit;
import dev.sluice.store.StoredTable;
import dev.sluice.transform.ColumnLineage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.types.StructType;

/** Gathers what the catalogue shows. It writes nothing, and reads rows only to profile them. */
public final class Survey {
  private final Run run;
  private final Workspace workspace;
  private final Lineages lineages;
  private final Map<TableName, String> lastWrites = new HashMap<>();

  private Survey(Run run) {
    this.run = run;
    this.workspace = run.workspace();
    this.lineages = new Lineages(run);
  }

  /**
   * Checks the project and looks at every source and table.
   *
   * @throws InvalidProjectException if anything in the project is wrong
   */
  public static Catalogue of(
      Workspace workspace, RunOptions options, boolean profiles, Run.Observer observer) {
    Run run = new Run(workspace, options, Run.Purpose.CHECK, observer);
    run.compilation().check();
    Survey survey = new Survey(run);
    List<Findings> tables = workspace.graph().order().stream().map(survey::find).toList();
    Map<TableName, Profile> profiled = new HashMap<>();
    for (Findings table : tables) {
      if (profiles && table.contents().isPresent() && !survey.isEphemeral(table.name())) {
        survey
            .attempt(
                "the profile of " + table.name(),
                () -> Profiling.of(workspace, table.name(), options.clock()))
            .ifPresent(profile -> profiled.put(table.name(), profile));
      }
    }
    return new Catalogue(
        workspace.project(),
        workspace.graph(),
        tables,
        profiled,
        survey.lastWrites,
        workspace.history(),
        options.clock().now());
  }

  private Findings find(TableName name) {
    return name.zone() == Zone.RAW
        ? find(workspace.project().source(name))
        : find(workspace.project().job(name));
  }

  private Findings find(Source source) {
    TableName name = source.name();
    Optional<List<RawFile>> listed = attempt("the files of " + name, () -> run.files(source));
    Optional<List<RawFile>> files = listed.filter(found -> !found.isEmpty());
    // To learn a source's columns may take a pass over its files, which these jobs have paid for.
    boolean known =
        files.isPresent()
            && workspace.project().jobs().values().stream()
                .anyMatch(job ->
                    job.body() instanceof Model
                        && workspace.graph().inputs(job.name()).contains(name));
    return new Findings(
        name,
        List.of(),
        Optional.of(name)
            .filter(any -> known)
            .flatMap(any ->
                attempt(
                    "the columns of " + name,
                    () -> lineages.asInput(workspace.engine().session(), name)))
            .orElse(new StructType()),
        ColumnLineage.UNKNOWN,
        workspace.graph().gates().of(name),
        listed.isEmpty()
            ? error("files", "they cannot be listed")
            : monitors(
                name,
                () ->
                    new Monitors(run)
                        .of(
                            source,
                            requireNonNull(workspace.project().oversight().get(name)).watch())),
        files.map(Contents::ofSource));
  }

  private Findings find(Job job) {
    TableName name = job.name();
    Optional<StoredTable> table =
        job.inlined() ? Optional.empty() : workspace.warehouse().find(name);
    table.stream()
        .flatMap(found -> found.past().lineage().stream())
        .filter(commit -> commit.is(Commit.Action.WRITE))
        .findFirst()
        .ifPresent(commit -> lastWrites.put(name, commit.cause().runId()));
    Optional<StructType> columns = attempt("the columns of " + name, () -> lineages.columns(name));
    boolean inlined =
        isEphemeral(name)
            || (job.inlined() && workspace.warehouse().views().find(name).isPresent());
    return new Findings(
        name,
        List.copyOf(workspace.graph().inputs(name)),
        columns.or(() -> table.map(found -> found.layout().visible())).orElse(new StructType()),
        columns
            .flatMap(known -> attempt("the lineage of " + name, () -> lineages.of(job)))
            .orElse(ColumnLineage.UNKNOWN),
        workspace.graph().gates().of(name),
        table.isPresent() ? monitors(name, () -> new Monitors(run).of(job, table)) : List.of(),
        inlined ? Optional.of(Contents.INLINED) : table.map(Contents::ofTable));
  }

  private List<CheckResult> monitors(TableName name, Supplier<List<CheckResult>> verdicts) {
    return attempt("the monitors of " + name, verdicts)
        .orElseGet(() -> error("monitors", "they could not be judged"));
  }

  /** The error's own text may hold an address with a password. */
  private static List<CheckResult> error(String monitor, String what) {
    String message = what + ". The output of sluice docs has the cause.";
    return List.of(new CheckResult(monitor, "", CheckResult.Status.ERROR, 0, message, List.of()));
  }

  private boolean isEphemeral(TableName name) {
    return name.zone() != Zone.RAW && workspace.project().job(name).isEphemeral();
  }

  /** One source that cannot be read must not cost the whole site. */
  private <T> Optional<T> attempt(String what, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (Exception | LinkageError | StackOverflowError e) {
      run.mishap("the catalogue lacks " + what, e);
      return Optional.empty();
    }
  }
}
