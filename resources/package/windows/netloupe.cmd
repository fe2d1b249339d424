@echo off
rem The command line: the app's own executable, run as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
set NODE_OPTIONS=
"%~dp0..\Netloupe.exe" "%~dp0..\resources\app.asar\out\main\cli.js" %*
exit /b %ERRORLEVEL%
