package dev.sluice.run;

import dev.sluice.api.JavaJob;
import dev.sluice.plan.Fingerprint;
import dev.sluice.project.InvalidProjectException;
import dev.sluice.project.Located;
import dev.sluice.project.Mistake;
import dev.sluice.transform.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.spark.sql.SparkSession;

/** The classes of a project's Java jobs. */
final class UserCode {
  private final List<Path> jars;
  private final ClassLoader loader;
  private final Map<Path, String> fingerprints = new ConcurrentHashMap<>();

  /** The code on the class path, in {@code spark-submit}'s jars, and in these. */
  UserCode(List<Path> jars) {
    this.jars = jars;
    ClassLoader around = Thread.currentThread().getContextClassLoader();
    this.loader =
        jars.isEmpty()
            ? around
            : new URLClassLoader(jars.stream().map(UserCode::url).toArray(URL[]::new), around);
  }

  /** Does work on a thread where Spark finds the classes. */
  <T> T within(Supplier<T> work) {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      return work.get();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  void sendToExecutors(SparkSession spark) {
    jars.forEach(jar -> spark.sparkContext().addJar(jar.toUri().toString()));
  }

  /**
   * A new instance of a job's class.
   *
   * @throws Mistake if there can be none
   */
  JavaJob instantiate(Located className) {
    try {
      return Class.forName(className.text(), true, loader)
          .asSubclass(JavaJob.class)
          .getConstructor()
          .newInstance();
    } catch (ClassNotFoundException e) {
      throw new Mistake(
          className.origin(),
          "unknown class \"" + className.text() + "\". Name its jar with --jars.");
    } catch (ClassCastException e) {
      throw new Mistake(
          className.origin(),
          className.text() + " does not implement " + JavaJob.class.getName() + ".");
    } catch (NoSuchMethodException | IllegalAccessException | InstantiationException e) {
      throw new Mistake(
          className.origin(),
          className.text()
              + " must be a public class with a public constructor without arguments.");
    } catch (InvocationTargetException | LinkageError e) {
      throw new Mistake(
          className.origin(), className.text() + " cannot be loaded: " + Failures.describe(e));
    }
  }

  /**
   * Changes with the content of the class's jar or folder, and of the other jars that were named.
   */
  String fingerprint(Located className) {
    Stream<URL> named =
        Stream.iterate(loader, Objects::nonNull, ClassLoader::getParent)
            .flatMap(one ->
                one instanceof URLClassLoader urls
                    ? Arrays.stream(urls.getURLs())
                    : Stream.empty());
    Path own = path(home(UserCode.class));
    return Fingerprint.of(
        Stream.concat(
                Stream.of(path(home(instantiate(className).getClass()))),
                named.map(UserCode::path).filter(jar -> !jar.equals(own) && Files.exists(jar)))
            .map(place -> fingerprints.computeIfAbsent(place, UserCode::content))
            .distinct()
            .sorted()
            .toList());
  }

  /** Times are left out, so that building the same code again changes nothing. */
  private static String content(Path place) {
    try {
      if (!Files.isDirectory(place)) {
        try (ZipFile jar = new ZipFile(place.toFile())) {
          return Fingerprint.of(
              jar.stream()
                  .filter(entry -> !entry.isDirectory() && !entry.getName().startsWith("META-INF/"))
                  .map(entry -> entry.getName() + ":" + entry.getCrc())
                  .sorted()
                  .toList());
        }
      }
      List<String> entries = new ArrayList<>();
      try (Stream<Path> files = Files.walk(place)) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          entries.add(
              place.relativize(file)
                  + ":"
                  + org.apache.commons.io.FileUtils.checksumCRC32(file.toFile()));
        }
      }
      return Fingerprint.of(entries);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + place + ": " + e.getMessage(), e);
    }
  }

  private static URL home(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  private static Path path(URL url) {
    return org.apache.commons.io.FileUtils.toFile(url).toPath();
  }

  private static URL url(Path jar) {
    if (!Files.isRegularFile(jar)) {
      throw new InvalidProjectException("--jars: " + jar + " is not a file.");
    }
    try {
      return jar.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
