import { MediaQuery } from 'svelte/reactivity';
import { PALETTES, type ColourScheme, type Palette } from '$contract/picture/palette';
import type { Theme } from '$contract/settings';

const systemIsDark = new MediaQuery('prefers-color-scheme: dark');

class Appearance {
  theme = $state<Theme>('system');

  get scheme(): ColourScheme {
    if (this.theme !== 'system') return this.theme;
    return systemIsDark.current ? 'dark' : 'light';
  }

  get palette(): Palette {
    return PALETTES[this.scheme];
  }
}

export const appearance = new Appearance();
