package dev.sluice.export;

import dev.sluice.report.QueryOutput;
import dev.sluice.transform.Fragments;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.orc.OrcFile;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** The formats of exported files. */
enum Encoding {
  PARQUET,
  ORC,
  CSV,
  JSON;

  /** What the format's writer is given for these columns. */
  Column[] cells(StructType columns) {
    Column[] plain =
        Arrays.stream(columns.fieldNames()).map(Fragments::named).toArray(Column[]::new);
    return switch (this) {
      case PARQUET, ORC -> plain;
      case CSV -> Arrays.stream(columns.fields()).map(TextFiles::cell).toArray(Column[]::new);
      case JSON -> new Column[] {QueryOutput.json(functions.struct(plain))};
    };
  }

  /** Makes the writers for tasks, and adds what they need to the job's configuration. */
  OutputWriterFactory writers(SparkSession spark, Job job, StructType columns) {
    scala.collection.immutable.Map<String, String> options =
        scala.collection.immutable.Map$.MODULE$.empty();
    return switch (this) {
      case PARQUET -> new ParquetFileFormat().prepareWrite(spark, job, options, columns);
      case ORC -> new OrcFileFormat().prepareWrite(spark, job, options, columns);
      case CSV, JSON -> new TextFiles(this == CSV);
    };
  }

  /** How many rows a reader finds in a file. */
  long rows(Path file, Configuration hadoop) throws IOException {
    if (this == PARQUET) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(HadoopInputFile.fromPath(file, hadoop))) {
        return reader.getRecordCount();
      }
    } else if (this == ORC) {
      try (org.apache.orc.Reader reader =
          OrcFile.createReader(file, OrcFile.readerOptions(hadoop))) {
        return reader.getNumberOfRows();
      }
    }
    try (InputStream in = file.getFileSystem(hadoop).open(file)) {
      return new TextFiles(this == CSV).rows(in);
    }
  }
}
