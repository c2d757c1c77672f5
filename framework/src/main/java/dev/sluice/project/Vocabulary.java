package dev.sluice.project;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The formats, checks, materializations and exports that a project may name. Later packages
 * implement them, and each reads its own keys.
 *
 * @param otherFormats finds a format that is not among those named
 */
public record Vocabulary(
    Map<String, Function<Section, Source.Format>> formats,
    Set<String> fileFormats,
    Function<String, Optional<Function<Section, Source.Format>>> otherFormats,
    Map<String, Function<Section, Check.Expectation>> checks,
    Map<String, Function<Section, Model.Materialization>> materializations,
    Map<String, Export.Reader> exports) {}
