export const themes = ["system", "light", "dark"];

export const currentTheme = () => localStorage.getItem("theme") ?? "system";

/** @param {string} theme */
export function chooseTheme(theme) {
  localStorage.setItem("theme", theme);
  document.documentElement.dataset.theme = theme;
}
