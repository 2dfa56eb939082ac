// Reads the manual's pages as Markdown, and prints their sections as HTML. See manual.py.

import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { packages, pages } = await json(process.stdin);
const { resolve } = createRequire(packages);
const { Marked, Renderer } = await import(pathToFileURL(resolve("marked")));
const { default: Slugger } = await import(pathToFileURL(resolve("github-slugger")));

/** The page makes no request, so a link that leaves the manual is only its words. */
function rendererFor(page) {
  return {
    link({ href, tokens }) {
      const words = this.parser.parseInline(tokens);
      const [within, target = page, anchor = ""] = href.match(/^(?:([\w-]+)\.md)?(#[^'"]*)?$/) ?? [];
      return within ? `<a href="#" data-click='["read-manual","${target}${anchor}"]'>${words}</a>` : words;
    },
    // The pictures are of the editor, which the reader has at hand.
    image: () => "",
    html: ({ text }) => text.replaceAll("<", "&lt;"),
    table(token) {
      return `<div class="wide" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>`;
    },
    code(token) {
      return Renderer.prototype.code.call(this, token).replace("<pre>", '<pre tabindex="0">');
    },
  };
}

function sectionsOf({ page, job, text }) {
  const marked = new Marked({ renderer: rendererFor(page) });
  const slugger = new Slugger();
  const parts = [];
  for (const token of marked.lexer(text)) {
    if (token.type === "heading") parts.push({ heading: token, body: [] });
    else parts.at(-1).body.push(token);
  }
  return parts.map(({ heading: { text, depth }, body }) => {
    const title = text.replaceAll("`", "");
    return { page, job, anchor: slugger.slug(title), depth, title, html: marked.parser(body) };
  });
}

process.stdout.write(JSON.stringify(pages.flatMap(sectionsOf)));
