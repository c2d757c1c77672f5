package dev.sluice.transform;

import dev.sluice.plan.Seqs;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateOrdering;
import org.jspecify.annotations.Nullable;

/**
 * Picks each key's first row, the one with {@code row_number() = 1}, from candidates that are
 * sorted by their key's hash. It holds one row for each key, however many copies there are. Every
 * other row comes out as {@link Role#SUPERSEDED}, and withdrawn rows do not come out at all.
 */
public final class Deduplicator extends RowIterator {
  private final Iterator<InternalRow> candidates;
  private final ColumnSet key;
  private final BaseOrdering order;
  private final int[] fileRanks;
  private final int role;
  private final int width;

  // The keys that share the current hash: nearly always one. Groups are reused.
  private final List<Group> groups = new ArrayList<>();
  private int open;
  private int closed;
  private int hash;
  private @Nullable UnsafeRow ahead;
  private @Nullable Group aheadGroup;
  private int aheadHash;
  private UnsafeRow spare;

  /** Deduplicates one task's candidates. The ranks order the ledger's file ids by path. */
  public Deduplicator(Iterator<InternalRow> candidates, StagingPlan plan, int[] fileRanks) {
    this.candidates = candidates;
    this.key = plan.keyColumns();
    this.order = (BaseOrdering) GenerateOrdering.generate(Seqs.of(plan.order()));
    this.fileRanks = fileRanks;
    this.role = plan.layout().schema().size();
    this.width = role + 1;
    this.spare = UnsafeRow.createFromByteArray(256, width);
  }

  @Override
  @Nullable InternalRow produce() {
    while (true) {
      if (ahead == null && candidates.hasNext()) {
        ahead = (UnsafeRow) candidates.next();
        aheadGroup = groupOf(ahead);
        aheadHash = aheadGroup == null ? RowSorter.sortedHash(key, ahead) : hash;
      }
      UnsafeRow row = ahead;
      UnsafeRow result;
      if (row != null && (open == 0 || aheadHash == hash)) {
        hash = aheadHash;
        ahead = null;
        result = offer(row, aheadGroup);
      } else if (open > 0) {
        result = closeGroup();
      } else {
        return null;
      }
      if (result != null) {
        return result;
      }
    }
  }

  /** Lets a row compete for its key, and returns the row that lost, if one did. */
  private @Nullable UnsafeRow offer(UnsafeRow row, @Nullable Group group) {
    int given = row.getInt(role);
    if (group == null) {
      if (open == groups.size()) {
        groups.add(new Group(UnsafeRow.createFromByteArray(256, width)));
      }
      Group opened = groups.get(open++);
      opened.best.copyFrom(row);
      opened.contested = given != Role.SUPERSEDED.ordinal();
      return null;
    }
    group.contested |= given != Role.SUPERSEDED.ordinal();
    if (given == Role.WITHDRAWN.ordinal()) {
      return null;
    }
    if (group.best.getInt(role) == Role.WITHDRAWN.ordinal()) {
      group.best.copyFrom(row);
      return null;
    }
    if (!beats(row, group.best)) {
      return as(Role.SUPERSEDED, row);
    }
    UnsafeRow beaten = group.best;
    group.best = spare;
    group.best.copyFrom(row);
    spare = beaten;
    return as(Role.SUPERSEDED, beaten);
  }

  private @Nullable Group groupOf(UnsafeRow row) {
    for (int i = 0; i < open; i++) {
      if (key.same(groups.get(i).best, row)) {
        return groups.get(i);
      }
    }
    return null;
  }

  private @Nullable UnsafeRow closeGroup() {
    Group group = groups.get(closed++);
    if (closed == open) {
      open = 0;
      closed = 0;
    }
    UnsafeRow best = group.best;
    return best.getInt(role) == Role.WITHDRAWN.ordinal()
        ? null
        : as(group.contested ? Role.CONTENDER : Role.SUPERSEDED, best);
  }

  /** Ties go to the later file by path, then to the later row. */
  private boolean beats(UnsafeRow row, UnsafeRow best) {
    int comparison = order.compare(row, best);
    if (comparison == 0) {
      comparison =
          Integer.compare(fileRanks[best.getInt(role - 2)], fileRanks[row.getInt(role - 2)]);
    }
    return comparison == 0 ? row.getLong(role - 1) > best.getLong(role - 1) : comparison < 0;
  }

  private UnsafeRow as(Role outcome, UnsafeRow row) {
    row.setInt(role, outcome.ordinal());
    return row;
  }

  /** One key. It is contested if the row that holds it in the table, or a new one, is present. */
  private static final class Group {
    private UnsafeRow best;
    private boolean contested;

    Group(UnsafeRow best) {
      this.best = best;
    }
  }
}
