package dev.sluice.scaffold;

import dev.sluice.plan.RawFile;
import dev.sluice.project.Hocon;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.read.CsvFormat;
import dev.sluice.read.UnreadableInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * A source and a staging job for files that a user has.
 *
 * @param name that of both
 * @param files their text, by path in the project
 * @param remarks what the user should know before the first run
 */
public record Proposal(String name, Map<String, String> files, List<String> remarks) {
  private static final int FILES_NAMED = 5;

  /**
   * Samples a file, a folder or a glob.
   *
   * @param project the absolute folder that the proposal is for
   * @param path an absolute path or a URI
   * @param given settings of the source that the user has decided
   * @throws InvalidProjectException if a run could not read the files
   */
  public static Proposal of(
      Path project, String path, Map<String, List<String>> given, Configuration hadoop) {
    SourcePath place = new SourcePath(path, project);
    if (place.holdsProject()) {
      throw new InvalidProjectException(
          "The project would lie within its own source, " + path + ". Choose a folder outside it.");
    }
    try {
      return of(place, SourceDraft.of(path, given, hadoop), new ArrayList<>(), hadoop);
    } catch (UnreadableInput e) {
      throw new InvalidProjectException(
          e.getMessage() + "\nTo give the source a setting, add --set KEY=VALUE to this command.");
    }
  }

  private static Proposal of(
      SourcePath path, SourceDraft found, List<String> remarks, Configuration hadoop) {
    boolean seeksHeader =
        found.format() instanceof CsvFormat && !found.settings().containsKey("header");
    SourceDraft source = seeksHeader ? Headings.distinct(found, remarks, hadoop) : found;
    Sample sample = Sample.of(source, hadoop);
    if (sample.damaged() > sample.records()) {
      throw new UnreadableInput("Most records cannot be read. " + sample.firstDamage() + ".");
    } else if (sample.fields().isEmpty()) {
      throw new UnreadableInput("No record at " + path.text() + " has a field.");
    }
    List<ColumnDraft> columns = ColumnDraft.of(sample, source.format().omitsNulls());
    if (seeksHeader && Headings.areData(sample, columns)) {
      remarks.clear();
      remarks.add("The first row looks like data. If it is the header, use --set header=true.");
      return of(path, found.with("header", List.of("false")), remarks, hadoop);
    }
    JobDraft job = new JobDraft(path.name(source.files()), sample, columns);
    remarks.add(0, "Proposed " + job.name() + " from " + job.basis() + ".");
    remarks.addAll(remarks(source, job));
    Map<String, String> files = new LinkedHashMap<>();
    files.put("raw/" + job.name() + ".conf", source.text(path.written()));
    files.put("staged/" + job.name() + ".conf", job.text());
    return new Proposal(job.name(), files, remarks.stream().map(Hocon::oneLine).toList());
  }

  private static List<String> remarks(SourceDraft source, JobDraft job) {
    List<String> remarks = new ArrayList<>();
    if (job.sample().damaged() > 0) {
      remarks.add(job.rejects());
    }
    if (!source.leftOut().isEmpty()) {
      remarks.add(
          "The source excludes files of other formats: "
              + String.join(
                  ", ", source.leftOut().stream().limit(FILES_NAMED).map(RawFile::path).toList())
              + (source.leftOut().size() > FILES_NAMED ? " and more." : "."));
    }
    for (String tag : source.settings().getOrDefault("row-tag", List.of())) {
      remarks.add("Each <" + tag + "> is a row, and what lies outside them is not read.");
    }
    List<SampledField> fields = job.sample().fields();
    if (2 * fields.stream().filter(job.sample()::someFileLacks).count() > fields.size()) {
      remarks.add("The files share few fields. If they are different tables, name one at a time.");
    }
    job.columns().stream()
        .filter(column -> !column.typing().remark().isEmpty())
        .forEach(column -> remarks.add(column.name() + " " + column.typing().remark() + "."));
    return remarks;
  }
}
