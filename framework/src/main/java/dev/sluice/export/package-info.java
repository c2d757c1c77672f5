/**
 * Keeps copies of committed tables in folders, Hive tables and databases. Each run compares a copy
 * with its table and mends the difference, so no earlier run needs to have finished.
 */
package dev.sluice.export;
