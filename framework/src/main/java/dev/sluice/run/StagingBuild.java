package dev.sluice.run;

import dev.sluice.plan.Consumed;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.RawFile;
import dev.sluice.project.Job;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import dev.sluice.report.RowCounts;
import dev.sluice.report.TextReport;
import dev.sluice.store.Expiry;
import dev.sluice.store.PendingWrite;
import dev.sluice.store.StoredTable;
import dev.sluice.store.TableState;
import dev.sluice.transform.Layout;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Brings a staged table up to date with its source's files. */
final class StagingBuild implements Build {
  private final Run run;
  private final Job job;

  private final Source source;
  private final Optional<StoredTable> live;

  private final Consumed consumed;
  private final boolean redefined;
  private final boolean readsDifferently;
  private final Intake intake;
  private final Optional<StoredTable> liveRejects;
  private Ledger ledger;

  StagingBuild(Run run, Job job, Staging staging, Optional<StoredTable> live) {
    this.run = run;
    this.job = job;

    this.live = live;
    this.source =
        run.workspace().project().source(run.workspace().graph().inputs(job.name()).first());
    this.liveRejects = run.workspace().warehouse().find(job.name().rejects());
    this.consumed = StagingDefinition.of(job, staging, source, run.clock().zone());
    Optional<Consumed> before = live.flatMap(StoredTable::state).map(TableState::consumed);
    this.redefined = before.filter(old -> old.definition().equals(consumed.definition())).isEmpty();
    this.readsDifferently =
        before.filter(old -> old.reading().equals(consumed.reading())).isEmpty();
    // The one ledger of a staging job counts whatever its source was called; an SQL job's do not.
    Ledger old =
        live.filter(table -> before.isPresent() && !before.get().reading().isEmpty())
            .flatMap(table -> table.ledgers().values().stream().findFirst())
            .orElse(Ledger.EMPTY);
    Optional<Expiry> expiry =
        live.map(StoredTable::expiry)
            .filter(known -> !source.latestOnly() && !run.options().givesUpExpired(job.name()));
    this.intake =
        new Intake(
            source,
            old,
            file -> expiry.filter(known -> known.covers(file)).isPresent(),
            run.listings().of(source, old),
            run.options().missing(),
            readsDifferently || run.options().fullRefresh(),
            readsDifferently);
    this.ledger = intake.after(Map.of(), old.fields());
  }

  @Override
  public Optional<String> reason() {
    intake.requireClearMeaning();
    if (readsDifferently
        && !intake.keptMissing().isEmpty()
        && intake.decision() != RunOptions.Missing.KEEP) {
      throw new Blocked(
          "its definition changed, and files that it was built from are gone ("
              + TextReport.some(intake.keptMissing(), 3)
              + "). Run with --keep-missing to keep their rows as they are, with NULL in new"
              + " columns, or with --forget-missing --select "
              + job.name()
              + " to drop them.");
    }
    Optional<String> whole =
        live.isEmpty()
            ? Optional.of("it has not been built yet")
            : redefined
                ? Optional.of("its definition changed")
                : Optional.of("--full-refresh").filter(flag -> run.options().fullRefresh());
    return Stream.of(whole, intake.news())
        .flatMap(Optional::stream)
        .reduce((first, second) -> first + "; " + second);
  }

  @Override
  public Layout layout(CompiledJob compiled) {
    return compiled.layout();
  }

  @Override
  public RowCounts write(
      SparkSession spark, CompiledJob compiled, PendingWrite write, List<String> warnings) {
    StagingWrite staging =
        new StagingWrite(
            run,
            new StagingWrite.Start(
                job, source, live, liveRejects, intake, redefined, readsDifferently),
            spark,
            compiled.staging().orElseThrow(),
            write,
            warnings);
    RowCounts rows = staging.execute();
    ledger = staging.ledger();
    return rows;
  }

  @Override
  public Map<Source, Collection<RawFile>> rawFiles() {
    return Map.of(source, intake.toRead().keySet());
  }

  @Override
  public Consumed consumed() {
    return consumed;
  }

  @Override
  public Map<String, Ledger> ledgers() {
    return Map.of(source.name().toString(), ledger);
  }

  @Override
  public boolean noticedMissingFiles() {
    return !ledger.equals(intake.before());
  }
}
