import type { VNode } from "preact";
import type { Session } from "../core/session";
import type { Content, Panel, Prose, Section } from "../generated/core";
import { Chips, List, revealCurrent, Stacks, Table } from "./collections";
import { Chooser, Fields } from "./controls";
import { pickClicked } from "./events";
import { Icon } from "./Icon";
import { memo } from "./memo";
import { Quiz } from "./Quiz";
import { Svg } from "./Svg";
import { styled, withPhi } from "./Text";
import { Banner, Commands, MatrixProduct } from "./transformation";

function Paragraph({ prose, class: look }: { prose: Prose; class?: string }): VNode {
  return <p class={look}>{styled(prose)}</p>;
}

const Line = memo(({ prose, current }: { prose: Prose; current: boolean }) => (
  <li aria-current={current}>{styled(prose)}</li>
));

function body({ content, session }: { content: Content; session: Session }): VNode {
  switch (content.kind) {
    case "headline":
      return <Paragraph class="headline" prose={content.value} />;
    case "paragraph":
      return <Paragraph prose={content.value} />;
    case "verdict":
      return (
        <div class={content.value.holds ? "verdict holds" : "verdict fails"}>
          <Icon name={content.value.holds ? "tick" : "cross"} />
          <Paragraph prose={content.value.text} />
        </div>
      );
    case "banner":
      return <Banner {...content.value} />;
    case "commands":
      return <Commands choices={content.value} session={session} />;
    case "product":
      return <MatrixProduct product={content.value} session={session} />;
    case "facts":
      return (
        <dl class="facts">
          {content.value.flatMap(({ label, value }) => [
            <dt>{withPhi(label)}</dt>,
            <dd>{styled(value)}</dd>,
          ])}
        </dl>
      );
    case "choice":
      return (
        <div class="control">
          <span>{content.value.label}</span>
          <Chooser choice={content.value} session={session} />
        </div>
      );
    case "fields":
      return <Fields fields={content.value} session={session} />;
    case "chips":
      return <Chips chips={content.value} />;
    case "list":
      return <List items={content.value} session={session} />;
    case "table":
      return <Table {...content.value} />;
    case "stacks":
      return <Stacks stacks={content.value} />;
    case "svg":
      return (
        <Svg class="scroller diagram" scrolls markup={content.value} onPainted={revealCurrent} />
      );
    case "derivation":
      return (
        <ol class="derivation">
          {content.value.map(({ text, formula, current }) => (
            <li aria-current={current}>
              <Paragraph prose={text} />
              <Paragraph class="formula" prose={formula} />
            </li>
          ))}
        </ol>
      );
    case "pseudocode":
      return (
        <ol class="pseudocode">
          {content.value.lines.map((line, index) => (
            <Line prose={line} current={index === content.value.current} />
          ))}
        </ol>
      );
  }
}

const Body = memo(body);

const Part = memo(({ title, aside, contents, session }: Section & { session: Session }) => (
  <section>
    {title && (
      <h3>
        <span>{withPhi(title)}</span> <small>{withPhi(aside)}</small>
      </h3>
    )}
    {contents.map((content) => (
      <Body content={content} session={session} />
    ))}
  </section>
));

const Head = memo(
  ({ title, menu, choice, session }: Omit<Panel, "sections" | "quiz"> & { session: Session }) => (
    <div class="head">
      {menu && <Chooser choice={menu} session={session} />}
      <h2 class={menu && "spoken"}>{withPhi(title)}</h2>
      {choice && <Chooser choice={choice} session={session} />}
    </div>
  ),
);

interface Props {
  session: Session;
  panel: Panel;
  /** A page of many figures would have as many landmarks of one name. */
  role?: "complementary" | "group";
}

export function SidePanel({ session, panel, role = "complementary" }: Props): VNode {
  return (
    // biome-ignore lint/a11y: it has a role, and a key pressed on a link inside makes a click
    <div
      class="panel"
      {...{ role, "aria-label": panel.title }}
      onClick={(event) => pickClicked(session, event)}
    >
      <Head title={panel.title} menu={panel.menu} choice={panel.choice} session={session} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div class="sections" tabIndex={0}>
        {panel.quiz && <Quiz session={session} quiz={panel.quiz} />}
        {panel.sections.map((section, index) => (
          <Part key={section.title || index} {...section} session={session} />
        ))}
      </div>
    </div>
  );
}
