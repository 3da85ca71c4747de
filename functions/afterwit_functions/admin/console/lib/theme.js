const THEME = "afterwit.theme";

export const chosenTheme = () => localStorage.getItem(THEME) ?? "system";

export function applyTheme() {
  document.documentElement.dataset.theme = chosenTheme();
}

export function chooseTheme(theme) {
  localStorage.setItem(THEME, theme);
  applyTheme();
}
