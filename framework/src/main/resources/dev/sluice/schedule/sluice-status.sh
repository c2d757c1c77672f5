#!/usr/bin/env bash
# Prints how a run of Sluice ended, for Oozie's decisions. The arguments are a command that prints
# the run's report. Without a report the driver died, whatever spark-submit said.
status=$("$@" | sed -n 's/^  "status" *: *"\([a-z]*\)",\{0,1\}$/\1/p')
echo "status=${status:-missing}"
