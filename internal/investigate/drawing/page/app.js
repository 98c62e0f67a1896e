// This is the page's side of MCP Apps: it gets a reply of cnpj_links from the host, and asks the server to draw it.

/**
 * @typedef {{content?: {text?: string}[], structuredContent?: Envelope}} ToolResult
 * @typedef {{ok: boolean, data: Reply, error?: string}} Envelope
 * @typedef {object} Reply It has the fields of a graph, or those of a page of its drawing.
 * @property {string} [evidence]
 * @property {object[]} [nodes]
 * @property {string[]} [warnings]
 * @property {string[]} [markup]
 * @property {string} [nextCursor]
 * @typedef {{theme?: string, styles?: {variables?: Record<string, string>}}} HostContext
 * @typedef {{expand: string[], companies: number, warnings: string, markup: string}} Drawing
 */

const [statusLine, failure, graph, back] = ["status", "failure", "graph", "back"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

/** @type {Map<number, {resolve: (result: any) => void, reject: (cause: Error) => void}>} */
const unanswered = new Map();
let lastId = 0;
let canCallTools = false;
/** These are the arguments of the call that the page shows. */
let question = {};
/**
 * The last of these is on screen, and each is the one before it with one more box expanded.
 * @type {Drawing[]}
 */
let drawings = [];
/** Each piece of work waits for the one before it, so that two clicks cannot draw over each other. */
let work = Promise.resolve();

/** @param {object} message */
function send(message) {
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
function request(method, params) {
  lastId += 1;
  const id = lastId;
  return new Promise((resolve, reject) => {
    unanswered.set(id, { resolve, reject });
    send({ id, method, params });
  });
}

/**
 * Returns a result's data, or throws its error. Some hosts pass on only the text, which repeats the envelope.
 * @param {ToolResult} result
 */
function dataOf(result) {
  const text = result.content?.[0]?.text ?? "";
  if (!result.structuredContent && !text.startsWith("{")) {
    throw new Error(text || "a resposta veio vazia");
  }
  /** @type {Envelope} */
  const envelope = result.structuredContent ?? JSON.parse(text);
  if (!envelope.ok) {
    throw new Error(envelope.error);
  }
  return envelope.data;
}

/** @param {object} args */
async function callLinks(args) {
  if (!canCallTools) {
    throw new Error("este cliente não deixa a página chamar o servidor; veja a resposta em texto");
  }
  return dataOf(await request("tools/call", { name: "cnpj_links", arguments: args }));
}

/**
 * Gets the whole drawing of a reply, which comes in pages, and shows it.
 * @param {Reply} reply
 * @param {string[]} expand
 */
async function draw(reply, expand) {
  if (!reply.evidence) {
    throw new Error("a resposta não foi guardada como evidência; veja-a em texto");
  }
  let markup = "";
  let cursor = "";
  do {
    const page = await callLinks({ drawing: reply.evidence, cursor });
    markup += page.markup?.join("") ?? "";
    cursor = page.nextCursor ?? "";
  } while (cursor);
  drawings.push({ expand, companies: reply.nodes?.length ?? 0, warnings: warningsOf(reply), markup });
  showLast();
}

/** @param {Reply} reply */
function warningsOf(reply) {
  return (reply.warnings ?? []).join("\n");
}

function showLast() {
  // The server wrote this markup with html/template, which escaped every name in it.
  graph.innerHTML = drawings.at(-1)?.markup ?? "";
  back.hidden = drawings.length < 2;
}

/**
 * Adds a box's neighbours to the graph, and returns what to tell the user.
 * @param {{id: string, expand: string}} box
 */
async function expand(box) {
  const shown = drawings[drawings.length - 1];
  if (shown.expand.includes(box.expand)) {
    return "";
  }
  const wanted = [...shown.expand, box.expand];
  const reply = await callLinks({ ...question, cursor: undefined, expand: wanted });
  const added = (reply.nodes?.length ?? 0) - shown.companies;
  if (added <= 0 && warningsOf(reply) === shown.warnings) {
    return "Nenhuma outra empresa foi encontrada a partir daqui.";
  }
  await draw(reply, wanted);
  /** @type {any} */ (graph.querySelector("link-graph")).resume(box.id);
  return added > 0 ? `Mais ${added} empresa(s).` : "Nenhuma empresa foi acrescentada; veja os avisos.";
}

/**
 * Queues a piece of work. A failure is shown, and leaves the picture as it was.
 * @param {string} doing
 * @param {string} failed
 * @param {() => Promise<string>} task It returns what to say when it is done.
 */
function start(doing, failed, task) {
  work = work.then(async () => {
    statusLine.textContent = doing;
    failure.hidden = true;
    try {
      statusLine.textContent = await task();
    } catch (cause) {
      statusLine.textContent = "";
      failure.textContent = `${failed}: ${cause instanceof Error ? cause.message : cause}`;
      failure.hidden = false;
    }
  });
}

/** @param {ToolResult} result */
function showResult(result) {
  start("Desenhando…", "Os vínculos não puderam ser mostrados, e nada se pode concluir daqui", async () => {
    drawings = [];
    showLast();
    const earlier = /** @type {{expand?: string | string[]}} */ (question).expand ?? [];
    await draw(dataOf(result), [earlier].flat());
    return "Um clique em uma empresa ou pessoa também traz as empresas ligadas a ela.";
  });
}

/** @param {HostContext} context It may have only the fields that changed. */
function applyTheme(context) {
  const root = document.documentElement;
  if (context.theme) {
    root.style.colorScheme = context.theme;
  }
  for (const [name, value] of Object.entries(context.styles?.variables ?? {})) {
    root.style.setProperty(name, value);
  }
}

/** @type {Record<string, ((params: any) => void) | undefined>} */
const notifications = {
  "ui/notifications/tool-input": (params) => {
    question = params.arguments ?? {};
  },
  "ui/notifications/tool-result": showResult,
  "ui/notifications/tool-cancelled": () => showResult({ content: [{ text: "a consulta foi cancelada" }] }),
  "ui/notifications/host-context-changed": applyTheme,
};

window.addEventListener("message", ({ source, data: message }) => {
  if (source !== window.parent || message?.jsonrpc !== "2.0") {
    return;
  }
  if (message.id === undefined) {
    notifications[message.method]?.(message.params);
  } else if (message.method === "ui/resource-teardown" || message.method === "ping") {
    send({ id: message.id, result: {} });
  } else if (message.method) {
    send({ id: message.id, error: { code: -32601, message: "Method not found" } });
  } else if (message.error) {
    unanswered.get(message.id)?.reject(new Error(message.error.message));
  } else {
    unanswered.get(message.id)?.resolve(message.result);
  }
});

graph.addEventListener("choose", (event) => {
  const box = /** @type {CustomEvent} */ (event).detail;
  if (box.expand) {
    start("Procurando as empresas ligadas…", "A expansão falhou, e pode haver mais empresas", () => expand(box));
  }
});

back.addEventListener("click", () =>
  start("", "", async () => {
    drawings.length = Math.max(drawings.length - 1, 1);
    showLast();
    return "";
  }),
);

const host = await request("ui/initialize", {
  protocolVersion: "2026-01-26",
  appInfo: { name: "mcp-dadosbr-graph", version: "1" },
  appCapabilities: {},
});
canCallTools = Boolean(host.hostCapabilities?.serverTools);
applyTheme(host.hostContext ?? {});
send({ method: "ui/notifications/initialized", params: {} });
new ResizeObserver(() => {
  send({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.documentElement.getBoundingClientRect().height) } });
}).observe(document.documentElement);
