<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.adaptivequery</groupId>
    <artifactId>adaptive-query</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>connector-spi</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>types</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>storage</artifactId>
    </dependency>
    <!-- Optional, so that the coordinator and the operator, which only commit, do not inherit DuckDB. -->
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>duckdb-session</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Each connector's tests extend ConnectorContract, so this jar must exist even when tests are skipped. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
