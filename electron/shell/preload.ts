import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { BRIDGE_NAME, CHANNELS, type Bridge, type ShellEvents } from '../contract/shell-api';

const bridge: Bridge = {
  tell: (method, args) => ipcRenderer.send(CHANNELS.shell, method, args),
  ask: (apiRequest) => ipcRenderer.invoke(CHANNELS.document, apiRequest),
  save: (request) => ipcRenderer.invoke(CHANNELS.save, request),
  listen(name, listener) {
    ipcRenderer.on(CHANNELS.event, (_event, sentName, payload: ShellEvents[typeof name]) => {
      if (sentName === name) listener(payload);
    });
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld(BRIDGE_NAME, bridge);
