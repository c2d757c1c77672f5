package dev.sluice.project;

import java.util.List;

/**
 * How a source is checked and watched.
 *
 * @param sharedRetention whether another environment would delete the same files too
 */
public record Oversight(List<Check> checks, Watch watch, boolean sharedRetention) {}
