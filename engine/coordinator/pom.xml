<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.adaptivequery</groupId>
    <artifactId>adaptive-query</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>coordinator</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>file-committer</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.adaptivequery</groupId>
      <artifactId>protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.pcollections</groupId>
      <artifactId>pcollections</artifactId>
      <version>5.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
