package dev.sluice.run;

import dev.sluice.plan.Consumed;
import dev.sluice.plan.Fingerprint;
import dev.sluice.project.Check;
import dev.sluice.project.Job;
import dev.sluice.project.Located;
import dev.sluice.project.Source;
import dev.sluice.project.Staging;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What can change the rows of a staging job. */
final class StagingDefinition {
  private StagingDefinition() {}

  /**
   * Stored rows, superseded ones included, are enough to apply a new key, order or partitioning.
   */
  static Consumed of(Job job, Staging staging, Source source, ZoneId zone) {
    List<String> reading =
        new ArrayList<>(
            List.of(
                source.name().toString(),
                source.format().definition(),
                zone.getId(),
                staging.where().map(Located::text).orElse("")));
    staging.columns().forEach(column -> reading.addAll(column.definition()));
    job.checks().stream()
        .filter(check -> check.onFail() == Check.OnFail.REJECT)
        .forEach(check -> reading.add(check.definition()));
    Stream<List<Located>> arrangement =
        Stream.of(
            staging.key(),
            staging.surrogateKey().stream().toList(),
            staging.orderBy(),
            job.partitionBy());
    return new Consumed(
        Fingerprint.of(
            Stream.concat(
                    reading.stream(), arrangement.map(part -> Fingerprint.of(Located.texts(part))))
                .toList()),
        Fingerprint.of(reading),
        Map.of(),
        "",
        List.of());
  }
}
