import type { KeyEntry } from "../generated/core";
import { memo } from "./memo";
import { plainText, Text } from "./Text";

const Entry = memo(({ sample, meaning }: KeyEntry) => (
  <>
    {"svg" in sample ? (
      // The core escapes every name.
      <dt dangerouslySetInnerHTML={{ __html: sample.svg }} />
    ) : (
      <dt>
        <Text prose={sample.text} />
      </dt>
    )}
    <dd>
      <Text prose={meaning} />
    </dd>
  </>
));

export const Key = memo(({ entries }: { entries: KeyEntry[] }) => (
  <dl class="key">
    {entries.map((entry) => (
      <Entry key={plainText(entry.meaning)} {...entry} />
    ))}
  </dl>
));
