// What the reader must know about the picture: that it is coming, old or lost.
import type { ComponentChildren, VNode } from "preact";
import type { Session } from "../core/session";

interface Props {
  kind?: "fault" | "stale";
  children: ComponentChildren;
  button: string;
  onClick(): void;
}

export function Notice({ kind, children, button, onClick }: Props): VNode {
  return (
    <div class={`notice ${kind ?? ""}`} role={kind === "fault" ? "alert" : "status"}>
      <span>{children}</span>
      <button type="button" class="button" onClick={onClick}>
        {button}
      </button>
    </div>
  );
}

export function SessionNotice({ session }: { session: Session }): VNode | null {
  const { runner } = session;
  const status = runner.status.value;
  switch (status.kind) {
    case "slow":
      return (
        <Notice button="Cancel" onClick={() => runner.cancel()}>
          <progress aria-label="Progress" /> Still {status.label}…
          {status.seconds > 0 && <span aria-hidden="true"> {status.seconds} s</span>}
        </Notice>
      );
    case "cancelled":
      return (
        <Notice button="Resume" onClick={() => runner.wake()}>
          Cancelled while {status.label}.
        </Notice>
      );
    case "crashed":
      return (
        <Notice kind="fault" button="Try again" onClick={() => runner.wake()}>
          Phiscope failed while {status.label} ({status.reason}). The fault is ours, and your source
          is safe. Edit it, or choose another function or view, to carry on.
        </Notice>
      );
  }
  if (session.missing.value.length > 0) {
    const dismiss = (): void => {
      session.missing.value = [];
    };
    return (
      <Notice kind="fault" button="Dismiss" onClick={dismiss}>
        {session.missing.value.join(" ")}
      </Notice>
    );
  }
  if (!session.stale.value) return null;
  return (
    <Notice kind="stale" button="Show what can be read" onClick={() => session.showLatest()}>
      The source has an error, so this is the last good picture.
    </Notice>
  );
}
