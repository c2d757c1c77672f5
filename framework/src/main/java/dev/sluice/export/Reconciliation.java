package dev.sluice.export;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.report.ExportReport;
import dev.sluice.report.JobReport;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Compares an export with its table and mends it, until a comparison finds nothing to do. No lock
 * is held: of runs that race, the last to change the export also looks at it last.
 */
final class Reconciliation {
  private static final int ROUNDS = 12;

  private final Target target;
  private final Site site;
  private final SortedSet<String> partitions = new TreeSet<>();
  private final Set<List<@Nullable String>> written = new HashSet<>();
  private boolean changed;

  Reconciliation(Target target, Site site) {
    this.target = target;
    this.site = site;
  }

  Optional<ExportReport> run(boolean mayStart) {
    try (Replica replica = target.open(site)) {
      for (int round = 0; round < ROUNDS; round++) {
        Optional<Manifest> manifest = replica.manifest();
        if (manifest.isEmpty() && !mayStart) {
          return Optional.empty();
        } else if (manifest.isEmpty()) {
          site.requireSoundProject();
          replica.claim();
        } else if (!mend(replica, manifest.get())) {
          return Optional.of(success(manifest.get(), replica.warnings()));
        }
      }
      throw new ExportFailed("other runs kept changing it or its table.");
    } catch (InvalidProjectException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(Reconciliation.class)
          .error("The export of {} failed", site.name(), e);
      return Optional.of(
          new ExportReport(
              target.name(),
              JobReport.Status.FAILED,
              Failures.describe(e),
              0,
              List.of(),
              List.of()));
    }
  }

  private boolean mend(Replica replica, Manifest manifest) throws IOException {
    Change change =
        Change.between(manifest, replica.intact(manifest), site.table(), replica.encoding());
    try {
      if (change.changesRows()) {
        site.requireSoundProject();
      }
      if (!replica.advance(change)) {
        return false;
      }
      changed |= change.changesRows();
      written.addAll(change.stale().keySet());
      change.partitions().forEach(partitions::add);
    } catch (Overtaken e) {
      LoggerFactory.getLogger(Reconciliation.class).info("{}: {}", target.name(), e.getMessage());
    } catch (InvalidProjectException e) {
      throw e;
    } catch (Exception e) {
      // The run that won may have cleared away what this one was writing.
      if (replica.manifest().equals(Optional.of(manifest))) {
        throw new ExportFailed(logged(e));
      }
    }
    return true;
  }

  private String logged(Exception failure) {
    LoggerFactory.getLogger(Reconciliation.class).error("Cannot write {}", target.name(), failure);
    return Failures.describe(failure);
  }

  private ExportReport success(Manifest manifest, List<String> warnings) {
    return new ExportReport(
        target.name(),
        changed ? JobReport.Status.WRITTEN : JobReport.Status.UNCHANGED,
        "",
        manifest.parts().stream()
            .filter(part -> written.contains(part.values()))
            .mapToLong(Manifest.Part::rows)
            .sum(),
        List.copyOf(partitions),
        warnings);
  }
}
