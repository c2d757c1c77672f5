package dev.sluice.export;

import dev.sluice.project.Access;
import dev.sluice.project.Spelling;
import dev.sluice.report.TextReport;
import dev.sluice.store.Permissions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An export in a folder. New files are written and counted, the manifest names them, and then the
 * folder is made to match the manifest. Every run checks that it does, so the run after a kill or a
 * race finishes the work.
 */
final class FolderReplica implements Replica {
  private final Site site;
  private final Folder folder;
  private final FolderClaim claim;
  private final FileNames names;
  private final FileSettings settings;
  private final Optional<Access> access;
  private Folder.Listing listing = new Folder.Listing(new TreeMap<>(), Set.of());

  /** Without access of its own, the export is as closed as its table's zone. */
  FolderReplica(
      Site site, Exporter owner, String location, FileSettings settings, Optional<Access> own)
      throws IOException {
    this.site = site;
    this.folder = Folder.at(location, site.hadoop());
    this.claim = new FolderClaim(folder, owner);
    this.names = new FileNames(owner.id(), folder.renames());
    this.settings = settings;
    this.access =
        own.or(() -> Optional.ofNullable(site.settings().zones().get(site.name().zone())))
            .filter(wanted -> Access.appliesTo(location));
  }

  Folder folder() {
    return folder;
  }

  @Override
  public String encoding() {
    return Spelling.of(settings.encoding()) + " " + site.settings().timeZone();
  }

  @Override
  public Optional<Manifest> manifest() throws IOException {
    return claim.read();
  }

  @Override
  public void claim() throws IOException {
    claim.claim();
  }

  @Override
  public java.util.function.Predicate<Manifest.Part> intact(Manifest manifest) throws IOException {
    listing = folder.list("");
    SortedMap<String, Long> found = listing.files();
    return part ->
        part.files().entrySet().stream()
            .allMatch(file ->
                file.getValue()
                    .equals(
                        found.getOrDefault(file.getKey(), found.get(names.draft(file.getKey())))));
  }

  @Override
  public boolean advance(Change change) throws IOException {
    List<String> readers =
        access
            .map(wanted -> List.of(wanted.group().orElse(""), wanted.permissions().orElse("")))
            .orElse(List.of());
    if (!change.isDue(readers)) {
      return tidy(change.before());
    }
    if (!readers.equals(change.before().readers())) {
      restrictAll();
    }
    String attempt = FileNames.newAttempt();
    Manifest manifest;
    try {
      manifest = change.after(write(change, attempt), emptied(change), readers);
      if (!claim.read().equals(Optional.of(change.before()))) {
        throw new Overtaken();
      }
    } catch (Exception e) {
      discard(attempt, e);
      throw e;
    }
    claim.write(manifest);
    listing = folder.list("");
    claim.removeDrafts(listing);
    tidy(manifest);
    return true;
  }

  @Override
  public List<String> warnings() {
    return foreignFiles().stream().map(files -> files + " They were left alone.").toList();
  }

  /** Names the files that readers will take for data although this export did not write them. */
  Optional<String> foreignFiles() {
    List<String> foreign =
        listing.files().keySet().stream()
            .filter(path -> FileNames.isVisible(path) && !names.isOwn(path))
            .toList();
    return Optional.of(foreign)
        .filter(paths -> !paths.isEmpty())
        .map(paths ->
            folder.root()
                + " holds files that the export did not write: "
                + TextReport.some(paths, 3)
                + ".");
  }

  private List<Manifest.Part> write(Change change, String attempt) {
    if (change.stale().isEmpty()) {
      return List.of();
    }
    List<String> partitionBy = change.shape().partitionBy();
    for (List<@Nullable String> values : change.stale().keySet()) {
      if (values.contains("") || values.contains(PartitionText.NULL)) {
        throw new ExportFailed(
            "no folder's name can tell the partition \""
                + PartitionText.name(partitionBy, values)
                + "\" from NULL. Give its rows another value.");
      }
    }
    return site.withSpark(
        settings.session(),
        spark -> {
          Map<List<@Nullable String>, List<FileWriting.Written>> files =
              new FileWriting(spark, folder, names, attempt, settings, change.table().layout())
                  .write(change.rows(spark)).stream()
                      .collect(Collectors.groupingBy(FileWriting.Written::values));
          return change.expected(spark).stream()
              .map(part ->
                  reconciled(part, files.getOrDefault(part.values(), List.of()), partitionBy))
              .toList();
        });
  }

  private Manifest.Part reconciled(
      Manifest.Part expected, List<FileWriting.Written> files, List<String> partitionBy) {
    long rows = files.stream().mapToLong(FileWriting.Written::rows).sum();
    if (rows != expected.rows()) {
      throw ExportFailed.miscounted(
          "the new files for "
              + folder.resolve(PartitionText.folder(partitionBy, expected.values())),
          rows,
          expected.rows());
    }
    Map<String, Long> sizes = new TreeMap<>();
    files.forEach(file -> sizes.put(file.path(), file.size()));
    return new Manifest.Part(expected.values(), expected.content(), rows, sizes);
  }

  /** The folders that will lose their files, with those that a killed run left empty. */
  private List<String> emptied(Change change) {
    return Stream.concat(
            change.gone().stream()
                .filter(part -> change.reshapes() || !change.stale().containsKey(part.values()))
                .flatMap(part -> part.files().keySet().stream())
                .map(FileNames::folderOf),
            leftEmpty(change.before()).stream())
        .distinct()
        .toList();
  }

  private List<String> leftEmpty(Manifest manifest) {
    return listing.emptyFolders().stream()
        .filter(empty ->
            manifest.emptied().stream().anyMatch(path -> (path + "/").startsWith(empty + "/")))
        .toList();
  }

  /**
   * Makes the folder match a manifest, one partition after the other. Old files go before new ones
   * come, so that no row is seen twice. Returns whether there was anything to do.
   */
  private boolean tidy(Manifest manifest) throws IOException {
    Set<String> strays =
        listing.files().keySet().stream()
            .filter(names::isOwn)
            .collect(Collectors.toCollection(TreeSet::new));
    Set<String> arrivals = new TreeSet<>();
    for (Manifest.Part part : manifest.parts()) {
      for (String path : part.files().keySet()) {
        if (!strays.remove(path) && strays.remove(names.draft(path))) {
          arrivals.add(path);
        }
      }
    }
    SortedMap<String, List<String>> byFolder = new TreeMap<>();
    leftEmpty(manifest).forEach(empty -> byFolder.put(empty, new ArrayList<>()));
    Stream.concat(strays.stream(), arrivals.stream())
        .forEach(path ->
            byFolder
                .computeIfAbsent(FileNames.folderOf(path), absent -> new ArrayList<>())
                .add(path));
    for (Map.Entry<String, List<String>> work : byFolder.entrySet()) {
      for (String path : work.getValue()) {
        if (arrivals.contains(path)) {
          arrive(path);
        } else {
          folder.delete(path);
        }
      }
      if (FileNames.isVisible(work.getKey())
          && work.getValue().stream().noneMatch(arrivals::contains)) {
        folder.prune(work.getKey());
      }
    }
    return !byFolder.isEmpty();
  }

  private void arrive(String path) throws IOException {
    if (access.isPresent()) {
      folder.fileSystem().mkdirs(folder.resolve(path).getParent());
      restrict(Stream.concat(foldersOf(path), Stream.of(names.draft(path))));
    }
    folder.move(names.draft(path), path);
  }

  /** A folder that others write to as well keeps its own permissions. */
  private void restrictAll() throws IOException {
    restrict(
        Stream.concat(
            foreignFiles().isEmpty() ? Stream.of("", FileNames.HOME) : Stream.of(FileNames.HOME),
            listing.files().keySet().stream()
                .filter(names::isOwn)
                .flatMap(path -> Stream.concat(foldersOf(path), Stream.of(path)))));
  }

  private void restrict(Stream<String> paths) throws IOException {
    if (access.isPresent()) {
      Permissions permissions = new Permissions(folder.fileSystem(), access.get());
      for (String path : paths.distinct().toList()) {
        permissions.apply(folder.resolve(path));
      }
    }
  }

  private static Stream<String> foldersOf(String path) {
    return Stream.iterate(FileNames.folderOf(path), above -> !above.isEmpty(), FileNames::folderOf);
  }

  /**
   * On an object store readers can see an attempt's files, so they do not wait for the next run.
   */
  private void discard(String attempt, Exception cause) {
    try {
      for (String path : folder.list("").files().keySet()) {
        if (names.isOwn(path) && path.contains(attempt)) {
          folder.delete(path);
          if (!names.drafts()) {
            folder.prune(FileNames.folderOf(path));
          }
        }
      }
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }
}
