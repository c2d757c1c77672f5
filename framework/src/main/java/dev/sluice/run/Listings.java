package dev.sluice.run;

import dev.sluice.plan.FileChanges;
import dev.sluice.plan.Ledger;
import dev.sluice.plan.RawFile;
import dev.sluice.plan.Sampling;
import dev.sluice.project.Source;
import dev.sluice.project.TableName;
import dev.sluice.report.TextReport;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The raw files that one command reads, and whether they stayed as they were listed. */
final class Listings {
  /** Up to here, asking for each file is quicker than listing the source again. */
  private static final int FEW_FILES = 200;

  private final Run run;
  private final Workspace workspace;
  private final Map<TableName, List<RawFile>> gated = new ConcurrentHashMap<>();
  private final Set<TableName> readAgain = ConcurrentHashMap.newKeySet();

  /** A raw file changed while a job read it. Nothing was written, and the job can start again. */
  static final class Unsteady extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsteady(String message) {
      super(message, null, false, false);
    }
  }

  Listings(Run run) {
    this.run = run;
    this.workspace = run.workspace();
  }

  /** The files of a source that this command may read. */
  List<RawFile> of(Source source) {
    if (run.purpose() == Run.Purpose.RUN && run.options().fullRefresh()) {
      workspace.sources().extractForRebuild(source, workspace.engine()::session);
    } else if (run.purpose() == Run.Purpose.RUN) {
      workspace.sources().extract(source, workspace.engine()::session);
    }
    // A file that arrives after its source's gate waits for the next run.
    return workspace.graph().gates().of(source.name()).isEmpty()
        ? list(source)
        : gated.computeIfAbsent(source.name(), absent -> list(source));
  }

  /**
   * Likewise, but never older than what a table has consumed, which another run may have added to.
   */
  List<RawFile> of(Source source, Ledger consumed) {
    List<RawFile> earlier = gated.get(source.name());
    if (earlier != null) {
      FileChanges changes = FileChanges.between(consumed, earlier);
      if (!changes.changed().isEmpty()
          || !changes.missing().stream().allMatch(Ledger.Entry::missing)) {
        gated.remove(source.name());
      }
    }
    return of(source);
  }

  /**
   * Makes sure that a job has read whole files. One that keeps growing, such as a log, passes the
   * second time: it is recorded at its listed size, so the next run reads it again.
   *
   * @throws Unsteady if a file is no longer as it was listed
   */
  void requireSteady(TableName job, Map<Source, Collection<RawFile>> read, List<String> warnings) {
    read.forEach((source, files) -> {
      // An extracted file never changes, and is still there when a newer one has replaced it.
      if (workspace.sources().isExtracted(source)) {
        return;
      }
      Map<String, RawFile> now =
          (files.size() > FEW_FILES
                  ? workspace.sources().list(source.withEveryDelivery()).stream()
                  : files.parallelStream()
                      .flatMap(file -> workspace.sources().current(file).stream()))
              .collect(Collectors.toMap(RawFile::location, file -> file));
      List<RawFile> changed =
          files.stream().filter(file -> !file.equals(now.get(file.location()))).toList();
      if (changed.isEmpty()) {
        return;
      }
      String news =
          "in "
              + source.name()
              + ", "
              + TextReport.some(changed.stream().map(RawFile::path).toList(), 3)
              + " changed while being read";
      if (readAgain.add(job)
          || changed.stream()
              .anyMatch(file -> now.getOrDefault(file.location(), file).size() <= file.size())) {
        gated.remove(source.name());
        throw new Unsteady(news);
      }
      warnings.add(news + ", so the next run reads that again.");
    });
  }

  private List<RawFile> list(Source source) {
    List<RawFile> files = workspace.sources().list(source);
    return workspace
        .project()
        .settings()
        .sample()
        .map(sample -> Sampling.of(files, sample, run.clock().zone()))
        .orElse(files);
  }
}
