<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.adaptivequery</groupId>
    <artifactId>adaptive-query</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>analyzer</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>duckdb-session</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>connector-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>connector-parquet</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>planner</artifactId>
    </dependency>
  </dependencies>
</project>
