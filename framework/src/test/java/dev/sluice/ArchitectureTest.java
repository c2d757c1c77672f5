package dev.sluice;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  /** Each package may use only those before it. */
  private static final List<String> FLOW =
      List.of(
          "api",
          "project",
          "plan",
          "read",
          "transform",
          "store",
          "quality",
          "report",
          "notify",
          "export",
          "schedule",
          "catalogue",
          "run",
          "testkit",
          "scaffold",
          "dbt",
          "cli");

  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.sluice");

  @Test
  void dataFlowsOneWay() {
    classes().should().resideInAnyPackage(packages(FLOW)).check(SOURCE);
    for (int i = 1; i < FLOW.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(FLOW.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(FLOW.subList(i, FLOW.size())))
          .allowEmptyShould(true)
          .check(SOURCE);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "com.amazon.deequ, quality",
    "org.apache.iceberg, store",
    "io.openlineage, notify",
    "org.eclipse.elk, catalogue",
    "scopt, cli"
  })
  void oneLibraryHasOneHome(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sluice." + home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(SOURCE);
  }

  @Test
  void readingAProjectNeedsNoSpark() {
    noClasses()
        .that()
        .resideInAPackage("dev.sluice.project")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..", "scala..")
        .check(SOURCE);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.sluice." + name).toArray(String[]::new);
  }
}
