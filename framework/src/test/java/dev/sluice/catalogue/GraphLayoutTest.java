package dev.sluice.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import dev.sluice.transform.ColumnLineage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class GraphLayoutTest {
  @Test
  void fiveHundredJobsKeepToTheirLanesAndOutOfEachOthersWay() {
    Random random = new Random(1);
    List<Findings> tables = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      Zone zone = i < 100 ? Zone.RAW : i < 350 ? Zone.STAGED : Zone.PUBLISHED;
      List<TableName> inputs =
          zone == Zone.RAW
              ? List.of()
              : random
                  .ints(i % 3, 0, i)
                  .distinct()
                  .mapToObj(earlier -> tables.get(earlier).name())
                  .toList();
      tables.add(
          new Findings(
              new TableName(zone, "t" + i),
              inputs,
              new StructType(),
              ColumnLineage.UNKNOWN,
              List.of(),
              List.of(),
              Optional.empty()));
    }
    GraphLayout layout = GraphLayout.of(tables);

    Map<Integer, TreeSet<Long>> heights = new HashMap<>();
    SortedMap<Integer, Zone> lanes = new TreeMap<>();
    for (Findings table : tables) {
      GraphLayout.Place place = layout.nodes().get(table.name().toString());
      assertThat(lanes.computeIfAbsent(place.column(), absent -> table.name().zone()))
          .isEqualTo(table.name().zone());
      TreeSet<Long> column = heights.computeIfAbsent(place.column(), absent -> new TreeSet<>());
      assertThat(column.subSet(place.y() - 30, place.y() + 30)).isEmpty();
      column.add(place.y());
    }
    assertThat(List.copyOf(lanes.values())).isSorted();
    assertThat(layout.edges())
        .hasSize(tables.stream().mapToInt(table -> table.inputs().size()).sum());
    for (GraphLayout.Edge edge : layout.edges()) {
      int column = layout.nodes().get(edge.from()).column();
      for (long y : edge.via()) {
        assertThat(heights.get(++column).subSet(y - 15, y + 15))
            .as("tables under %s", edge)
            .isEmpty();
      }
      assertThat(layout.nodes().get(edge.to()).column()).isEqualTo(column + 1);
    }
  }
}
