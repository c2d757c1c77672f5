package dev.sluice.project;

import java.nio.file.FileSystems;
import java.util.List;
import java.util.Optional;

/**
 * Where raw data lies.
 *
 * @param path a file, folder or glob, absolute or a URI; for an extracted source, where it lands
 * @param readyMarker the name of the file that a folder holds once it counts
 * @param latestOnly what is listed is a full copy, which replaces all that was listed before
 */
public record Source(
    TableName name,
    Origin origin,
    String description,
    String owner,
    Located path,
    List<String> exclude,
    Optional<String> readyMarker,
    boolean latestOnly,
    Format format,
    Optional<OnMissing> onMissing) {
  /** How the files are read. */
  public interface Format {
    /** Every setting that can change the rows read, as text that is stable between releases. */
    String definition();
  }

  /** A format whose data is no set of files, so that a run first lands it in the raw zone. */
  public interface Extracted extends Format {
    /** Whether each extraction adds to the earlier ones, rather than replacing them. */
    default boolean accumulates() {
      return false;
    }
  }

  /** What a vanished file means for its rows. */
  public enum OnMissing {
    KEEP,
    REMOVE
  }

  /** The settings that say which files count. */
  private record Files(
      Located path,
      List<String> exclude,
      Optional<String> readyMarker,
      boolean latestOnly,
      Optional<OnMissing> onMissing) {}

  /** The same source, with the deliveries before the latest. */
  public Source withEveryDelivery() {
    return new Source(
        name, origin, description, owner, path, exclude, readyMarker, false, format, onMissing);
  }

  static Optional<Source> read(
      TableName name, Section section, Settings settings, Vocabulary vocabulary) {
    section.require("format");
    Optional<Format> format =
        section
            .text("format")
            .filter(given -> !vocabulary.formats().containsKey(given))
            .flatMap(given -> vocabulary.otherFormats().apply(given))
            .or(() -> section.choice("format", vocabulary.formats()))
            .map(reader -> reader.apply(section));
    if (format.isEmpty() && section.has("format")) {
      // Which other keys are valid depends on the format.
      return Optional.empty();
    }
    Optional<Files> files =
        format.orElse(null) instanceof Extracted extracted
            ? Optional.of(landed(name, section, settings, extracted))
            : files(section, settings);
    String description = section.text("description").orElse("");
    String owner = section.text("owner").orElse("");
    section.rejectUnknownKeys();
    return files.flatMap(found ->
        format.map(chosen ->
            new Source(
                name,
                section.origin(),
                description,
                owner,
                found.path,
                found.exclude,
                found.readyMarker,
                found.latestOnly,
                chosen,
                found.onMissing)));
  }

  private static Files landed(
      TableName name, Section section, Settings settings, Extracted format) {
    String folder =
        settings.warehouse().replaceFirst("/$", "")
            + "/"
            + settings.database(Zone.RAW)
            + "/"
            + name.name();
    return new Files(
        new Located(folder, section.origin()),
        List.of(),
        Optional.empty(),
        !format.accumulates(),
        Optional.of(OnMissing.KEEP));
  }

  private static Optional<Files> files(Section section, Settings settings) {
    section.require("path");
    List<String> exclude =
        section.parsedList(
            "exclude",
            glob -> {
              FileSystems.getDefault().getPathMatcher("glob:" + glob);
              return glob;
            });
    Optional<OnMissing> onMissing = section.choice("on-missing", OnMissing.class);
    Optional<String> readyMarker = section.text("ready-marker");
    boolean latestOnly = section.flag("latest-only");
    if (latestOnly && onMissing.isPresent()) {
      section.problem("on-missing", "with latest-only, the rows of earlier deliveries always go.");
    }
    return section
        .located("path")
        .map(path -> new Located(settings.home().locateInput(path.text()), path.origin()))
        .map(path -> new Files(path, exclude, readyMarker, latestOnly, onMissing));
  }
}
