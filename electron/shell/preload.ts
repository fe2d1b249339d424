import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { BRIDGE_NAME, CHANNELS, type Bridge } from '../contract/shell-api';

const bridge: Bridge = {
  tell: (method, args) => ipcRenderer.send(CHANNELS.shell, method, args),
  ask: (document, method, args) => ipcRenderer.invoke(CHANNELS.document, document, method, args),
  listen(name, listener) {
    ipcRenderer.on(CHANNELS.event, (_event, sentName, payload) => {
      if (sentName === name) listener(payload);
    });
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld(BRIDGE_NAME, bridge);
