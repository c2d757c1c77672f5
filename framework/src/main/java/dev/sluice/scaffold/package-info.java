/** Writes a first project: a small example, or a source and a job proposed from real files. */
package dev.sluice.scaffold;
