@echo off
rem The command line: the app's own executable, run as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
set NODE_OPTIONS=

rem The output is UTF-8, so the console's code page is switched for the run and then put back.
rem Without its own input, chcp would swallow what is piped to the command.
set NETLOUPE_CODE_PAGE=
for /f "tokens=2 delims=:." %%p in ('chcp ^<nul 2^>nul') do set NETLOUPE_CODE_PAGE=%%p
chcp 65001 <nul >nul 2>nul
"%~dp0..\Netloupe.exe" "%~dp0..\resources\app.asar\out\main\cli.js" %*
set NETLOUPE_STATUS=%ERRORLEVEL%
if defined NETLOUPE_CODE_PAGE chcp %NETLOUPE_CODE_PAGE% <nul >nul 2>nul
exit /b %NETLOUPE_STATUS%
