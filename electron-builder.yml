appId: app.netloupe.Netloupe
productName: Netloupe
directories:
  output: dist
  buildResources: resources/icons

# The build bundles every library, so the package holds no node_modules.
files:
  - out/**
  - '!out/.inputs'
npmRebuild: false
extraResources:
  - from: resources/samples
    to: samples
  - from: resources/icons/512x512.png
    to: icons/512x512.png

# The Windows installer takes over an extension's default, so no general one such as .pb is claimed.
fileAssociations:
  - ext: onnx
    name: ONNX model
    description: ONNX model
    mimeType: application/x-onnx
    role: Viewer

linux:
  executableName: netloupe
  category: Development
  synopsis: Inspect machine-learning models
  icon: resources/icons
  target: [tar.gz]

mac:
  category: public.app-category.developer-tools
  icon: resources/icons/512x512.png
  target: [dmg]

win:
  icon: resources/icons/512x512.png
  target: [nsis]

nsis:
  # electron-builder registers file associations only for an installation for all users.
  perMachine: true
