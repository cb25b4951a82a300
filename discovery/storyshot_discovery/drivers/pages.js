/** Any web page: it renders by itself, and ends with its load event. @param {Host} host @returns {Driver} */
export function createDriver(host) {
  return {
    rendersOnLoad: true,
    async open() {},
    render: () => host.until("the page to load", () => document.readyState === "complete"),
    confirm() {},
  };
}
