<?xml version="1.0" encoding="UTF-8"?>
<!-- The Neo4j server for Neo4jIT. It is GPL and needs Scala 2.13, so it stays out of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.sluice</groupId>
  <artifactId>sluice-neo4j-server</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.neo4j.test</groupId>
      <artifactId>neo4j-harness</artifactId>
      <version>5.26.30</version>
    </dependency>
  </dependencies>
</project>
