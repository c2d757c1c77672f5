package dev.sluice.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.sluice.plan.Fingerprint;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.read.WholeFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;

/** The files of the site, by their paths: one page, and a folder with its scripts and its data. */
public record StaticSite(Map<String, String> files) {
  static final String INDEX = "index.html";
  private static final String FOLDER = "catalogue-files/";
  private static final String DATA = "data.js";
  private static final String MARK = "<meta name=\"generator\" content=\"Sluice\">";
  private static final Pattern ASSET = Pattern.compile("\"" + FOLDER + "([\\w-]+\\.(?:js|css))\"");

  /** The data is a script, since a page that is opened from a file may not fetch. */
  public static StaticSite of(Catalogue catalogue) throws IOException {
    String data =
        "const CATALOGUE = "
            + Catalogue.JSON
                .writer()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValueAsString(catalogue.data())
            + ";\n";
    String index = resource(INDEX);
    Map<String, String> files = new LinkedHashMap<>();
    for (String name : ASSET.matcher(index).results().map(found -> found.group(1)).toList()) {
      files.put(FOLDER + name, name.equals(DATA) ? data : resource(name));
    }
    // No browser may mix a cached file with new ones. The page comes last, so it finds them all.
    String version = Fingerprint.of(List.copyOf(files.values())).substring(0, 8);
    files.put(INDEX, ASSET.matcher(index).replaceAll("\"" + FOLDER + "$1?" + version + "\""));
    return new StaticSite(files);
  }

  /**
   * Makes sure that writing to a folder would replace nothing but an earlier site.
   *
   * @throws InvalidProjectException if it would
   */
  public static void requireRoom(Path folder) throws IOException {
    Path index = folder.resolve(INDEX);
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new InvalidProjectException("--out: " + folder + " is not a folder.");
    }
    if (Files.exists(index) && !new String(Files.readAllBytes(index), UTF_8).contains(MARK)) {
      throw new InvalidProjectException(
          "--out: Sluice did not write "
              + index
              + ", and will not replace it. Choose another folder.");
    }
  }

  /** Writes the files, deletes none, and returns the page to open. */
  public Path writeTo(Path folder, Configuration hadoop) throws IOException {
    for (Map.Entry<String, String> file : files.entrySet()) {
      WholeFile.replace(
          folder.toAbsolutePath().resolve(file.getKey().equals(INDEX) ? "" : FOLDER).toString(),
          StringUtils.removeStart(file.getKey(), FOLDER),
          file.getValue(),
          hadoop);
    }
    return folder.resolve(INDEX);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(StaticSite.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
