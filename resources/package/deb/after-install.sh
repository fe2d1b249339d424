#!/bin/sh
# In place of electron-builder's script, which would put the window's executable on the path, and
# not the command line. dpkg's triggers refresh the desktop's databases.
set -e

ln -sf /opt/Netloupe/bin/netloupe /usr/bin/netloupe

# Chromium's sandbox needs this where user namespaces are restricted, as on Ubuntu 24.04.
chmod 4755 /opt/Netloupe/chrome-sandbox
