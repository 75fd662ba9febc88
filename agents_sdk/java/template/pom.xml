<?xml version="1.0" encoding="UTF-8"?>
<!-- For Maven and IDEs; unoref builds without it. To install the SDK for them:
       unoref sdk java build
       mvn install:install-file -Dfile=build/unoref-sdk.jar -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>mybot</groupId>
  <artifactId>mybot</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>unoref</groupId>
      <artifactId>unoref-sdk</artifactId>
      <version>0.2.0</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>.</sourceDirectory>
  </build>
</project>
