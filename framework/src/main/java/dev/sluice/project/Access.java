package dev.sluice.project;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Who may use a zone's or an export's files.
 *
 * @param permissions three octal digits, for folders. Files get the same without "execute".
 */
public record Access(Optional<String> group, Optional<String> permissions) {
  private static final Pattern OBJECT_STORE = Pattern.compile("(?i)(s3[an]?|gs|oss|cos):.*");

  /** Reads {@code group} and {@code permissions}, for files at the given location. */
  public static Optional<Access> read(Section section, String location) {
    Access access =
        new Access(
            section.parsed("group", Access::groupName),
            section.parsed("permissions", Access::digits));
    if (access.group.isEmpty() && access.permissions.isEmpty()) {
      return Optional.empty();
    }
    if (!appliesTo(location)) {
      section.problem(
          access.group.isPresent() ? "group" : "permissions",
          "an object store has no groups or permissions. Use the bucket's policy instead.");
    }
    return Optional.of(access);
  }

  public static boolean appliesTo(String location) {
    return !OBJECT_STORE.matcher(location).matches();
  }

  /**
   * Reads {@code zones}. Extractions, rejects and Sluice's own records hold the same data as the
   * tables, so they are as closed as the staged zone, or else the published one, unless named.
   */
  static Map<Zone, Access> ofZones(Section settings, String warehouse) {
    Map<Zone, Access> all = new EnumMap<>(Zone.class);
    settings
        .section("zones")
        .ifPresent(zones -> {
          for (Zone zone : Zone.values()) {
            zones
                .section(zone.toString())
                .ifPresent(section -> {
                  read(section, warehouse).ifPresent(access -> all.put(zone, access));
                  section.rejectUnknownKeys();
                });
          }
          zones.rejectUnknownKeys();
        });
    Access tables = all.getOrDefault(Zone.STAGED, all.get(Zone.PUBLISHED));
    if (tables != null) {
      List.of(Zone.RAW, Zone.REJECTS, Zone.SLUICE).forEach(zone -> all.putIfAbsent(zone, tables));
    }
    return Collections.unmodifiableMap(all);
  }

  private static String groupName(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("expected the name of a group.");
    }
    return text;
  }

  private static String digits(String text) {
    if (!text.matches("0?7[0-7]{2}")) {
      throw new IllegalArgumentException(
          "expected three octal digits that leave the owner all rights, such as 750, found \""
              + text
              + "\"");
    }
    return text.substring(text.length() - 3);
  }
}
