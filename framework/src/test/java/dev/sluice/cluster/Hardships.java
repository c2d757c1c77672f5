package dev.sluice.cluster;

import java.io.File;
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

  /**
   * A file that the first executor to end a task on its own shuffle files takes away. It dies with
   * them, after writing data and before saying so.
   */
  static final String VICTIM = "spark.test.victim";

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      private String token = "";
      private volatile TaskContext task;

      @Override
      public void init(PluginContext context, Map<String, String> unused) {
        token = context.conf().get(VICTIM, "");
        hide(context.conf().get(HIDDEN));
      }

      @Override
      public void onTaskStart() {
        task = TaskContext.get();
      }

      @Override
      public void onTaskSucceeded() {
        if (task.taskMetrics().shuffleReadMetrics().localBlocksFetched() > 0
            && new File(token).delete()) {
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
