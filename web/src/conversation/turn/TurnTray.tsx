// Above the composer: the running turn, and the requests that wait behind it.

import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { nameDecisions } from "../../decisions/queries";
import type { Handle, RequestId, TurnState } from "../../protocol/generated";
import { useRoom, useRoomClient } from "../../room/context/RoomContext";
import { Avatar } from "../../ui/Avatar";
import { IconButton } from "../../ui/Button";
import { formatDuration, plural } from "../../ui/format";
import { Spinner } from "../../ui/Spinner";
import { toast } from "../../ui/Toast";
import { isBoundForQueue } from "./queued";
import { StopButton } from "./StopButton";
import styles from "./turn.module.css";

/** More than fits a line, and far less than a request may hold. */
const PREVIEW_CHARS = 400;

export function TurnTray(): ReactNode {
  const client = useRoomClient();
  const busy = useRoom((room) => room.busy);
  const turn = useRoom((room) => room.turn);
  const queue = useRoom((room) => room.queue);
  const sending = useRoom((room) => room.outbox).filter((one) => isBoundForQueue(one, busy));
  const waiting = queue.length + sending.length;
  if (!busy && waiting === 0) return null;

  async function withdraw(id: RequestId): Promise<void> {
    const refusal = await client.withdraw(id);
    if (refusal) toast(refusal.message, "danger");
  }

  return (
    <div className={styles.tray}>
      <div className={styles.turn}>
        <Spinner size={13} />
        {turn ? <Running turn={turn} /> : <p>The next turn is about to start</p>}
        <StopButton />
      </div>
      {waiting > 0 && (
        <div className={styles.queue}>
          <h2>Up next · {waiting}</h2>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it is scrolled by keyboard too */}
          <ol aria-label="Queue" tabIndex={0}>
            {queue.map(({ id, handle, text, decisions, askOnly, referenceCount }) => (
              <Request
                key={id}
                handle={handle}
                text={decisions ? `Apply ${nameDecisions(decisions)}` : text}
              >
                {askOnly && <small>Ask only</small>}
                {referenceCount && <small>{plural(referenceCount, "reference")}</small>}
                {handle === client.me && (
                  <IconButton icon={X} size="sm" label="Withdraw" onClick={() => withdraw(id)} />
                )}
              </Request>
            ))}
            {sending.map(({ id, text, delay }) => (
              <Request key={id} handle={client.me} text={text}>
                <small title={delay}>Sending…</small>
              </Request>
            ))}
          </ol>
        </div>
      )}
    </div>
  );
}

function Running({ turn }: { turn: TurnState }): ReactNode {
  const asker = turn.handle === useRoomClient().me ? "you" : turn.handle;
  return (
    <p>
      <strong>Planner is {turn.responded ? "answering" : "thinking"}</strong>{" "}
      <span>
        asked by {asker}
        {!turn.responded && <Elapsed />}
      </span>
    </p>
  );
}

function Elapsed(): ReactNode {
  const began = useRoom((room) => room.turnBegan);
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - began) / 1000);
  return seconds > 0 && <span role="timer"> · {formatDuration(seconds * 1000)}</span>;
}

function Request(props: { handle: Handle; text: string; children: ReactNode }): ReactNode {
  const preview = props.text.slice(0, PREVIEW_CHARS);
  return (
    <li>
      <Avatar handle={props.handle} size={18} />
      <strong>{props.handle}</strong>
      <span className={styles.request} dir="auto" title={preview}>
        {preview}
      </span>
      {props.children}
    </li>
  );
}
