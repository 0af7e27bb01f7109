<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job; these rules are about what it cannot see. -->
<module name="Checker">
  <property name="fileExtensions" value="java"/>
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport">
      <property name="excludes" value="dev.quadrille.Workbench"/>
    </module>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="NeedBraces"/>
    <module name="OneStatementPerLine"/>
    <module name="OneTopLevelClass"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="ModifierOrder"/>
    <module name="UpperEll"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <!-- The lookarounds match a whole word of a camel-case or upper-case name. "In place" is a technical term. -->
    <module name="IllegalIdentifierName">
      <property name="format"
          value="^(?!.*(^|_|(?&lt;=[a-z0-9])(?=[A-Z]))(?i:akin|bystander|dear|eventually|fate|folder|forgive|glance|maths|patience|(?&lt;!in|in_)place|quick|refuse|refused|rehearsal|spell|stuff|thing|wanted)[sS]?($|[_0-9]|(?&lt;=[a-z])[A-Z]))"/>
      <message key="name.invalidPattern" value="Name ''{0}'' contains an everyday word; use the technical term."/>
    </module>
    <module name="MethodLength">
      <property name="max" value="100"/>
    </module>
  </module>
</module>
