package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * ORC through its own library. Spark's reader would give times that depend on the machine's zone.
 */
final class OrcFormat extends TypedFormat {
  private static final long serialVersionUID = 1;

  OrcFormat() {
    super("ORC");
  }

  @Override
  Rows open(Split split, Configuration hadoop) throws IOException {
    return new OrcRows(
        split,
        OrcFile.createReader(
            new Path(split.file().location()),
            OrcFile.readerOptions(hadoop).useUTCTimestamp(true).convertToProlepticGregorian(true)));
  }

  private static final class OrcRows implements Rows {
    private final Split split;
    private final Reader file;
    private final TypeDescription schema;
    private final VectorizedRowBatch batch;

    /** ORC's plain timestamp is a wall-clock time, but by one Spark means an instant. */
    private final boolean fromSpark;

    private ZoneId writerZone = ZoneOffset.UTC;
    private @Nullable RecordReaderImpl rows;
    private int[] used = {};
    private int row;

    OrcRows(Split split, Reader file) {
      this.split = split;
      this.file = file;
      this.schema = file.getSchema();
      this.batch = schema.createRowBatch();
      this.fromSpark = file.hasMetadataValue("org.apache.spark.version");
    }

    @Override
    public List<String> names() {
      return schema.getFieldNames();
    }

    @Override
    public DataType type(int column) {
      return type(schema.getChildren().get(column));
    }

    @Override
    public void start(int[] columns) throws IOException {
      used = columns;
      boolean[] included = new boolean[schema.getMaximumId() + 1];
      included[0] = true;
      for (int column : columns) {
        TypeDescription type = schema.getChildren().get(column);
        Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
      }
      RecordReaderImpl opened =
          (RecordReaderImpl)
              file.rows(
                  file.options()
                      .include(included)
                      .range(split.start(), split.end() - split.start()));
      rows = opened;
      if (fromSpark && !file.getStripes().isEmpty()) {
        writerZone =
            TimeZone.getTimeZone(
                    opened.readStripeFooter(file.getStripes().get(0)).getWriterTimezone())
                .toZoneId();
      }
    }

    @Override
    public boolean next() throws IOException {
      if (++row < batch.size) {
        return true;
      }
      row = 0;
      return requireNonNull(rows).nextBatch(batch);
    }

    @Override
    public @Nullable Object value(int place) {
      return value(batch.cols[used[place]], row, schema.getChildren().get(used[place]));
    }

    @Override
    public void close() throws IOException {
      try (file) {
        if (rows != null) {
          rows.close();
        }
      }
    }

    private static boolean isSparkLocalTime(TypeDescription type) {
      return "timestamp_ntz".equals(type.getAttributeValue("spark.sql.catalyst.type"));
    }

    private DataType type(TypeDescription type) {
      List<TypeDescription> inner = type.getChildren();
      return switch (type.getCategory()) {
        case STRING, CHAR, VARCHAR, UNION -> DataTypes.StringType;
        case LONG -> isSparkLocalTime(type) ? DataTypes.TimestampNTZType : DataTypes.LongType;
        case TIMESTAMP, TIMESTAMP_INSTANT -> DataTypes.TimestampType;
        case LIST -> DataTypes.createArrayType(type(inner.get(0)));
        case MAP -> DataTypes.createMapType(type(inner.get(0)), type(inner.get(1)));
        case STRUCT ->
            DataTypes.createStructType(
                IntStream.range(0, inner.size())
                    .mapToObj(i ->
                        DataTypes.createStructField(
                            type.getFieldNames().get(i), type(inner.get(i)), true))
                    .toList());
        default -> DataType.fromDDL(type.toString());
      };
    }

    private @Nullable Object value(ColumnVector vector, int position, TypeDescription type) {
      int i = vector.isRepeating ? 0 : position;
      if (!vector.noNulls && vector.isNull[i]) {
        return null;
      } else if (vector instanceof BytesColumnVector bytes) {
        UTF8String text = UTF8String.fromBytes(bytes.vector[i], bytes.start[i], bytes.length[i]);
        return type.getCategory() == TypeDescription.Category.BINARY ? text.getBytes() : text;
      } else if (vector instanceof LongColumnVector longs) {
        return switch (type.getCategory()) {
          case BOOLEAN -> longs.vector[i] != 0;
          case DATE -> LocalDate.ofEpochDay(longs.vector[i]);
          default ->
              isSparkLocalTime(type)
                  ? Times.local(longs.vector[i], ChronoUnit.MICROS)
                  : (Object) longs.vector[i];
        };
      } else if (vector instanceof DoubleColumnVector doubles) {
        return type.getCategory() == TypeDescription.Category.FLOAT
            ? (Object) (float) doubles.vector[i]
            : (Object) doubles.vector[i];
      } else if (vector instanceof DecimalColumnVector decimals) {
        return decimals
            .vector[i]
            .getHiveDecimal()
            .bigDecimalValue()
            .setScale(type.getScale(), RoundingMode.UNNECESSARY);
      } else if (vector instanceof TimestampColumnVector times) {
        LocalDateTime time =
            LocalDateTime.ofEpochSecond(
                Math.floorDiv(times.time[i], 1000), times.nanos[i], ZoneOffset.UTC);
        if (type.getCategory() == TypeDescription.Category.TIMESTAMP_INSTANT) {
          return time.toInstant(ZoneOffset.UTC);
        }
        return fromSpark ? time.atZone(writerZone).toInstant() : time;
      }
      return nested(vector, i, type);
    }

    private @Nullable Object nested(ColumnVector vector, int i, TypeDescription type) {
      List<TypeDescription> inner = type.getChildren();
      if (vector instanceof UnionColumnVector union) {
        return value(union.fields[union.tags[i]], i, inner.get(union.tags[i]));
      } else if (vector instanceof ListColumnVector list) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int n = 0; n < list.lengths[i]; n++) {
          elements.add(value(list.child, (int) list.offsets[i] + n, inner.get(0)));
        }
        return elements;
      }
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      if (vector instanceof MapColumnVector map) {
        for (int n = 0; n < map.lengths[i]; n++) {
          int entry = (int) map.offsets[i] + n;
          entries.put(value(map.keys, entry, inner.get(0)), value(map.values, entry, inner.get(1)));
        }
      } else {
        for (int n = 0; n < inner.size(); n++) {
          entries.put(
              type.getFieldNames().get(n),
              value(((StructColumnVector) vector).fields[n], i, inner.get(n)));
        }
      }
      return entries;
    }
  }
}
