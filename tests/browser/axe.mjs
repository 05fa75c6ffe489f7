import AxeBuilder from "@axe-core/playwright";

export async function violations(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ preload: false })
    .analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`),
  );
}
