import '@fontsource/inter/400.css';
import '@fontsource/inter/600.css';
import '@fontsource/jetbrains-mono/400.css';
import { mount } from 'svelte';
import '#generated/symbols.css';
import { AppState } from './app/app-state.svelte';
import App from './app/App.svelte';
import { loadFonts } from './canvas/canvas-surface';
import './styles/elements.css';
import './styles/tabs.css';
import './styles/theme.css';

const [app] = await Promise.all([AppState.connect(), loadFonts()]);
mount(App, { target: document.body, props: { app } });
