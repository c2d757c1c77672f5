package dev.sluice.cluster;

import java.security.Permission;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/** Makes executors on one machine as hard to live with as those on many. */
public final class Hardships implements SparkPlugin {
  /** A folder that only the driver's machine has. */
  static final String HIDDEN = "spark.test.hidden";

  /** The executor that dies with a shuffle's files, after writing data and before saying so. */
  static final String VICTIM = "spark.test.victim";

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      private boolean doomed;
      private volatile TaskContext task;

      @Override
      public void init(PluginContext context, Map<String, String> unused) {
        doomed = context.executorID().equals(context.conf().get(VICTIM, ""));
        hide(context.conf().get(HIDDEN));
      }

      @Override
      public void onTaskStart() {
        task = TaskContext.get();
      }

      @Override
      public void onTaskSucceeded() {
        if (doomed && task.taskMetrics().shuffleReadMetrics().localBlocksFetched() > 0) {
          Runtime.getRuntime().halt(137);
        }
      }
    };
  }

  @SuppressWarnings("removal") // Nothing else hides a folder from a process without root's rights.
  private static void hide(String folder) {
    System.setSecurityManager(
        new SecurityManager() {
          @Override
          public void checkPermission(Permission permission) {
            if (permission instanceof java.io.FilePermission
                && permission.getName().startsWith(folder)) {
              throw new SecurityException("an executor used the driver's " + permission.getName());
            }
          }

          @Override
          public void checkPermission(Permission permission, Object context) {
            checkPermission(permission);
          }
        });
  }
}
