package dev.sluice.dbt;

import dev.sluice.project.Origin;
import java.util.List;

/** What every step of one import works with. */
record Conversion(
    DbtProject project,
    ProjectMacros macros,
    StandIns standIns,
    Tables tables,
    Translation translation,
    Output output,
    Notes notes) {

  static Conversion of(DbtProject project, List<Resource> resources, Notes notes) {
    ProjectMacros macros = new ProjectMacros(project, notes);
    StandIns standIns = new StandIns();
    Tables tables = new Tables(project.name(), resources, macros, notes);
    Translation translation = new Translation(project.name(), tables, macros, standIns, notes);
    return new Conversion(project, macros, standIns, tables, translation, new Output(), notes);
  }

  void writeScript(String path, Script script) {
    output.script(path, translation.translate(script));
  }

  /** SQL from a YAML file, for a key of a check that Sluice renders. */
  String template(Origin origin, String sql) {
    return translation
        .translate(project.variables().inline(new Script(origin, sql)))
        .text()
        .strip();
  }
}
