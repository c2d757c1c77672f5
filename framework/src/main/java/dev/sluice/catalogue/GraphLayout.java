package dev.sluice.catalogue;

import static java.util.Objects.requireNonNull;

import dev.sluice.project.TableName;
import dev.sluice.project.Zone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredMetaDataProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.LayeringStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkBendPoint;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Where the lineage graph's tables lie. Each zone has columns of its own, and the Eclipse Layout
 * Kernel orders and places the tables and the passing edges within them.
 */
record GraphLayout(Map<String, Place> nodes, List<Edge> edges) {
  private static final int WIDTH = 100;
  private static final int HEIGHT = 30;

  /** A table's column, and the height of its middle. */
  record Place(int column, long y) {}

  /**
   * A job reads a table.
   *
   * @param via the height at which the edge passes each column between the two
   */
  record Edge(String from, String to, List<Long> via) {}

  /** Lays out tables that each come after their inputs. */
  static GraphLayout of(List<Findings> tables) {
    Map<TableName, Integer> columns = columns(tables);
    ElkNode graph = emptyGraph();
    Map<TableName, ElkNode> nodes = new LinkedHashMap<>();
    for (Findings table : tables) {
      ElkNode node = ElkGraphUtil.createNode(graph);
      node.setIdentifier(table.name().toString());
      node.setDimensions(WIDTH, HEIGHT);
      node.setX(2.0 * WIDTH * requireNonNull(columns.get(table.name())));
      nodes.put(table.name(), node);
      table
          .inputs()
          .forEach(input -> ElkGraphUtil.createSimpleEdge(requireNonNull(nodes.get(input)), node));
    }
    new LayeredLayoutProvider().layout(graph, new NullElkProgressMonitor());
    Map<String, Place> places = new LinkedHashMap<>();
    Map<Integer, Double> middles = new HashMap<>();
    nodes.forEach((name, node) -> {
      int column = requireNonNull(columns.get(name));
      places.put(name.toString(), new Place(column, Math.round(node.getY() + HEIGHT / 2.0)));
      middles.put(column, node.getX() + WIDTH / 2.0);
    });
    List<Edge> edges = new ArrayList<>();
    for (ElkEdge edge : graph.getContainedEdges()) {
      String from = edge.getSources().get(0).getIdentifier();
      String to = edge.getTargets().get(0).getIdentifier();
      edges.add(
          new Edge(
              from,
              to,
              IntStream.range(
                      requireNonNull(places.get(from)).column() + 1,
                      requireNonNull(places.get(to)).column())
                  .mapToObj(column ->
                      height(edge.getSections().get(0), requireNonNull(middles.get(column))))
                  .toList()));
    }
    return new GraphLayout(places, edges);
  }

  private static ElkNode emptyGraph() {
    // Loads the defaults of the options.
    LayoutMetaDataService.getInstance()
        .registerLayoutMetaDataProviders(new LayeredMetaDataProvider());
    ElkNode graph = ElkGraphUtil.createGraph();
    // The kernel's own partitions and its orthogonal edges need a newer Guava than Spark's.
    graph.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    graph.setProperty(LayeredOptions.LAYERING_STRATEGY, LayeringStrategy.INTERACTIVE);
    graph.setProperty(LayeredOptions.SEPARATE_CONNECTED_COMPONENTS, false);
    graph.setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.POLYLINE);
    graph.setProperty(LayeredOptions.MERGE_EDGES, true);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE, 12.0);
    graph.setProperty(LayeredOptions.SPACING_EDGE_NODE, 8.0);
    graph.setProperty(LayeredOptions.SPACING_EDGE_EDGE, 3.0);
    return graph;
  }

  /** A table lies to the right of its inputs, and of every table in an earlier zone. */
  private static Map<TableName, Integer> columns(List<Findings> tables) {
    Map<TableName, Integer> columns = new HashMap<>();
    for (Zone zone : Zone.values()) {
      int first = columns.values().stream().mapToInt(column -> column + 1).max().orElse(0);
      tables.stream()
          .filter(table -> table.name().zone() == zone)
          .forEach(table ->
              columns.put(
                  table.name(),
                  table.inputs().stream()
                      .mapToInt(input -> requireNonNull(columns.get(input)) + 1)
                      .reduce(first, Math::max)));
    }
    return columns;
  }

  /** An edge is level within a column, so it has the height of its last bend before the middle. */
  private static long height(ElkEdgeSection route, double x) {
    double y = route.getStartY();
    for (ElkBendPoint bend : route.getBendPoints()) {
      y = bend.getX() <= x ? bend.getY() : y;
    }
    return Math.round(y);
  }
}
