package dev.sluice.read;

import dev.sluice.project.Section;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;

/** The way to a JDBC database. It travels to the tasks, and is never shown. */
public final class Database implements Serializable {
  private static final long serialVersionUID = 1;

  private final String url;
  private final Map<String, String> properties = new HashMap<>();
  private final Secrets secrets;

  public Database(Section source) {
    source.require("url");
    this.url = source.text("url").orElse("jdbc:");
    if (!url.startsWith("jdbc:")) {
      source.problem(
          "url", "a JDBC URL starts with jdbc:, as in jdbc:postgresql://host:5432/shop.");
    }
    properties.putAll(source.settings("options"));
    source.text("user").ifPresent(user -> properties.put("user", user));
    source.text("password").ifPresent(password -> properties.put("password", password));
    Map<String, String> all = new HashMap<>(properties);
    all.put("url", url);
    this.secrets = new Secrets(all);
  }

  public static boolean isPostgres(String url) {
    return url.startsWith("jdbc:postgresql:");
  }

  Secrets secrets() {
    return secrets;
  }

  /** A connection in a transaction, without which drivers hold a whole result in memory. */
  Connection connect() throws SQLException {
    return connect(true);
  }

  /** A connection whose changes wait for its commit. */
  public Connection connectToWrite() throws SQLException {
    return connect(false);
  }

  private Connection connect(boolean readOnly) throws SQLException {
    Secrets.silenceDrivers();
    Properties settings = new Properties();
    if (isPostgres(url)) {
      // A batch then goes as a few statements of many rows.
      settings.put("reWriteBatchedInserts", "true");
    }
    settings.putAll(properties);
    // DriverManager does not see a driver in the jars that spark-submit loads.
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      if (driver.acceptsURL(url)) {
        return prepared(driver.connect(url, settings), readOnly);
      }
    }
    throw new SQLException(
        "no JDBC driver accepts its url. Check its form, and add the driver's jar with"
            + " SLUICE_CLASSPATH or spark-submit --jars");
  }

  /** The error without its causes and secrets, since Spark logs what a task throws. */
  public ExtractionFailed failure(String context, SQLException error) {
    return new ExtractionFailed(
        secrets.hide(
            context + String.valueOf(error.getMessage()).strip().replaceAll("\\s*\n\\s*", " ")));
  }

  private Connection prepared(Connection connection, boolean readOnly) throws SQLException {
    try {
      if (isPostgres(url)) {
        // The driver gives the session the machine's zone, which a query's casts would then use.
        try (Statement statement = connection.createStatement()) {
          statement.execute("SET TIME ZONE 'UTC'");
        }
        connection.setReadOnly(readOnly);
      }
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
