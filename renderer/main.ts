import '@fontsource/inter/400.css';
import '@fontsource/inter/600.css';
import '@fontsource/jetbrains-mono/400.css';
import './styles/theme.css';
import './styles/elements.css';
import './styles/answers.css';
import { mount } from 'svelte';
import App from './app/App.svelte';
import { AppState } from './app/app-state.svelte';
import { loadFonts } from './canvas/canvas-surface';

await loadFonts();
mount(App, { target: document.body, props: { app: await AppState.connect() } });
