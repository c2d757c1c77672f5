/**
 * Converts a dbt project into a Sluice project, and lists with file and line all that it could not
 * carry over. It starts no Spark.
 */
package dev.sluice.dbt;
