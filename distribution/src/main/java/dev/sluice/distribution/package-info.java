/** Packs the archive that users install. It runs in the build, and is no part of the product. */
package dev.sluice.distribution;
