package dev.sluice.dbt;

import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Mistake;
import dev.sluice.project.Origin;
import dev.sluice.project.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The result of converting a dbt project.
 *
 * @param summary how much was converted
 * @param notes all that was not, as it is also written to {@link #NOTES}
 * @param needsMending whether Sluice refuses a part of the new project
 */
public record DbtImport(String summary, String notes, boolean needsMending) {
  /** The file of the new project that lists what was not converted. */
  public static final String NOTES = "import-notes.txt";

  /**
   * Converts a project into an empty or new folder.
   *
   * @param validator finds the mistakes in the Sluice project in a folder
   * @throws InvalidProjectException before anything is written, if the project cannot be read
   */
  public static DbtImport run(Path from, Path to, Function<Path, List<Problem>> validator)
      throws IOException {
    if (!Files.isRegularFile(from.resolve("dbt_project.yml"))) {
      throw new InvalidProjectException(from + " is not a dbt project: it has no dbt_project.yml.");
    }
    requireEmpty(to);
    Notes notes = new Notes();
    Conversion conversion;
    String summary;
    try {
      DbtProject project = new DbtProject(from.toAbsolutePath().normalize(), notes);
      List<Resource> resources = Resources.of(project, notes);
      conversion = Conversion.of(project, resources, notes);
      summary = convert(resources, conversion);
    } catch (Mistake e) {
      throw new InvalidProjectException(List.of(e.problem()));
    }
    conversion.output().writeTo(to);
    for (Problem problem : validator.apply(to)) {
      Origin origin = conversion.output().trace(problem.origin());
      if (!notes.hasFaultAt(origin) && !problem.message().contains('"' + Conf.HOLD + '"')) {
        notes.fault(origin, problem.message() + " (" + problem.origin() + ")");
      }
    }
    Files.writeString(
        to.resolve(NOTES),
        summary + " The places below are in the dbt project.\n\n" + notes.text());
    return new DbtImport(summary, notes.text(), notes.hasFaults());
  }

  private static String convert(List<Resource> resources, Conversion conversion) {
    Tests tests = new Tests(conversion);
    resources.forEach(new Jobs(conversion, tests)::convert);
    tests.convertSingular();
    conversion.macros().files().forEach(conversion::writeScript);
    conversion.output().text("sluice.conf", new Origin("dbt_project.yml", 1), settings(conversion));
    conversion.project().listRest();
    return Arrays.stream(Resource.Kind.values())
            .map(kind ->
                count(
                    resources.stream().filter(one -> one.kind() == kind).count(), kind.toString()))
            .collect(Collectors.joining(", ", "Converted ", " and "))
        + count(tests.converted(), "test")
        + ".";
  }

  /** They follow from the scripts, whose translation shows the packages and environments needed. */
  private static String settings(Conversion conversion) {
    String name = conversion.project().name();
    Conf conf =
        new Conf(conversion.notes())
            .set("name", name)
            .set("macro-paths", conversion.standIns().write(conversion.output()));
    conversion.project().variables().write(conf, conversion.notes());
    for (String target : conversion.translation().targets()) {
      conf.set(
          "environments." + Conf.key(target) + ".namespace",
          Tables.identifier(name + "_" + target));
    }
    return conf.text();
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static void requireEmpty(Path folder) {
    if (Files.exists(folder)) {
      String[] content = folder.toFile().list();
      if (content == null || content.length > 0) {
        throw new InvalidProjectException(
            folder + " exists and is not an empty folder. Name a new one with --out.");
      }
    }
  }
}
