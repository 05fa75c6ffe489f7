import { Fragment, type VNode } from "preact";
import type { KeyEntry } from "../generated/core";
import { Svg } from "./Svg";
import { Text } from "./Text";

export function Key({ entries }: { entries: KeyEntry[] }): VNode {
  return (
    <dl class="key">
      {entries.map(({ sample, meaning }) => (
        <Fragment>
          <dt>{"svg" in sample ? <Svg markup={sample.svg} /> : <Text prose={sample.text} />}</dt>
          <dd>
            <Text prose={meaning} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
