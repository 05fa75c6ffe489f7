// embed.html, the page for an iframe: the figure that its address holds, and nothing else.
import { fromFragment } from "../core/link";

async function figure(): Promise<Element> {
  try {
    const link = await fromFragment(location.hash);
    if (!link) throw new Error("This address holds no figure. Copy it again from Embed.");
    const { source, ...attributes } = { ...link, height: "100dvh", app: "index.html" };
    const element = Object.assign(document.createElement("phi-scope"), { source });
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  } catch (error) {
    const textContent = (error as Error).message;
    return Object.assign(document.createElement("p"), { role: "alert", textContent });
  }
}

export function fillPage(): void {
  const show = async (): Promise<void> =>
    document.querySelector("main")?.replaceChildren(await figure());
  addEventListener("hashchange", show);
  void show();
}
