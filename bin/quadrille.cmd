@echo off
rem Starts Quadrille on Windows, from an unpacked archive or from a checkout. See `quadrille --help`.
rem A checkout is built only when it has no jar, so delete target\launcher after changing the sources.
setlocal EnableExtensions DisableDelayedExpansion
rem Otherwise a file named mvn in the current directory would run instead of Maven.
set "NoDefaultCurrentDirectoryInExePath=1"
for %%F in ("%~dp0..") do set "QUADRILLE_HOME=%%~fF"

set "JDK="
set "CANDIDATE=%QUADRILLE_JDK%"
call :check_candidate
if not defined QUADRILLE_JDK call :search
if not defined JDK goto no_jdk

rem With its log disabled, the JVM does not report why it cannot start.
set "OPTIONS=%QUADRILLE_HOME%\bin\jvm.options"
"%JDK%\bin\java.exe" "@%OPTIONS%" -version >nul 2>&1 <nul
if not "%ERRORLEVEL%"=="0" goto no_start

set "JAR=%QUADRILLE_HOME%\quadrille.jar"
if not exist "%QUADRILLE_HOME%\pom.xml" goto run
set "JAR=%QUADRILLE_HOME%\target\launcher\quadrille.jar"
if exist "%JAR%" goto run
>&2 echo quadrille: building; this happens once
set "JAVA_HOME=%JDK%"
call mvn --batch-mode --quiet --file "%QUADRILLE_HOME%\pom.xml" -Dlauncher package >&2 <nul
if not "%ERRORLEVEL%"=="0" goto no_build

:run
"%JDK%\bin\java.exe" "@%OPTIONS%" -Xlog:disable "-Dquadrille.home=%QUADRILLE_HOME%" -jar "%JAR%" %*
exit /b %ERRORLEVEL%

:search
set "CANDIDATE=%JAVA_HOME%"
call :check_candidate
for %%F in (java.exe) do set "CANDIDATE=%%~$PATH:F"
if defined CANDIDATE for %%F in ("%CANDIDATE%\..\..") do set "CANDIDATE=%%~fF"
call :check_candidate
for %%V in ("Eclipse Adoptium" "Java" "Microsoft") do call :search_vendor %%V
exit /b

:search_vendor
if not exist "%ProgramFiles%\%~1" exit /b
pushd "%ProgramFiles%\%~1"
for /d %%F in (jdk*) do (
    set "CANDIDATE=%%~fF"
    call :check_candidate
)
popd
exit /b

rem Takes CANDIDATE as the JDK if it is the first of version 25 or newer.
:check_candidate
if defined JDK exit /b
if not defined CANDIDATE exit /b
if not exist "%CANDIDATE%\bin\jshell.exe" exit /b
if not exist "%CANDIDATE%\release" exit /b
set "VERSION=0"
for /f "usebackq tokens=1,* delims==" %%A in ("%CANDIDATE%\release") do if "%%A"=="JAVA_VERSION" set "VERSION=%%~B"
for /f "delims=.-+" %%A in ("%VERSION%") do if %%A geq 25 set "JDK=%CANDIDATE%"
exit /b

:no_jdk
>&2 echo quadrille: no JDK 25 found; install one, such as Temurin 25, or set QUADRILLE_JDK to its directory
exit /b 1

:no_start
"%JDK%\bin\java.exe" "@%OPTIONS%" -version >&2
>&2 echo quadrille: Java cannot start with these options and those in bin\jvm.options
exit /b 1

:no_build
>&2 echo quadrille: the build failed; it needs Maven 3.10 or newer, as mvn on PATH
exit /b 1
