package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.mapred.FsInput;
import org.apache.avro.util.Utf8;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Avro container files, each under the schema that it was written with. */
final class AvroFormat extends TypedFormat {
  private static final long serialVersionUID = 1;

  AvroFormat() {
    super("Avro");
  }

  @Override
  Rows open(Split split, Configuration hadoop) throws IOException {
    FsInput input = new FsInput(new Path(split.file().location()), hadoop);
    try {
      return new AvroRows(
          split, new DataFileReader<>(input, new GenericDatumReader<GenericRecord>()));
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  /**
   * A union of several types and a record inside itself have no type in Spark, so they are text.
   */
  private static DataType type(Schema schema, List<Schema> enclosing) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return decimal.getPrecision() > DecimalType.MAX_PRECISION()
          ? DataTypes.StringType
          : DataTypes.createDecimalType(decimal.getPrecision(), decimal.getScale());
    }
    return switch (schema.getType()) {
      case INT, LONG ->
          switch (meaning(schema)) {
            case "date" -> DataTypes.DateType;
            case "time" -> DataTypes.StringType;
            case "timestamp" -> DataTypes.TimestampType;
            case "local-timestamp" -> DataTypes.TimestampNTZType;
            default ->
                schema.getType() == Schema.Type.INT ? DataTypes.IntegerType : DataTypes.LongType;
          };
      case BOOLEAN -> DataTypes.BooleanType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case BYTES, FIXED -> DataTypes.BinaryType;
      case STRING, ENUM, NULL -> DataTypes.StringType;
      case ARRAY -> DataTypes.createArrayType(type(schema.getElementType(), enclosing));
      case MAP ->
          DataTypes.createMapType(DataTypes.StringType, type(schema.getValueType(), enclosing));
      case UNION -> {
        List<Schema> choices =
            schema.getTypes().stream().filter(choice -> !choice.isNullable()).toList();
        yield choices.size() == 1 ? type(choices.get(0), enclosing) : DataTypes.StringType;
      }
      case RECORD -> {
        List<Schema> around = Stream.concat(enclosing.stream(), Stream.of(schema)).toList();
        yield enclosing.contains(schema)
            ? DataTypes.StringType
            : DataTypes.createStructType(
                schema.getFields().stream()
                    .map(field ->
                        DataTypes.createStructField(
                            field.name(), type(field.schema(), around), true))
                    .toList());
      }
    };
  }

  /** A logical type without its unit. */
  private static String meaning(Schema schema) {
    String name = Objects.toString(schema.getProp("logicalType"), "");
    boolean hasUnit =
        name.endsWith("-millis") || name.endsWith("-micros") || name.endsWith("-nanos");
    return hasUnit ? name.substring(0, name.lastIndexOf('-')) : name.equals("date") ? name : "";
  }

  private static ChronoUnit unit(Schema schema) {
    String name = schema.getProp("logicalType");
    return name.endsWith("millis")
        ? ChronoUnit.MILLIS
        : name.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
  }

  private static @Nullable Object value(@Nullable Object datum, Schema schema) {
    if (datum == null) {
      return null;
    }
    return switch (schema.getType()) {
      case UNION ->
          value(datum, schema.getTypes().get(GenericData.get().resolveUnion(schema, datum)));
      case INT, LONG -> count(((Number) datum).longValue(), schema);
      case STRING, ENUM ->
          datum instanceof Utf8 text
              ? UTF8String.fromBytes(text.getBytes(), 0, text.getByteLength())
              : datum.toString();
      case FIXED -> bytes(((GenericFixed) datum).bytes(), schema);
      case BYTES -> {
        byte[] copy = new byte[((ByteBuffer) datum).remaining()];
        ((ByteBuffer) datum).duplicate().get(copy);
        yield bytes(copy, schema);
      }
      case ARRAY ->
          ((List<?>) datum)
              .stream().map(element -> value(element, schema.getElementType())).toList();
      case MAP -> {
        Map<String, @Nullable Object> entries = new TreeMap<>();
        ((Map<?, ?>) datum)
            .forEach(
                (key, entry) -> entries.put(key.toString(), value(entry, schema.getValueType())));
        yield entries;
      }
      case RECORD -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Schema.Field field : schema.getFields()) {
          fields.put(field.name(), value(((GenericRecord) datum).get(field.pos()), field.schema()));
        }
        yield fields;
      }
      default -> datum;
    };
  }

  private static Object count(long count, Schema schema) {
    return switch (meaning(schema)) {
      case "date" -> LocalDate.ofEpochDay(count);
      case "time" -> Times.ofDay(count, unit(schema));
      case "timestamp" -> Times.instant(count, unit(schema));
      case "local-timestamp" -> Times.local(count, unit(schema));
      default -> count;
    };
  }

  private static Object bytes(byte[] bytes, Schema schema) {
    return schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        ? new BigDecimal(new BigInteger(bytes), decimal.getScale())
        : bytes;
  }

  private static final class AvroRows implements Rows {
    private final Split split;
    private final DataFileReader<GenericRecord> file;
    private List<Schema.Field> used = List.of();
    private @Nullable GenericRecord record;

    AvroRows(Split split, DataFileReader<GenericRecord> file) {
      this.split = split;
      this.file = file;
    }

    @Override
    public List<String> names() {
      return file.getSchema().getFields().stream().map(Schema.Field::name).toList();
    }

    @Override
    public DataType type(int column) {
      return AvroFormat.type(
          file.getSchema().getFields().get(column).schema(), List.of(file.getSchema()));
    }

    @Override
    public void start(int[] columns) throws IOException {
      used = Arrays.stream(columns).mapToObj(file.getSchema().getFields()::get).toList();
      file.sync(split.start());
    }

    @Override
    public boolean next() throws IOException {
      if (file.pastSync(split.end())) {
        return false;
      }
      // The library takes a block that is cut short for the end of the file.
      if (!file.hasNext()) {
        throw new IOException("its last block is incomplete");
      }
      record = file.next(record);
      return true;
    }

    @Override
    public @Nullable Object value(int place) {
      Schema.Field field = used.get(place);
      return AvroFormat.value(requireNonNull(record).get(field.pos()), field.schema());
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
