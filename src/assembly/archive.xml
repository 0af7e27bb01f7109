<?xml version="1.0" encoding="UTF-8"?>
<!-- A copy of Quadrille that needs only a JDK. It holds OpenBLAS for the platform that built it. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>${openblas.platform}</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${project.build.directory}/${project.build.finalName}-launcher.jar</source>
      <destName>quadrille.jar</destName>
      <fileMode>644</fileMode>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>644</fileMode>
    </dependencySet>
  </dependencySets>
  <fileSets>
    <fileSet>
      <includes>
        <include>bin/quadrille</include>
        <include>bin/find-jdk</include>
      </includes>
      <fileMode>755</fileMode>
    </fileSet>
    <fileSet>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>startup.jsh</include>
        <include>bin/feedback.jsh</include>
        <include>bin/jvm.options</include>
        <include>bin/jit.json</include>
        <include>bin/quadrille.cmd</include>
        <include>docs/*</include>
        <include>kernel-spec/*</include>
        <include>notebooks/*.ipynb</include>
        <!-- The kernel shows the Javadoc that it finds here. -->
        <include>src/main/java/**/*.java</include>
      </includes>
      <fileMode>644</fileMode>
    </fileSet>
  </fileSets>
</assembly>
