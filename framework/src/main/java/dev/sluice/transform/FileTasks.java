package dev.sluice.transform;

import static java.util.Objects.requireNonNull;

import dev.sluice.plan.RawFile;
import dev.sluice.project.FieldPath;
import dev.sluice.read.CsvFormat;
import dev.sluice.read.Field;
import dev.sluice.read.FileFormat;
import dev.sluice.read.Records;
import dev.sluice.read.Seam;
import dev.sluice.read.Split;
import dev.sluice.read.UnreadableInput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Shares raw files out among Spark's tasks. */
final class FileTasks {
  private final JavaSparkContext context;
  private final Broadcast<HadoopParcel> hadoop;

  /** What one task does with its share. */
  interface Work<P, R> extends Serializable {
    Iterator<R> run(List<P> share, Configuration hadoop);
  }

  /** A small fact about one split. */
  interface Question<R> extends Serializable {
    R ask(Split split, Configuration hadoop) throws IOException;
  }

  /** The fact, or else why the split could not be read. */
  record Answer<R>(@Nullable R value, String fault) implements Serializable {}

  FileTasks(SparkSession spark) {
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.hadoop = context.broadcast(new HadoopParcel(context.hadoopConfiguration()));
  }

  /** Even shares of splits that hold whole records, for a reader of the given fields. */
  List<List<Split>> shares(List<RawFile> files, FileFormat format, List<FieldPath> fields) {
    List<List<Split>> shares = Split.tasks(files, format, context.defaultParallelism());
    if (!(format instanceof CsvFormat csv)) {
      return shares;
    }
    List<Split> cut =
        shares.stream().flatMap(List::stream).filter(split -> !split.isWhole()).toList();
    List<Answer<Seam>> seams =
        ask(
            cut.stream().map(List::of).toList(),
            (split, configuration) -> {
              Field root = Field.root();
              fields.forEach(root::declare);
              return Records.survey(csv, split, root, configuration);
            });
    Map<RawFile, List<Split>> mended = new HashMap<>();
    for (int from = 0, to = 1; from < cut.size(); to++) {
      if (to == cut.size() || cut.get(to).index() == 0) {
        List<Answer<Seam>> answers = seams.subList(from, to);
        // The scan will meet the same fault, and reports it with all else that it finds.
        mended.put(
            cut.get(from).file(),
            answers.stream().anyMatch(answer -> answer.value() == null)
                ? List.of(Split.whole(cut.get(from).file()))
                : Seam.mend(
                    cut.subList(from, to),
                    answers.stream().map(answer -> requireNonNull(answer.value())).toList()));
        from = to;
      }
    }
    return shares.stream()
        .map(share ->
            share.stream()
                .flatMap(split ->
                    split.isWhole()
                        ? Stream.of(split)
                        : requireNonNull(mended.get(split.file())).stream()
                            .skip(split.index())
                            .limit(1))
                .filter(split -> split.start() < split.end())
                .toList())
        .toList();
  }

  /** Even shares of whole files, of which only the start or the end will be read. */
  List<List<Split>> heads(List<RawFile> files) {
    List<Split> all = files.stream().filter(file -> file.size() > 0).map(Split::whole).toList();
    return org.apache.commons.collections4.ListUtils.partition(
        all, all.size() / context.defaultParallelism() + 1);
  }

  <P extends Serializable, R> JavaRDD<R> run(List<List<P>> shares, Work<P, R> work) {
    Broadcast<HadoopParcel> configuration = hadoop;
    return shares.isEmpty()
        ? context.emptyRDD()
        : context
            .parallelize(shares.stream().map(Parcels::pack).toList(), shares.size())
            .mapPartitions(
                task -> work.run(Parcels.unpack(task.next()), configuration.value().settings()));
  }

  /** One answer for each split, in their order. Equal facts travel once from each task. */
  <R extends Serializable> List<Answer<R>> ask(List<List<Split>> shares, Question<R> question) {
    if (shares.isEmpty()) {
      return List.of();
    }
    return this.<Split, byte[]>run(
            shares,
            (share, configuration) -> {
              Map<Answer<R>, Answer<R>> distinct = new HashMap<>();
              List<Answer<R>> answers = new ArrayList<>();
              for (Split split : share) {
                answers.add(
                    distinct.computeIfAbsent(answer(question, split, configuration), same -> same));
              }
              return List.of(Parcels.pack(answers)).iterator();
            })
        .collect()
        .stream()
        .flatMap(parcel -> Parcels.<Answer<R>>unpack(parcel).stream())
        .toList();
  }

  private static <R> Answer<R> answer(Question<R> question, Split split, Configuration hadoop) {
    try {
      return new Answer<>(question.ask(split, hadoop), "");
    } catch (IOException e) {
      return new Answer<>(null, UnreadableInput.message(split.file(), Records.describe(e)));
    }
  }
}
