package dev.sluice.export;

import dev.sluice.plan.Fingerprint;
import dev.sluice.project.Spelling;
import dev.sluice.project.StoredFormat;
import dev.sluice.transform.Failures;
import dev.sluice.transform.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.Warehouse;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.spark.sql.internal.HiveSerDe;
import org.apache.spark.sql.types.StructField;
import org.apache.thrift.TException;
import org.slf4j.LoggerFactory;

/** An export's entry in a Hive metastore. The metastore is never asked to delete a file. */
final class HiveTable implements AutoCloseable {
  private static final String FORMAT = "sluice.export.format";
  private static final String OWNER = "sluice.export.owner";
  private static final String OWNER_NAME = "sluice.export.of";
  private static final String SHAPE = "sluice.export.shape";
  private static final int BATCH = 500;

  private final String database;
  private final String name;
  private final Exporter owner;
  private final Encoding encoding;
  private final HiveMetaStoreClient client;

  private interface Call<T> {
    T make() throws TException, IOException;
  }

  HiveTable(
      Configuration hadoop, Optional<String> uri, String table, Exporter owner, Encoding encoding) {
    this.database = table.substring(0, table.indexOf('.'));
    this.name = table.substring(table.indexOf('.') + 1);
    this.owner = owner;
    this.encoding = encoding;
    HiveConf conf = new HiveConf(hadoop, HiveTable.class);
    uri.ifPresent(given -> conf.setVar(HiveConf.ConfVars.METASTOREURIS, given));
    // Without an address, Hive would create a metastore in the working directory.
    if (conf.getVar(HiveConf.ConfVars.METASTOREURIS).isBlank()) {
      throw new ExportFailed(
          "no metastore is named. Give the export a uri = \"thrift://host:9083\".");
    }
    this.client = call(() -> new HiveMetaStoreClient(conf));
  }

  /** Refuses a table of this name that is not this export's. */
  void requireOwn() {
    own();
  }

  /** Where Hive would put the table, once its database exists. */
  Optional<String> defaultLocation() {
    return find(() -> client.getDatabase(database))
        .map(found -> found.getLocationUri() + "/" + name);
  }

  void createDatabase() {
    call(() -> {
      try {
        if (defaultLocation().isEmpty()) {
          client.createDatabase(new Database(database, null, null, Map.of()));
        }
      } catch (AlreadyExistsException e) {
        LoggerFactory.getLogger(HiveTable.class).debug("Another run created {}", database, e);
      }
      return database;
    });
  }

  /** Takes the table a step towards a manifest, and returns whether there was one to take. */
  boolean register(Manifest manifest, Layout layout, Folder folder) {
    String shape = Fingerprint.of(List.of(manifest.shape().toString(), folder.root().toString()));
    Optional<Table> found = own();
    return call(() -> {
      try {
        if (found.isEmpty()) {
          createDatabase();
          client.createTable(describe(layout, folder, shape));
        } else if (!shape.equals(found.get().getParameters().get(SHAPE))) {
          client.dropTable(database, name, false, true);
        } else {
          return !layout.partitionBy().isEmpty()
              && registerPartitions(found.get(), manifest, folder);
        }
        return true;
      } catch (AlreadyExistsException | NoSuchObjectException e) {
        throw new Overtaken();
      }
    });
  }

  @Override
  public void close() {
    client.close();
  }

  private Optional<Table> own() {
    Optional<Table> table = find(() -> client.getTable(database, name));
    table
        .map(Table::getParameters)
        .ifPresent(properties -> {
          String place = database + "." + name;
          if (!properties.containsKey(OWNER)) {
            throw new ExportFailed(
                "the metastore already has a table "
                    + place
                    + " that no export wrote. Choose another name.");
          }
          Manifest.requireKnown(Integer.parseInt(properties.getOrDefault(FORMAT, "0")), place);
          if (!owner.id().equals(properties.get(OWNER))) {
            throw new Exporter("", properties.getOrDefault(OWNER_NAME, ""))
                .refusal(place, "drop that table and delete its folder");
          }
        });
    return table;
  }

  private boolean registerPartitions(Table table, Manifest manifest, Folder folder)
      throws TException {
    Set<String> surplus = new HashSet<>(client.listPartitionNames(database, name, (short) -1));
    List<Partition> missing = new ArrayList<>();
    for (Manifest.Part part : manifest.parts()) {
      List<String> values =
          part.values().stream().map(value -> value == null ? PartitionText.NULL : value).toList();
      if (!part.files().isEmpty()
          && !surplus.remove(Warehouse.makePartName(table.getPartitionKeys(), values))) {
        StorageDescriptor storage = table.getSd().deepCopy();
        storage.setLocation(
            folder
                .resolve(PartitionText.folder(manifest.shape().partitionBy(), part.values()))
                .toString());
        missing.add(new Partition(values, database, name, 0, 0, storage, new HashMap<>()));
      }
    }
    for (int i = 0; i < missing.size(); i += BATCH) {
      client.add_partitions(missing.subList(i, Math.min(missing.size(), i + BATCH)), true, false);
    }
    for (String partition : surplus) {
      String location = client.getPartition(database, name, partition).getSd().getLocation();
      if (!location.startsWith(table.getSd().getLocation() + "/")) {
        throw new ExportFailed(
            "someone added the partition "
                + partition
                + " at "
                + location
                + ". Drop it from the Hive table.");
      }
      client.dropPartition(database, name, partition, false);
    }
    return !missing.isEmpty() || !surplus.isEmpty();
  }

  private Table describe(Layout layout, Folder folder, String shape) throws IOException {
    HiveSerDe classes = HiveSerDe.sourceToSerDe(Spelling.of(encoding)).get();
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(fields(Arrays.stream(FileWriting.dataColumns(layout).fields())));
    storage.setLocation(folder.root().toString());
    storage.setInputFormat(classes.inputFormat().get());
    storage.setOutputFormat(classes.outputFormat().get());
    storage.setSerdeInfo(new SerDeInfo(null, classes.serde().get(), new HashMap<>()));
    storage.setNumBuckets(-1);
    Table table = new Table();
    table.setDbName(database);
    table.setTableName(name);
    table.setOwner(
        org.apache.hadoop.security.UserGroupInformation.getCurrentUser().getShortUserName());
    table.setTableType(TableType.EXTERNAL_TABLE.name());
    table.setSd(storage);
    table.setPartitionKeys(fields(layout.partitionBy().stream().map(layout.schema()::apply)));
    table.setParameters(
        Map.of(
            "EXTERNAL",
            "TRUE",
            FORMAT,
            String.valueOf(StoredFormat.VERSION),
            OWNER,
            owner.id(),
            OWNER_NAME,
            owner.name(),
            SHAPE,
            shape));
    return table;
  }

  private static List<FieldSchema> fields(Stream<StructField> columns) {
    return columns
        .map(column ->
            new FieldSchema(
                column.name().toLowerCase(Locale.ROOT),
                column.dataType().catalogString().toLowerCase(Locale.ROOT),
                null))
        .toList();
  }

  private static <T> Optional<T> find(Call<T> lookup) {
    return call(() -> {
      try {
        return Optional.of(lookup.make());
      } catch (NoSuchObjectException e) {
        return Optional.empty();
      }
    });
  }

  private static <T> T call(Call<T> call) {
    try {
      return call.make();
    } catch (TException | IOException e) {
      LoggerFactory.getLogger(HiveTable.class).warn("The metastore failed", e);
      throw new ExportFailed("the metastore failed: " + Failures.describe(e));
    }
  }
}
