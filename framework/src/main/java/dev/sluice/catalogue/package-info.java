/**
 * The static site that describes a project. Java gathers its data as JSON, and the scripts among
 * this package's resources draw the pages.
 */
package dev.sluice.catalogue;
