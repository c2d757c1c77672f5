package dev.sluice.run;

import static java.util.stream.Collectors.toSet;

import dev.sluice.export.Exports;
import dev.sluice.plan.Graph;
import dev.sluice.plan.Ledger;
import dev.sluice.project.Project;
import dev.sluice.project.ProjectOptions;
import dev.sluice.project.ProjectReader;
import dev.sluice.project.Source;
import dev.sluice.project.Vocabulary;
import dev.sluice.quality.Checks;
import dev.sluice.read.Formats;
import dev.sluice.read.HadoopSettings;
import dev.sluice.report.History;
import dev.sluice.store.Warehouse;
import dev.sluice.store.ZoneAccess;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** An open project: its graph, its warehouse, and Spark when that is needed. */
public final class Workspace implements AutoCloseable {
  /** All that a project may name. */
  public static final Vocabulary VOCABULARY =
      new Vocabulary(
          Formats.ALL,
          Formats.FILES,
          Formats::other,
          Checks.ALL,
          Materializations.ALL,
          Exports.ALL);

  private final Project project;
  private final Engine engine;
  private final Extractions extractions;
  private final Sources sources;
  private final Warehouse warehouse;
  private final Configuration hadoop;
  private @Nullable Graph graph;

  public Workspace(ProjectOptions options) {
    this.project = ProjectReader.read(options, VOCABULARY);
    this.engine = new Engine(project, options.sandbox().isPresent());
    this.hadoop = HadoopSettings.of(project.settings().spark());
    this.warehouse = new Warehouse(project.settings(), hadoop);
    this.extractions = new Extractions(project.settings(), hadoop, this::consumedPaths);
    this.sources = new Sources(hadoop, extractions);
    engine.startIfYarnIsWaiting();
  }

  public Project project() {
    return project;
  }

  public Engine engine() {
    return engine;
  }

  synchronized Graph graph() {
    if (graph == null) {
      graph = new Graph(project);
    }
    return graph;
  }

  ZoneAccess zoneAccess() {
    return new ZoneAccess(project.settings(), warehouse, hadoop);
  }

  public Configuration hadoop() {
    return hadoop;
  }

  History history() {
    return new History(project.settings(), hadoop);
  }

  Warehouse warehouse() {
    return warehouse;
  }

  Sources sources() {
    return sources;
  }

  @Override
  public void close() throws IOException {
    try (warehouse) {
      extractions.settle();
    }
  }

  /** The files of a source that any table has taken in. */
  private Set<String> consumedPaths(Source source) {
    return project.jobs().keySet().stream()
        .filter(job -> graph().withAncestors(List.of(job)).contains(source.name()))
        .flatMap(job -> warehouse.find(job).stream())
        .flatMap(table -> Stream.ofNullable(table.ledgers().get(source.name().toString())))
        .flatMap(ledger -> ledger.files().stream())
        .map(Ledger.Entry::path)
        .collect(toSet());
  }
}
