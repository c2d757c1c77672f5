package dev.sluice.store;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A private copy of a table's metadata. Iceberg's operations change it, and no reader can tell. */
class DraftOperations implements TableOperations {
  private final TableOperations real;
  private TableMetadata metadata;

  DraftOperations(TableOperations real, TableMetadata metadata) {
    this.real = real;
    this.metadata = metadata;
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    return metadata;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata changed) {
    metadata = changed;
  }

  @Override
  public FileIO io() {
    return real.io();
  }

  @Override
  public EncryptionManager encryption() {
    return real.temp(metadata).encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return real.temp(metadata).metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return real.temp(metadata).locationProvider();
  }
}
