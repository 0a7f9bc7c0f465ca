// @ts-check
// One user's visit to a host with many pages: what outlasts a page, and how the next one opens.

import { backendOn, Refusal } from "../backends/calls.js";
import { embedIfAsked } from "./frame/iframe.js";
import { h } from "../ui/h.js";
import { header } from "./frame/header.js";
import { createLab, present } from "../state/lab.js";
import { decodeLink, MARK } from "../state/links.js";
import { createNotices } from "../state/notices.js";
import { createStore, same } from "../state/store.js";
import { createText } from "../state/text.js";
import { defaults } from "../state/view.js";

/**
 * @typedef {import("../backends/calls.js").Model} Model
 * @typedef {Pick<import("../state/lab.js").Host, "page" | "setup" | "theme"> & {parent: HTMLElement}} Place
 * @typedef {object} Page  What a module under pages/ exports.
 * @property {(lab: import("../state/lab.js").Lab) => Node} default
 * @property {(chosen: Model) => string} [modelFor]  Where it cannot show every model.
 * @property {(name: string) => boolean} [offers]  Which models it lists, if not all.
 * @property {boolean} [hasOwnNetworks]  It shows other networks than the model that it is given.
 */

/**
 * @param {(tell: (state: "open" | "busy" | "lost") => void) =>
 *   import("../backends/calls.js").Transport} connect
 * @param {import("../state/lab.js").Site} site
 */
export function createSession(connect, site) {
  const store = createStore(() => sessionStorage);
  const notices = createNotices();
  /** @type {Place | undefined} */
  let place;
  let life = new AbortController();

  const transport = connect((state) => {
    const key = { open: "", busy: "errors.busy", lost: "shell.reconnecting" }[state];
    notices.element.parentElement?.setAttribute("data-connection", state);
    notices.show("connection", key && place && createText(place.setup).t(key));
  });
  const { about } = backendOn(transport, null);

  /** @param {string} address */
  const tokenIn = (address) => address.split(MARK)[1];
  // Streamlit rewrites the address while it starts, so read the one that the browser first went to.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  /** @type {string | undefined} */
  let token =
    tokenIn(location.href) ?? (arrival?.type === "navigate" ? tokenIn(arrival.name) : undefined);
  // A link pasted into a tab that already shows its page does not load the page again.
  addEventListener("hashchange", (event) => {
    token = tokenIn(event.newURL);
    if (token !== undefined && place) open(place);
  });

  /** @param {string} text @returns {Promise<string>}  The hash of the weights that it was made with. */
  async function openLink(text) {
    // Or a reload would undo whatever the user does next.
    history.replaceState(history.state, "", location.pathname + location.search);
    const [{ view, weights }, served] = await Promise.all([decodeLink(text), about(null)]);
    const isTrained = view.model?.startsWith("trained/"); // it is there for as long as its run is
    if (!isTrained && !served.models.includes(view.model ?? "")) view.model = served.name;
    store.giveBack();
    (same(store.view, defaults()) ? store.update : store.commit)(view);
    return weights;
  }

  /** @param {Place} next */
  async function open(next) {
    const { parent, page, setup, theme } = next;
    life.abort();
    life = new AbortController();
    const { signal } = life;
    if (page !== place?.page && page !== "routing") store.giveBack(); // only that page borrows
    place = next;

    /** Shown once the page is there. @type {import("../backends/calls.js").Fault | null} */
    let fault = null;
    /** @param {unknown} error */
    function remember(error) {
      if (!(error instanceof Refusal)) throw error;
      fault = error;
    }
    /** @param {string} name @returns {Promise<Page>} */
    const load = (name) =>
      import(`../pages/${setup.lessons.includes(name) ? "lessons/" : ""}${name}/page.js`);
    const loading = load(page);
    const link = token;
    token = undefined;
    const weights = link === undefined ? link : await openLink(link).catch(remember);
    // A model that is damaged or gone gives way to the served one.
    const chosen = await about(store.view.model).catch((error) => {
      remember(error);
      store.update({ model: null });
      return about(null);
    });
    // Of someone's own network only the routing is known. That page stands in for the home page,
    // and the others show the next model.
    const shown = chosen.isOwn && page === "home" ? "routing" : page;
    const usable = chosen.isOwn && shown !== "routing" ? await about(chosen.models[1]) : chosen;
    const module = await (shown === page ? loading : load(shown));
    const needed = module.modelFor?.(usable) ?? usable.name;
    const model = needed === usable.name ? usable : await about(needed);
    if (signal.aborted) return;

    const host = { setup, theme, store, transport, model, notices, signal, site };
    const lab = createLab({ page: shown, ...host });
    // A page lays itself out for one model or one file. This comes before its own watchers, so that
    // it closes before it can ask about another model's numbers.
    lab.store.watchChanges(
      () => [store.view.model, store.view.file],
      () => open(next),
    );
    embedIfAsked(lab);
    parent.append(lab.root);
    const names = { own: chosen.name, name: model.name };
    const remark =
      usable !== chosen &&
      h("p", { class: "note stand-in", testid: "stand-in" }, lab.text.t("hosts.stand_in", names));
    present(lab, header(lab, module), remark, module.default(lab));
    fault ??= weights && weights !== model.hash ? { code: "other_weights" } : model.warning;
    lab.notify(fault ? lab.text.explain(fault) : undefined);
  }

  return { store, notices, open, close: () => life.abort() };
}
