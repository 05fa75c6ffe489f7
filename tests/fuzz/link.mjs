// Opens mutated links as the page does: through the link reader and a session, into the core.
// `node fuzz.mjs LINKS SECONDS SEED` stops after so many links or so much CPU time, or at a fault.
import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { ATTRIBUTES, toAttributes, toPlace } from "../../web/core/attributes";
import { fromFragment, linkOf, toFragment } from "../../web/core/link";
import { Session } from "../../web/core/session";
import STORED from "../browser/stored.json";

const EXAMPLES = Object.values(
  import.meta.glob("../../public/examples/*.{c,ll,tac,bril}", {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);
const ODD = [
  ..."0 1 -1 2 99 4294967296 1e99 NaN first last true false all * / # #2 , ; : = ' '' \" \\".split(
    " ",
  ),
  ..."__proto__ constructor toString <b> & φ 𝑥 c tac bril llvm mode=predict fold=*".split(" "),
  ...["", " ", "\n", "\0", "\ud800", "9".repeat(400)],
];
const NOT_TEXTS = [null, 7, true, [], {}, ["source"], { length: 1e9 }];
const MOST_KEPT = 2000;
const MOST_SECONDS_EACH = 10;

const [links, seconds, seed] = process.argv.slice(2).map(Number);
let state = seed;

/** A linear congruential generator, whose high bits are good enough here. */
function below(count) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * count);
}
const any = (items) => items[below(items.length)];
const cpuSeconds = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1e6;

/** Cuts the text short, or deletes, repeats or replaces a word of it. */
function damage(text, donor) {
  const words = text.split(/\b/);
  const at = below(words.length);
  const rest = [any(ODD), any(ODD) + words[at], any(words), any(donor.split(/\b/))];
  words.splice(at, below(8) ? 1 : words.length, any(["", ...rest]));
  return words.join("");
}

function mutant(link, donor) {
  const fields = { ...link };
  for (let changes = below(3); changes >= 0; changes--) {
    const name = any([...ATTRIBUTES, ...Object.keys(link), "options", "select", "step"]);
    const [own, other] = [link[name] ?? "", donor[name] ?? donor.step ?? ""];
    const mild = [other, `${own} ${other}`, damage(own, other), damage(own, other)];
    fields[name] = below(30) ? any([...mild, any(ODD)]) : any(NOT_TEXTS);
  }
  const json = JSON.stringify(fields);
  const packed = deflateSync(below(12) ? json : damage(json, json)).toString("base64url");
  if (below(8)) return `#v1.${packed}Z`;
  const [fragment, at] = [`#v1.${packed}Z`, below(packed.length + 5)];
  return fragment.slice(0, at) + any([...packed, ...ODD]) + fragment.slice(at + any([0, 1, 1e9]));
}

const session = new Session();

async function settled() {
  const { status } = session.runner;
  do await new Promise(setImmediate);
  while (["working", "slow"].includes(status.value.kind));
  assert.equal(status.value.kind, "idle", status.value.reason);
}

/** What the panel and the graph offer to click or to type in. */
function actionsIn(value) {
  if (value?.choose || value?.pick) return [value.choose ? value : { pick: value.pick }];
  if (value?.control) return [{ choose: { control: value.control, value: any(ODD) } }];
  return value && typeof value === "object" ? Object.values(value).flatMap(actionsIn) : [];
}

async function open(link) {
  const { source: text, language } = link;
  session.source.value = { text, language, lineage: session.source.value.lineage + 1 };
  session.seek(toPlace(link));
  await settled();
  const picture = session.picture.value;
  assert.equal(!!picture, session.latest.value.outline.functions.length > 0, "a picture is due");
  if (picture?.lesson) assert.ok(picture.step >= 0 && picture.step < picture.lesson.steps);
}

/** Moves on a little, and returns a link to there, which must bring back the same. */
async function share() {
  const { panel, reading } = session.picture.value;
  const action = any(actionsIn(panel));
  if (action && below(4)) session.act(action);
  else session.ask({ view: any(reading.outline.views).id });
  await settled();
  session.goTo(below(session.picture.value.lesson?.steps ?? 1));
  await settled();
  const [link, before] = [linkOf(session), session.picture.value];
  assert.deepEqual(await fromFragment(await toFragment(link)), link);
  const place = toPlace(link);
  assert.deepEqual(toPlace(toAttributes(place)), place);
  if (!before.panel.quiz) {
    await open(link);
    assert.deepEqual(session.picture.value.sentence, before.sentence, JSON.stringify(link));
  }
  return link;
}

const kept = [
  ...(await Promise.all(STORED.map(({ link }) => fromFragment(link)))),
  ...EXAMPLES.map((source) => ({ source })),
];
const tally = { tried: 0, opened: 0, refused: 0 };

async function attempt(fragment) {
  const link = await fromFragment(fragment).catch((error) => {
    assert.match(error.message, /^This link /);
    tally.refused++;
  });
  if (!link) return;
  assert.ok(Object.values(link).every((value) => typeof value === "string"));
  await open(link);
  tally.opened++;
  if (!session.picture.value || below(3)) return;
  const shared = await share();
  const isSound = session.latest.value.outline.problems.length === 0;
  if (isSound && JSON.stringify(shared).length < 2000) kept.push(shared);
  if (kept.length > MOST_KEPT) kept.splice(below(kept.length), 1);
}

while (tally.tried < links && cpuSeconds() < seconds) {
  const [fragment, began] = [mutant(any(kept), any(kept)), cpuSeconds()];
  tally.tried++;
  try {
    await attempt(fragment);
    assert.ok(cpuSeconds() - began < MOST_SECONDS_EACH, "the link is slow to open");
  } catch (error) {
    console.error(error, `\n\nfrom ${fragment}\n`, await fromFragment(fragment).catch(String));
    process.exitCode = 1;
    break;
  }
}
const { tried, opened, refused } = tally;
console.log(`Seed ${seed}: ${tried} links, of which ${opened} opened and ${refused} were refused.`);
assert.ok(
  process.exitCode || (opened > tried / 2 && refused > 0),
  "too few links reached the core",
);
