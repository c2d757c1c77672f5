package dev.sluice.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Outcome;
import dev.sluice.TestProject;
import dev.sluice.cli.ExitCode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types command lines into real shells on a terminal, and looks at what they would run. */
class CompletionIT {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({
    "bash, bash --norc, source _sluice",
    "zsh, zsh -f, autoload compinit; compinit -u -D; source ./_sluice",
    "zsh, zsh -f, fpath+=($PWD); autoload compinit; compinit -u -D"
  })
  void tabCompletes(String shell, String program, String setUp) throws Exception {
    Map<String, String> lines = new LinkedHashMap<>();
    lines.put("rol\t", "rollback");
    lines.put("--env dev mai\t --dr\t", "--env|dev|maintain|--dry-run");
    lines.put("run --json --full\t --en\t", "run|--json|--full-refresh|--env");
    lines.put("query --full\t", "query|--full");
    lines.put("query --format c\t", "query|--format|csv");
    lines.put("query --var a=b --format=j\t", "query|--var|a=b|--format=json");
    lines.put("generate oo\t --out my\t", "generate|oozie|--out|my shop");
    lines.put("generate --out x air\t", "generate|--out|x|airflow");
    lines.put("test --junit-xml my.\t", "test|--junit-xml|my.xml");
    lines.put("completion z\t", "completion|zsh");
    lines.put("import d\t my\t", "import|dbt|my shop");
    lines.put("run --select sta\t", "run|--select|staged.here");
    lines.put("run --select tag:a,+sta\t", "run|--select|tag:a,+staged.here");
    lines.put("run -p my\\ shop --exclude pub\t", "run|-p|my shop|--exclude|published.daily");
    lines.put("profile --project='my shop' ra\t", "profile|--project=my shop|raw.orders");
    StringBuilder keys = new StringBuilder(setUp + "\n");
    keys.append("sluice() { local IFS='|'; echo \"${*%/}\" >> ran; }\n");
    lines.keySet().forEach(line -> keys.append("sluice ").append(line).append('\n'));
    new TestProject(folder)
        .file("_sluice", Outcome.of("completion", shell).expect(ExitCode.OK).out())
        .file("keys", keys + "exit 0\n")
        .file("my.xml", "")
        .file("staged/here.sql", "")
        .file("my shop/raw/orders.conf", "")
        .file("my shop/published/marts/daily.conf", "")
        .file("my shop/published/marts/daily.sql", "");

    String screen =
        Built.run(
                folder,
                Map.of("HOME", folder.toString(), "TERM", "xterm", "SHELL", "/bin/sh"),
                "sh",
                "-c",
                "script -qec \"$0\" /dev/null < keys",
                program)
            .expect(0)
            .out();

    assertThat(folder.resolve("ran")).as(screen).hasContent(String.join("\n", lines.values()));
  }

  @Test
  void anotherShellIsRefused() {
    assertThat(Outcome.of("completion", "powershell").expect(ExitCode.INVALID).err())
        .contains("unknown shell \"powershell\". Expected one of bash, zsh.");
  }
}
