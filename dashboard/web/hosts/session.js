// @ts-check
// One user's visit to a host with many pages: what outlasts a page, and how the next one opens.

import { about, Refusal } from "../backends/calls.js";
import { same } from "../maths/same.js";
import { decodeLink, MARK, STEP_MARK } from "../state/links.js";
import { createNotices } from "../state/notices.js";
import { createStore } from "../state/store.js";
import { keepSymbols, merged } from "../state/symbols.js";
import { defaults } from "../state/view.js";
import { h, useLab } from "../ui/h.js";
import { mountPage } from "./frame/frame.js";
import { CopyLink, Masthead, ModelPicker } from "./frame/header.js";

/**
 * @typedef {import("../backends/calls.js").Model} Model
 * @typedef {Pick<import("../state/lab.js").Host, "page" | "setup" | "theme"> & {parent: HTMLElement}} Place
 * @typedef {object} Page  What a module under pages/ exports.
 * @property {(props: {}) => import("../ui/h.js").Children} default  Its view.
 * @property {(chosen: Model) => string} [modelFor]  Where it cannot show every model.
 * @property {(name: string) => boolean} [offers]  Which models its picker lists, if not all. A page
 *   that offers none has no picker.
 * @property {string} [network]  What a saved picture names as its origin, if not the model.
 */

/**
 * @param {(tell: (state: "open" | "busy" | "lost") => void) =>
 *   import("../backends/calls.js").Transport} connect
 * @param {import("../state/lab.js").Site} site
 */
export function createSession(connect, site) {
  /** @param {string} address @returns {string | undefined} */
  const tokenIn = (address) => address.split(MARK)[1];
  // Streamlit rewrites the address while it starts, so read the one that the browser first went to.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const panel = new URLSearchParams(location.search).get("panel");
  const isEmbed = Boolean(panel) || window.top !== window;
  const isFresh = isEmbed || arrival?.type === "navigate";
  let token = tokenIn(location.href) ?? (isFresh ? tokenIn(arrival?.name ?? "") : undefined);
  /** @param {string} address @returns {string | undefined} */
  const stepIn = (address) => address.split(STEP_MARK)[1]?.match(/^\w*/)?.[0];
  let step = stepIn(arrival?.name ?? "");
  // An embed keeps its link in its address, and what the user changes in it under that link's name.
  const owner = isEmbed && token ? `/${location.pathname}/${panel}/${token}` : "";
  const ending = owner ? MARK + token : "";

  const store = createStore(() => sessionStorage, owner);
  if (owner && store.wasSaved) token = undefined;
  if (!isEmbed) keepSymbols(store);
  addEventListener("pagehide", store.save);
  const notices = createNotices(store);
  const transport = connect((state) => {
    notices.connection.value = state;
  });
  /** @type {Place | undefined} */
  let place;
  let life = new AbortController();

  // A link pasted into a tab that already shows its page does not load the page again.
  addEventListener("hashchange", (event) => {
    token = tokenIn(event.newURL);
    if (token !== undefined && place) open(place);
    if (stepIn(event.newURL)) store.act({ step: stepIn(event.newURL) });
  });

  /** @param {string} text @returns {Promise<string>}  The hash of the weights that it was made with. */
  async function openLink(text) {
    const [{ view, weights }, served] = await Promise.all([
      decodeLink(text),
      about(transport, null),
    ]);
    const isTrained = view.model?.startsWith("trained/"); // it is there for as long as its run is
    if (!isTrained && !served.models.includes(view.model ?? "")) view.model = served.name;
    view.symbols = merged(store.view.symbols, view.symbols); // the user's own are never lost
    store.giveBack();
    store.beginGesture();
    (same({ ...store.view }, defaults()) ? store.start : store.act)(view);
    return weights;
  }

  /** @param {Place} next */
  async function open(next) {
    const { parent, page, setup, theme } = next;
    life.abort();
    life = new AbortController();
    const closed = life.signal;
    if (page !== place?.page && page !== "routing") store.giveBack(); // only that page borrows
    // A lesson's address opens the story at the step of that name, or else one of its old panels.
    const isLesson = setup.lessons.includes(page);
    if (isLesson && page !== place?.page && (place || isFresh)) step ??= page;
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
      import(`../pages/${setup.lessons.includes(name) ? "story" : name}/page.js`);
    const loading = load(page);
    const link = token;
    token = undefined;
    // With the link left in a page's address, a reload would undo whatever the user does next.
    if (link !== undefined || ending)
      history.replaceState(history.state, "", location.pathname + location.search + ending);
    const weights = link === undefined ? link : await openLink(link).catch(remember);
    // A model that is damaged or gone gives way to the served one.
    const chosen = await about(transport, store.view.model).catch((error) => {
      remember(error);
      store.start({ model: null });
      return about(transport, null);
    });
    // Of someone's own network only the routing is known. That page stands in for the home page,
    // and the others show the next model.
    const isForeign = chosen.cannot?.includes("decode");
    const shown = isForeign && page === "home" ? "routing" : isLesson && !panel ? "story" : page;
    const usable =
      isForeign && shown !== "routing" ? await about(transport, chosen.models[1]) : chosen;
    const module = await (shown === page ? loading : load(shown));
    const needed = module.modelFor?.(usable) ?? usable.name;
    const model = needed === usable.name ? usable : await about(transport, needed);
    if (closed.aborted) return;

    if (step) store.start({ step });
    step = undefined;
    store.onNewSubject(() => open(next), closed);
    const host = {
      setup,
      theme,
      store,
      transport,
      model,
      notices,
      closed,
      site,
      network: module.network,
    };
    const header = h(Header, { module, chosen, isForeign: usable !== chosen });
    const content = [header, h(module.default, {})];
    const lab = mountPage(parent, { page: shown, served: chosen.name, ...host }, content, panel);
    fault ??= weights && weights !== model.hash ? { code: "other_weights" } : model.warning;
    lab.notify(fault ? lab.text.explain(fault) : undefined);
  }

  return { store, notices, open };
}

/** @param {{module: Page, chosen: Model, isForeign: boolean}} props */
function Header({ module: { offers = () => true }, chosen, isForeign }) {
  const { page, setup, model, site, t } = useLab();
  const title = page === "home" ? "Capsule Lab" : t(`shell.pages.${page}`);
  const tagline = setup.lessons.includes(page) ? "story" : page;
  const instead = model.name === chosen.name ? null : chosen.name;
  const remark = t("hosts.stand_in", { own: chosen.name, name: model.name });
  return [
    h(
      Masthead,
      { title, tagline, setLanguage: (code) => site?.setLanguage(code) },
      h(ModelPicker, { offers, instead }),
      h(CopyLink),
    ),
    isForeign && h("p", { class: "note stand-in", testid: "stand-in" }, remark),
  ];
}
