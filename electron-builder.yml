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
afterPack: scripts/package/after-pack.js
# The app is in English, and Chromium's other languages would add 47 MB.
electronLanguages: [en-US]
extraMetadata:
  desktopName: netloupe.desktop
artifactName: netloupe-${version}-${os}-${arch}.${ext}
extraResources:
  - from: resources/samples
    to: samples
  - from: resources/tools
    to: tools
  - from: resources/icons
    to: icons
  - from: LICENSE
    to: LICENSE.txt

electronFuses:
  # bin/netloupe runs the command line this way.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # There are no cookies, and encrypting them would ask for the user's keychain.
  enableCookieEncryption: false
  # Setting fuses breaks the runtime's signature, without which Apple silicon starts nothing.
  resetAdHocDarwinSignature: true

# The Windows installer takes over an extension's default, so no general one such as .pb is claimed.
fileAssociations:
  - ext: onnx
    name: ONNX model
    description: ONNX model
    mimeType: application/x-onnx
    role: Viewer
  - ext: onnxtxt
    name: ONNX model as text
    description: ONNX model as text
    mimeType: application/x-onnx-txt
    role: Viewer
  - ext: onnxtext
    name: ONNX model as text
    description: ONNX model as text
    mimeType: application/x-onnx-text
    role: Viewer
  - ext: onnxjson
    name: ONNX model as JSON
    description: ONNX model as JSON
    mimeType: application/x-onnx-json
    role: Viewer
  - ext: mlmodel
    name: Core ML model
    description: Core ML model
    mimeType: application/x-coreml-model
    role: Viewer
  - ext: mlpackage
    name: Core ML package
    description: Core ML package
    mimeType: application/x-coreml-package
    role: Viewer
    isPackage: true
  - ext: mlmodelc
    name: Compiled Core ML model
    description: Compiled Core ML model
    mimeType: application/x-coreml-compiled
    role: Viewer
    isPackage: true
  - ext: pte
    name: ExecuTorch program
    description: ExecuTorch program
    mimeType: application/x-executorch
    role: Viewer
  - ext: pt
    name: PyTorch model
    description: PyTorch model
    mimeType: application/x-pytorch
    role: Viewer
  - ext: pt2
    name: PyTorch exported program
    description: PyTorch exported program
    mimeType: application/x-pytorch-exported
    role: Viewer
  - ext: tflite
    name: TFLite model
    description: TFLite model
    mimeType: application/x-tflite
    role: Viewer
  - ext: caffemodel
    name: Caffe model
    description: Caffe model
    mimeType: application/x-caffe-model
    role: Viewer
  - ext: pdmodel
    name: Paddle model
    description: Paddle model
    mimeType: application/x-paddle-model
    role: Viewer
  - ext: mindir
    name: MindIR model
    description: MindIR model
    mimeType: application/x-mindir
    role: Viewer
  - ext: air
    name: Ascend AIR model
    description: Ascend AIR model
    mimeType: application/x-ascend-air
    role: Viewer
  - ext: geir
    name: Ascend GE IR model
    description: Ascend GE IR model
    mimeType: application/x-ascend-geir
    role: Viewer
  - ext: om
    name: Ascend offline model
    description: Ascend offline model
    mimeType: application/x-ascend-om
    role: Viewer
  - ext: safetensors
    name: safetensors weights
    description: safetensors weights
    mimeType: application/x-safetensors
    role: Viewer
  - ext: gguf
    name: GGUF model
    description: GGUF model
    mimeType: application/x-gguf
    role: Viewer
  - ext: keras
    name: Keras model
    description: Keras model
    mimeType: application/x-keras
    role: Viewer
  - ext: graphdef
    name: TensorFlow graph
    description: TensorFlow graph
    mimeType: application/x-tensorflow-graphdef
    role: Viewer
  - ext: savedmodel
    name: TensorFlow SavedModel
    description: TensorFlow SavedModel
    mimeType: application/x-tensorflow-savedmodel
    role: Viewer
    isPackage: true

linux:
  executableName: netloupe
  category: Development
  synopsis: Inspect machine-learning models
  icon: resources/icons
  syncDesktopName: true
  maintainer: The Netloupe authors
  # scripts/package.js makes the tar.gz.
  target: [deb, AppImage]
  extraFiles:
    - from: resources/package/posix
      to: bin

deb:
  depends:
    - libgtk-3-0t64 | libgtk-3-0
    - libnss3
    - libasound2t64 | libasound2
    - libgbm1
    - xdg-utils
  recommends: []
  afterInstall: resources/package/deb/after-install.sh
  afterRemove: resources/package/deb/after-remove.sh

mac:
  category: public.app-category.developer-tools
  icon: resources/icons/512x512.png
  target: [dmg]
  # As Electron needs from version 44 on.
  minimumSystemVersion: '13.0'
  extraResources:
    - from: resources/package/posix
      to: bin
  # These types are Apple's. Importing them makes Finder treat the folders as files without Xcode.
  extendInfo:
    UTImportedTypeDeclarations:
      - UTTypeIdentifier: com.apple.coreml.model
        UTTypeConformsTo: [public.data]
        UTTypeTagSpecification: { public.filename-extension: [mlmodel] }
      - UTTypeIdentifier: com.apple.coreml.mlpackage
        UTTypeConformsTo: [com.apple.package]
        UTTypeTagSpecification: { public.filename-extension: [mlpackage] }
      - UTTypeIdentifier: com.apple.coreml.mlmodelc
        UTTypeConformsTo: [com.apple.package]
        UTTypeTagSpecification: { public.filename-extension: [mlmodelc] }

win:
  icon: resources/icons/512x512.png
  target: [nsis]
  extraFiles:
    - from: resources/package/windows
      to: bin

nsis:
  # electron-builder registers file associations only for an installation for all users.
  perMachine: true
  oneClick: false
  allowToChangeInstallationDirectory: true
