/** Writes the definitions with which Airflow and Oozie run a project. It needs no Spark. */
package dev.sluice.schedule;
