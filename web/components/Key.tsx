import type { KeyEntry } from "../generated/core";
import { memo } from "./memo";
import { plainText, styled } from "./Text";

const Entry = memo(({ sample, meaning }: KeyEntry) => (
  <>
    {"svg" in sample ? (
      // The core escapes every name.
      <dt dangerouslySetInnerHTML={{ __html: sample.svg }} />
    ) : (
      <dt>{styled(sample.text)}</dt>
    )}
    <dd>{styled(meaning)}</dd>
  </>
));

export const Key = memo(({ entries }: { entries: KeyEntry[] }) => (
  <dl class="key">
    {entries.map((entry) => (
      <Entry key={plainText(entry.meaning)} {...entry} />
    ))}
  </dl>
));
