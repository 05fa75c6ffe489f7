// What is in the element: the app's components, arranged for a column of text.
import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Camera } from "../components/camera";
import { revealCurrent } from "../components/collections";
import { Key } from "../components/Key";
import { SessionNotice } from "../components/Notices";
import { ModeSwitch } from "../components/Quiz";
import { SidePanel } from "../components/SidePanel";
import { Stage, ZoomControls } from "../components/Stage";
import { Tabs } from "../components/Tabs";
import { Text, withPhi } from "../components/Text";
import { Transport } from "../components/Transport";
import { type Attributes, isOn, OVERLAYS, PANELS, usualPanels } from "../core/attributes";
import { markupOf } from "../core/drawing";
import { fieldsOf } from "../core/place";
import { type Picture, type Session, subjectName } from "../core/session";
import { Listing } from "./Listing";
import { appAt, OpenInApp } from "./OpenInApp";
import { Problems } from "./Problems";
import { appOfScript } from "./page";

/** Smaller than in the app, so that most graphs are whole on a phone. layout.css has it too. */
const LEGIBLE = 0.48;
/** A nest has no entry to open on, so it is whole even at 320 px. */
const LEGIBLE_NEST = 0.38;
/** In a column of text, a wider graph would be too small beside the source. */
const WIDE = 640;

interface Props {
  session: Session;
  attributes: Attributes;
  /** Until it is, the source stands in for it. */
  isShown: boolean;
  printing: boolean;
  keyScope: HTMLElement;
  /** Brings back the page's source, if the reader has changed it. */
  reset?(): void;
}

/** Plain words list all that is wanted. `+word` and `-word` change what is `usual`. */
function chosen(
  list: string | undefined,
  known: string[],
  usual: string[],
): [Set<string>, string[]] {
  const words = list?.match(/[^\s,]+/g) ?? [];
  const changes = list === undefined || /^[-+]/.test(words[0] ?? "");
  const wanted = new Set(changes ? usual : []);
  const faults: string[] = [];
  for (const word of words.filter((word) => word !== "none")) {
    const name = word.replace(/^[-+]/, "");
    if (!known.includes(name)) faults.push(`“${name}” is not one of ${known.join(", ")}.`);
    wanted[word.startsWith("-") ? "delete" : "add"](name);
  }
  return [wanted, faults];
}

function Graph({
  session,
  picture,
  printing,
}: Pick<Props, "session" | "printing"> & { picture: Picture }): VNode {
  const { graph, reading, request } = picture;
  const legible = graph.blocks > 0 ? LEGIBLE : LEGIBLE_NEST;
  const camera = useMemo(() => new Camera({ leavesWheel: true, legible }), [legible]);
  const name = reading.outline.functions[request.function]?.name ?? "";
  const outdated = session.stale.value || session.runner.halted.value;
  return (
    <div
      class={outdated ? "stage outdated" : "stage"}
      style={{ "--width": graph.width, "--height": graph.height }}
    >
      {printing ? (
        // The core escapes every name. On paper all rows are wanted, and not just those in sight.
        <div class="still" dangerouslySetInnerHTML={{ __html: markupOf(picture.drawing) }} />
      ) : (
        <Stage key={legible} session={session} camera={camera} name={name} />
      )}
      <ZoomControls camera={camera} />
    </div>
  );
}

/** Unseen. The browser looks up the fonts for it while the worker starts, and not afterwards. */
function Specimen(): VNode {
  const line = (font: string): VNode => (
    <p style={`font-family: var(--${font})`}>
      aφ→−₁<i>a</i>
      <b>
        aφ<i>aφ</i>
      </b>
    </p>
  );
  return <div class="specimen">{["sans", "mono", "serif"].map(line)}</div>;
}

export function Figure({ session, attributes, isShown, printing, keyScope, reset }: Props): VNode {
  const status = useComputed(() => session.runner.status.value.kind).value;
  const [picture, outline] = [session.picture.value, session.latest.value?.outline];
  const frame = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // The details have less room than in the app, so they follow the step.
    const details = frame.current?.querySelector<HTMLElement>(".sections");
    if (details) revealCurrent(details, ':is(.derivation li, .stack)[aria-current="true"]');
  }, [picture?.stepKey]);
  // Decided once, so that neither typing nor a click moves the parts about.
  const isWide = useMemo(
    () => (picture?.graph.width ?? 0) > WIDE,
    [picture && subjectName(picture), picture?.request.view],
  );
  const isFinal = status === "idle" && outline !== undefined;
  const hasNews = picture || isFinal || status === "slow" || session.runner.halted.value;
  const { label, theme, app = appOfScript } = attributes;
  const length = attributes.height?.replace(/^[\d.]+$/, "$&px");
  const height = length && CSS.supports("height", length) && length;
  const style = { "--frame-height": height || "initial" };
  if (!isShown || !hasNews) {
    return (
      <>
        <slot class="waiting" style={style} />
        {isShown && <Specimen />}
      </>
    );
  }

  const view = picture?.request.view;
  const editable = isOn(attributes.editable);
  const [panels, panelFaults] = chosen(attributes.panels, PANELS, usualPanels(view));
  const [overlays, overlayFaults] = chosen(attributes.overlays, OVERLAYS, OVERLAYS);
  if (editable || !picture) panels.add("source");
  const [mode, quiz] = [picture?.request.choices.mode, picture?.panel.quiz];
  if (mode === "predict") panels.add("details");
  const faults = [...panelFaults, ...overlayFaults];
  if (length && !height) faults.push(`The height “${length}” is no length.`);
  if (theme && !/^(light|dark)$/.test(theme)) faults.push(`“${theme}” is not one of light, dark.`);
  if (app && !appAt(app)) faults.push(`“${app}” is no address of a page.`);
  // Else they stand under their fields.
  const unseen = picture && !panels.has("details") ? fieldsOf(picture.panel) : [];
  faults.push(...unseen.filter((it) => it.problem).map((it) => `${it.control}: ${it.problem}`));
  const looks = [
    "frame",
    ...[...panels].map((panel) => `with-${panel}`),
    ...OVERLAYS.filter((overlay) => !overlays.has(overlay)).map((overlay) => `no-${overlay}`),
    height ? "sized" : isWide ? "wide" : "",
    mode === "predict" ? "predicting" : "",
    quiz && !attributes.label ? "asking" : "",
  ];
  const lesson = (panels.has("steps") || panels.has("sentence")) && picture?.lesson;
  return (
    <figure ref={frame} class={looks.join(" ")} style={style} data-status={status} tabIndex={-1}>
      {(label || mode) && (
        <figcaption>
          <span>{label ? withPhi(label) : <Text prose={quiz?.prompt ?? []} />}</span>
          {mode && <ModeSwitch session={session} />}
        </figcaption>
      )}
      {panels.has("tabs") && outline && (
        <Tabs views={outline.views} current={view} onChoose={(id) => session.ask({ view: id })} />
      )}
      <div class="notices">
        <SessionNotice session={session} />
        <Problems session={session} editable={editable} others={faults} />
      </div>
      <div class="body">
        <div class="side">
          {panels.has("source") && <Listing session={session} editable={editable} />}
          {panels.has("details") && picture && (
            <SidePanel key={view} session={session} panel={picture.panel} role="group" />
          )}
        </div>
        {panels.has("graph") && picture && (
          <Graph session={session} picture={picture} printing={printing} />
        )}
        {lesson && (
          <Transport
            role="group"
            session={session}
            lesson={lesson}
            step={picture.step}
            sentence={picture.sentence ?? []}
            keyScope={panels.has("steps") ? keyScope : undefined}
          />
        )}
      </div>
      {panels.has("key") && picture && <Key entries={picture.legend} />}
      <div class="foot">
        {(editable || reset) && (
          <button type="button" class="button quiet" aria-disabled={!reset} onClick={reset}>
            Reset
          </button>
        )}
        {app && picture && <OpenInApp session={session} app={app} />}
      </div>
    </figure>
  );
}
