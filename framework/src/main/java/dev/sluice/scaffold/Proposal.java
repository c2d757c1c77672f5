package dev.sluice.scaffold;

import java.util.ArrayList;
import dev.sluice.read.Cell;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import dev.sluice.project.InvalidProjectException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import dev.sluice.read.Peek;
import dev.sluice.plan.RawFile;
import dev.sluice.read.UnreadableInput;
import org.apache.commons.lang3.StringUtils;
import java.nio.file.Path;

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
    refuseToReadItself(project, path);
    try {
      return of(project, path, SourceDraft.of(path, given, hadoop), new ArrayList<>(), hadoop);
    } catch (UnreadableInput e) {
      throw new InvalidProjectException(
          e.getMessage() + "\nTo give the source a setting, add --set KEY=VALUE to this command.");
    }
  }

  private static Proposal of(
      Path project, String path, SourceDraft source, List<String> remarks, Configuration hadoop) {
    Sample sample = Sample.of(source, hadoop);
    if (sample.damaged() > sample.records()) {
      throw new UnreadableInput("Most records cannot be read. " + sample.firstDamage() + ".");
    } else if (sample.fields().isEmpty()) {
      throw new UnreadableInput("No record at " + path + " has a field.");
    }
    List<ColumnDraft> columns = ColumnDraft.of(sample, source.format().omitsNulls());
    if ((source.is("csv") || source.is("tsv"))
        && !source.settings().containsKey("header")
        && headerIsData(sample, columns)) {
      remarks.add("The first row looks like data. If it is the header, use --set header=true.");
      return of(project, path, source.with("header", "false"), remarks, hadoop);
    }
    JobDraft job = new JobDraft(name(path, source.files()), sample, columns);
    remarks.add(0, "Proposed " + job.name() + " from " + job.basis() + ".");
    remarks.addAll(remarks(source, job));
    Map<String, String> files = new LinkedHashMap<>();
    files.put("raw/" + job.name() + ".conf", source.text(StringUtils.removeStart(path, project + "/")));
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
    if (source.is("xml")) {
      remarks.add("Each element that the source's row-tag names is a row. The rest is not read.");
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

  /** Whether each column of numbers or dates is also headed by one. Years may be headings. */
  private static boolean headerIsData(Sample sample, List<ColumnDraft> columns) {
    List<ColumnDraft> typed =
        columns.stream()
            .filter(column -> !column.has("string") && !sample.isFolderField(column.field()))
            .toList();
    List<String> headings = typed.stream().map(column -> column.field().spellings().get(0)).toList();
    if (headings.size() > 1 && headings.stream().allMatch(text -> text.matches("(19|20)\\d\\d"))) {
      return false;
    }
    return !typed.isEmpty() && typed.stream().allMatch(Proposal::isHeadedByValue);
  }

  private static boolean isHeadedByValue(ColumnDraft column) {
    Cell heading = new Cell();
    heading.set(Cell.Kind.TEXT, column.field().spellings().get(0));
    Numbers numbers = new Numbers(Optional.empty());
    numbers.add(heading, false);
    Dates dates = new Dates();
    dates.add(heading);
    return column.has("date") || column.has("timestamp")
        ? dates.possible()
        : numbers.possible()
            || heading.toString().matches("(?i)true|false")
            || JsonParts.of(heading).isPresent();
  }

  /** The name of the file or folder, or of the last part of a glob that has a fixed start. */
  private static String name(String path, List<RawFile> files) {
    List<String> steps = new ArrayList<>(List.of(StringUtils.split(path, '/')));
    String last = steps.get(steps.size() - 1);
    if (files.size() == 1 && files.get(0).path().equals(last)) {
      return SafeNames.of(StringUtils.substringBeforeLast(Peek.name(files.get(0)), "."), "data");
    }
    Collections.reverse(steps);
    return SafeNames.of(
        steps.stream()
            .filter(step -> !step.contains("="))
            .map(step -> step.replaceFirst("(?s)[*?\\[{].*", ""))
            .filter(step -> step.chars().anyMatch(Character::isLetter))
            .findFirst()
            .orElse(""),
        "data");
  }

  /** The project's own files and tables would be taken for data. */
  private static void refuseToReadItself(Path project, String path) {
    String local = path.replaceFirst("^file:/+", "/").replaceFirst("(?<=.)/+$", "");
    for (Path own = project.resolve("warehouse"); own != null; own = own.getParent()) {
      if (own.toString().equals(local) || matches(local, own)) {
        throw new InvalidProjectException(
            "The project would lie within its own source, " + path + ". Choose a folder outside it.");
      }
    }
  }

  private static boolean matches(String glob, Path path) {
    try {
      return path.getFileSystem().getPathMatcher("glob:" + glob).matches(path);
    } catch (IllegalArgumentException e) {
      // A name with a lone bracket is no glob.
      return false;
    }
  }
}
