package dev.sluice.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dbt project among the test resources runs as it is imported, and its tests are gates. */
class ImportedRunTest {
  private static final String NOW = "2024-02-01T00:00:00Z";

  @Test
  void anImportedProjectRunsUnedited(@TempDir Path folder) throws Exception {
    Path dbt = Path.of(Objects.requireNonNull(getClass().getResource("library")).toURI());
    TestProject project = new TestProject(folder).delete("sluice.conf");
    assertThat(Outcome.of("import", "dbt", dbt.toString(), "--out", folder.toString()).out())
        .startsWith("Converted 0 sources, 2 seeds, 2 snapshots, 4 models and 16 tests.");

    Outcome first = project.run("--now", NOW);

    assertThat(first.check("staged.stg_loans", "at_most(days_late)")).isEqualTo("warn 1");
    assertThat(first.check("published.totals", "fines_add_up")).isEqualTo("pass 0");
    assertThat(project.query("select * from published.totals"))
        .containsExactlyInAnyOrder("1,1,1,100", "2,1,0,50", "3,0,0,");
    assertThat(
            project.query(
                "select `Full Name`, postcode, active, ends_at from staged.member_versions"))
        .containsExactlyInAnyOrder(
            "\"Ng, A\",01067,true,9999-01-01 00:00:00",
            "Okafor,,false,9999-01-01 00:00:00",
            ",80331,,9999-01-01 00:00:00");
    assertThat(
            project.query(
                "select months, due, loan_key = md5('1-paper') from staged.stg_loans where loan_id"
                    + " = 1"))
        .containsExactly("1,2024-01-15 00:00:00,true");
    assertThat(project.query("select date(date_month) from published.months"))
        .containsExactlyInAnyOrder("2024-01-01", "2024-02-01");

    Outcome second =
        project
            .file(
                "seeds/loans.csv",
                "id,member_id,format,days_late,deposit,changed_at\n"
                    + "2,1,vinyl,9,2,2024-01-20 08:00:00\n")
            .run(ExitCode.STOPPED, "--now", NOW);

    assertThat(second.check("staged.stg_loans", "accepted-values(format)")).isEqualTo("fail 1");
    assertThat(second.check("staged.stg_loans", "accepted_values(format)")).isEqualTo("fail 1");
    assertThat(second.status("published.totals")).isEqualTo("skipped");
    assertThat(project.query("select * from published.current_loans"))
        .containsExactlyInAnyOrder(
            "1,0,2024-01-01 10:00:00", "2,9,2024-01-20 08:00:00", "3,2,2024-01-03 09:15:00");
  }
}
