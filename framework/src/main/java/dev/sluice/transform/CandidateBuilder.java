package dev.sluice.transform;

import dev.sluice.plan.Seqs;
import dev.sluice.project.DecimalMark;
import dev.sluice.read.Cell;
import dev.sluice.read.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Turns the fields of one record after another into candidate rows. */
final class CandidateBuilder {
  private final StagingPlan plan;
  private final Cast[] casts;
  private final GenericInternalRow values;
  private final UnsafeProjection projection;
  private final @Nullable BasePredicate where;
  private final BasePredicate[] guards;
  private final int fileOrdinal;
  private Field[][] fields = {};
  private String blame = "";

  CandidateBuilder(StagingPlan plan) {
    this.plan = plan;
    this.casts = plan.inputs().stream().map(StagingPlan.Input::cast).toArray(Cast[]::new);
    this.values = new GenericInternalRow(casts.length);
    List<Expression> columns = new ArrayList<>();
    if (plan.surrogateKey() != null) {
      columns.add(new Literal(null, DataTypes.StringType));
    }
    plan.columns().forEach(column -> columns.add(Shortcuts.in(column.expression())));
    this.fileOrdinal = columns.size();
    columns.addAll(
        List.of(
            new Literal(0, DataTypes.IntegerType),
            new Literal(0L, DataTypes.LongType),
            new Literal(Role.CONTENDER.ordinal(), DataTypes.IntegerType)));
    this.projection = UnsafeProjection.create(Seqs.of(columns));
    this.guards =
        plan.guards().stream()
            .map(guard -> Predicate.create(guard.offends()))
            .toArray(BasePredicate[]::new);
    this.where = plan.where() == null ? null : Predicate.create(plan.where());
  }

  /** Declares the job's fields under a new root, which records are read into from now on. */
  Field newRoot() {
    Field root = Field.root();
    fields =
        plan.inputs().stream()
            .map(input ->
                input.paths().stream()
                    .map(path -> root.declare(path, input.type()))
                    .toArray(Field[]::new))
            .toArray(Field[][]::new);
    return root;
  }

  /** Tells the casts what is known of the numbers in the file that comes next. */
  void startNumbers(Optional<DecimalMark> stated, IntPredicate mayUseCommas) {
    for (int i = 0; i < casts.length; i++) {
      plan.inputs().get(i).numbers().start(stated, mayUseCommas.test(i));
    }
  }

  /** The inputs of whose numbers something is true since {@link #startNumbers}. */
  BitSet numbers(java.util.function.Predicate<NumberSpelling> test) {
    BitSet inputs = new BitSet();
    for (int i = 0; i < casts.length; i++) {
      inputs.set(i, test.test(plan.inputs().get(i).numbers()));
    }
    return inputs;
  }

  /** Which inputs any record under the current root had. */
  BitSet seen() {
    BitSet seen = new BitSet();
    for (int i = 0; i < fields.length; i++) {
      seen.set(i, Arrays.stream(fields[i]).anyMatch(Field::seen));
    }
    return seen;
  }

  /** The field that the last BadValue was about. */
  String blame() {
    return blame;
  }

  /** The current record's row, valid until the next call, or null if the job's filter drops it. */
  @Nullable UnsafeRow build(int file, long position) throws BadValue {
    int input = 0;
    try {
      for (; input < casts.length; input++) {
        values.update(input, read(input));
      }
    } catch (BadValue e) {
      blame = plan.inputs().get(input).label();
      throw e;
    }
    UnsafeRow row;
    try {
      row = projection.apply(values);
      row.setInt(fileOrdinal, file);
      row.setLong(fileOrdinal + 1, position);
      if (where != null && !where.eval(row)) {
        return null;
      }
    } catch (Exception e) {
      blame =
          plan.columns().stream()
              .filter(this::fails)
              .map(StagingPlan.Output::blame)
              .findFirst()
              .orElse("where");
      throw new BadValue(Failures.describe(e));
    }
    for (int i = 0; i < guards.length; i++) {
      if (offends(i, row)) {
        blame = plan.guards().get(i).blame();
        throw new BadValue(plan.guards().get(i).reason());
      }
    }
    return row;
  }

  private boolean offends(int guard, UnsafeRow row) throws BadValue {
    try {
      return guards[guard].eval(row);
    } catch (RuntimeException e) {
      blame = plan.guards().get(guard).blame();
      throw new BadValue(Failures.describe(e));
    }
  }

  private @Nullable Object read(int input) throws BadValue {
    Cast cast = casts[input];
    String fault = null;
    for (Field field : fields[input]) {
      Cell cell = field.cell();
      // Asking the cast is the dearer test, and only matters for a cell without text.
      if ((cell.kind() != Cell.Kind.NULL && !cell.isBlank()) || !cast.isNull(cell)) {
        return cast.convert(cell);
      }
      if (fault == null && !(field.isOnlyAbsent() && plan.inputs().get(input).optional())) {
        fault = field.fault();
      }
    }
    if (fault != null) {
      throw new BadValue(fault);
    }
    return null;
  }

  private boolean fails(StagingPlan.Output column) {
    try {
      column.expression().eval(values);
      return false;
    } catch (Exception e) {
      return true;
    }
  }
}
