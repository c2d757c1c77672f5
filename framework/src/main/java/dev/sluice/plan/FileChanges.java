package dev.sluice.plan;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How a source's files differ from those that a table has consumed.
 *
 * @param missing every consumed file that is gone, whether since the last commit or for longer
 */
public record FileChanges(
    List<RawFile> added, List<RawFile> changed, List<RawFile> same, List<Ledger.Entry> missing) {

  public static FileChanges between(Ledger ledger, List<RawFile> listing) {
    Map<String, Ledger.Entry> known = new LinkedHashMap<>();
    ledger.files().forEach(entry -> known.put(entry.path(), entry));
    List<RawFile> added = new ArrayList<>();
    List<RawFile> changed = new ArrayList<>();
    List<RawFile> same = new ArrayList<>();
    for (RawFile file : listing) {
      Ledger.Entry entry = known.remove(file.path());
      if (entry == null) {
        added.add(file);
      } else if (entry.size() != file.size()
          || entry.modified() != file.modified()
          || entry.outdated()) {
        changed.add(file);
      } else {
        same.add(file);
      }
    }
    return new FileChanges(added, changed, same, List.copyOf(known.values()));
  }

  /** The missing files that held records. */
  public List<Ledger.Entry> missingWithRows() {
    return missing.stream().filter(entry -> entry.records() > 0).toList();
  }

  /**
   * Says so if a file that just vanished may live on in a new one: its folder gained a file, or a
   * file of the same name, size and time appeared elsewhere.
   */
  public Optional<String> possibleRewrite(java.util.function.Predicate<Ledger.Entry> expired) {
    Map<String, RawFile> byFolder = new HashMap<>();
    Map<String, RawFile> byIdentity = new HashMap<>();
    for (RawFile file : added) {
      byFolder.putIfAbsent(folder(file.path()), file);
      byIdentity.putIfAbsent(identity(file.path(), file.size(), file.modified()), file);
    }
    for (Ledger.Entry entry : missingWithRows()) {
      RawFile successor =
          byIdentity.getOrDefault(
              identity(entry.path(), entry.size(), entry.modified()),
              byFolder.get(folder(entry.path())));
      if (!entry.missing() && !expired.test(entry) && successor != null) {
        return Optional.of(entry.path() + " vanished while " + successor.path() + " appeared");
      }
    }
    return Optional.empty();
  }

  /** The missing files whose folder has gained another. */
  public Set<Ledger.Entry> replacedInFolder() {
    Set<String> folders = added.stream().map(file -> folder(file.path())).collect(toSet());
    return missing.stream()
        .filter(entry -> folders.contains(folder(entry.path())))
        .collect(toSet());
  }

  private static String folder(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  private static String identity(String path, long size, long modified) {
    return path.substring(path.lastIndexOf('/') + 1) + "/" + size + "/" + modified;
  }
}
