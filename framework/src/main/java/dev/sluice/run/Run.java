package dev.sluice.run;

import dev.sluice.plan.Fingerprint;
import dev.sluice.plan.RawFile;
import dev.sluice.plan.RunClock;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Job;
import dev.sluice.project.Source;
import dev.sluice.project.Spelling;
import dev.sluice.project.TableName;
import dev.sluice.quality.Measurement;
import dev.sluice.report.JobPlan;
import dev.sluice.report.JobReport;
import dev.sluice.report.RunReport;
import dev.sluice.store.Stamp;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/** What the jobs of one command share. */
public final class Run {
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Workspace workspace;
  private final RunOptions options;
  private final Purpose purpose;
  private final Observer observer;
  private final Instant started = Instant.now();
  private final String id = idAt(started) + "-" + UUID.randomUUID().toString().substring(0, 6);
  private final Map<TableName, Duration> starts = new ConcurrentHashMap<>();
  private final UserCode code;
  private final Set<TableName> selected;
  private final Set<TableName> expectedChanges = new HashSet<>();
  private final Listings listings;
  private final SourceGates sourceGates = new SourceGates(this);
  private final Compilation compilation;

  /** Only a run writes tables and extracts sources. A plan checks the whole project. */
  enum Purpose {
    RUN,
    PLAN,
    CHECK,
    ROLLBACK,
    MAINTAIN
  }

  /** Follows a run. It may be called from several threads. */
  public interface Observer {
    default void started(TableName job) {}

    default void finished(JobReport job) {}

    /** Something went wrong that changes no result. */
    default void mishap(String message) {}
  }

  /**
   * Prepares a command.
   *
   * @throws InvalidProjectException if the selection or what it selects is wrong
   */
  Run(Workspace workspace, RunOptions options, Purpose purpose, Observer observer) {
    this.workspace = workspace;
    // Files that fall out of a sample take their rows with them.
    this.options =
        workspace.project().settings().sample().isPresent()
            ? options.with(RunOptions.Missing.FORGET)
            : options;
    this.purpose = purpose;
    this.observer = observer;
    this.listings = new Listings(this);
    this.code = new UserCode(options.jars());
    this.selected =
        purpose == Purpose.CHECK
            ? options.selection().withSources(workspace.project(), workspace.graph())
            : workspace
                .graph()
                .withGatesOnTheWay(
                    options.selection().jobs(workspace.project(), workspace.graph()));
    this.compilation =
        new Compilation(
            this, selected, purpose == Purpose.PLAN ? workspace.project().names() : Set.of());
    compilation.checkIfInDoubt();
    Ownership.requireSameSampling(workspace);
  }

  /**
   * Does the work of one job or source, times it, and turns what goes wrong into its report.
   *
   * @throws InvalidProjectException before anything is written, if the project is wrong
   */
  JobReport observed(TableName name, Supplier<JobReport> work) {
    return observed(name, work, UnaryOperator.identity());
  }

  /** Likewise, with a step that follows the work however that ended. */
  JobReport observed(
      TableName name, Supplier<JobReport> work, UnaryOperator<JobReport> afterwards) {
    observer.started(name);
    starts.put(name, Duration.between(started, Instant.now()));
    long start = System.nanoTime();
    JobReport worked = reported(name, work);
    JobReport report =
        reported(name, () -> afterwards.apply(worked))
            .taking(Duration.ofNanos(System.nanoTime() - start));
    observer.finished(report);
    return report;
  }

  private JobReport reported(TableName name, Supplier<JobReport> work) {
    try {
      return code.within(work);
    } catch (InvalidProjectException e) {
      throw e;
    } catch (SourceGates.Stopped e) {
      return JobReport.of(name, JobReport.Status.SKIPPED, String.valueOf(e.getMessage()));
    } catch (Exception | LinkageError | OutOfMemoryError | StackOverflowError e) {
      LoggerFactory.getLogger(Run.class).error("{} failed", name, e);
      return Blocked.by(e)
          .map(blocked ->
              JobReport.of(name, JobReport.Status.BLOCKED, String.valueOf(blocked.getMessage())))
          .orElseGet(() -> JobReport.of(name, JobReport.Status.FAILED, Failures.describe(e)));
    }
  }

  /** What the id of a run that starts at a time begins with. Ids sort by time. */
  static String idAt(Instant start) {
    return ID_TIME.format(start);
  }

  RunReport report(List<JobReport> jobs) {
    return new RunReport(id, jobs, Duration.between(started, Instant.now()), Map.copyOf(starts));
  }

  /** Ends the command: it is recorded, and alerts go out. */
  RunReport finish(List<JobReport> jobs) {
    RunReport report = report(jobs);
    Aftermath.of(workspace, Spelling.of(purpose), started, report, clock().now())
        .forEach(observer::mishap);
    return report;
  }

  /**
   * Adds to the history of a job's metrics. Only committed values form the baseline of anomalies.
   */
  void record(TableName job, List<Measurement> values, boolean committed) {
    try {
      workspace.history().record(id, started, job, values, committed);
    } catch (IOException | RuntimeException e) {
      mishap("the metrics of " + job + " could not be recorded", e);
    }
  }

  /** Reports something that went wrong and changes no result. */
  void mishap(String what, Throwable cause) {
    LoggerFactory.getLogger(Run.class).warn(what, cause);
    observer.mishap(what + ": " + Failures.describe(cause));
  }

  /** The files of a source that this command may read. */
  List<RawFile> files(Source source) {
    return listings.of(source);
  }

  Listings listings() {
    return listings;
  }

  Stamp stamp(Job job, List<String> origins) {
    return new Stamp(
        id,
        job.kind(),
        workspace.project().settings().sample().isPresent(),
        Fingerprint.of(origins));
  }

  boolean isSelected(TableName name) {
    return selected.contains(name);
  }

  /** In a plan, notes that the run would write a table. */
  void expectChange(TableName name) {
    if (!workspace.graph().isInlined(name)) {
      expectedChanges.add(name);
    }
  }

  boolean willChange(TableName name) {
    return expectedChanges.contains(name);
  }

  JobPlan plan(Job job, JobPlan.Action action, String reason) {
    return new JobPlan(
        job.name(),
        action,
        reason,
        Arrays.stream(compilation.job(job.name()).layout().visible().fields())
            .map(column -> column.name() + " " + column.dataType().catalogString())
            .toList());
  }

  String id() {
    return id;
  }

  Purpose purpose() {
    return purpose;
  }

  Workspace workspace() {
    return workspace;
  }

  RunOptions options() {
    return options;
  }

  RunClock clock() {
    return options.clock();
  }

  UserCode code() {
    return code;
  }

  Compilation compilation() {
    return compilation;
  }

  SourceGates sourceGates() {
    return sourceGates;
  }
}
