<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>sluice-distribution</artifactId>
  <name>Sluice distribution</name>
  <description>Writes target/sluice-VERSION.tar.gz, which needs only Java and bash</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>sluice-framework</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The assembly plugin would compress the jars a second time, and cannot be told not to. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>dev.sluice.distribution.Distribution</mainClass>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>${project.basedir}/..</argument>
                <argument>${project.build.directory}</argument>
                <argument>sluice-${project.version}</argument>
                <argument>${project.build.outputTimestamp}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
